import { type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../../ui/IconButton";
import { t } from "../../../ui/i18n";
import { singleClick } from "../../../ui/single-click";
import { reveal } from "./Confirm";

interface Props {
  icon: LucideIcon;
  title: string;
  isFailure?: boolean;
  dismiss(): Promise<unknown>;
  children?: ReactNode;
}

/** How a login or a change of packages has ended. */
export function Outcome({ icon: Icon, title, isFailure, dismiss, children }: Props) {
  return (
    <div className="setup-card" role={isFailure ? "alert" : "status"} ref={reveal}>
      <div className="setup-line">
        <Icon size={16} className={isFailure ? "is-failed" : "setup-success"} />
        <span className="grow strong">{title}</span>
        <IconButton icon={X} label={t.packages.dismiss} onClick={singleClick(dismiss)} />
      </div>
      {children}
    </div>
  );
}
