import { CircleAlert, Info, TriangleAlert, X } from "lucide-react";
import { dismiss, useNotices } from "./state/notices";
import { Ansi } from "./ui/Ansi";
import { IconButton } from "./ui/IconButton";
import { t } from "./ui/i18n";

const icons = { info: Info, warning: TriangleAlert, error: CircleAlert };

export function Notices() {
  return (
    <div className="notices" aria-live="polite">
      {useNotices().map((notice) => {
        const Icon = icons[notice.level];
        return (
          <div
            key={notice.message}
            className={`floating toast is-${notice.level}`}
            role={notice.level === "error" ? "alert" : undefined}
          >
            <Icon size={16} />
            <span className="grow">
              <Ansi text={notice.message} />
            </span>
            <IconButton icon={X} label={t.common.dismiss} onClick={() => dismiss(notice)} />
          </div>
        );
      })}
    </div>
  );
}
