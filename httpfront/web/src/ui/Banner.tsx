import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  warning?: boolean;
  action?: { label: string; run(): void };
  children: ReactNode;
}

/** A message that stays for as long as its condition holds, with an optional button that resolves it. */
export function Banner({ icon: Icon, warning, action, children }: Props) {
  return (
    <div className={warning ? "banner is-warning" : "banner"} role={warning ? "alert" : "status"}>
      <Icon size={16} />
      <span className="grow">{children}</span>
      {action && (
        <button type="button" className="button" onClick={action.run}>
          {action.label}
        </button>
      )}
    </div>
  );
}
