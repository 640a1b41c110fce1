import { CircleAlert, Info, TriangleAlert, X } from "lucide-react";
import type { RefCallback } from "react";
import { titleOf } from "./chat/session/title";
import { linkTo } from "./state/address";
import { useLiveQuery } from "./state/live-query";
import { dismiss, useNotices, visibleNotices } from "./state/notices";
import { sessions } from "./state/sessions";
import { Ansi } from "./ui/Ansi";
import { IconButton } from "./ui/IconButton";
import { t } from "./ui/i18n";
import { singleClick } from "./ui/single-click";
import "./notices.css";

const icons = { info: Info, warning: TriangleAlert, error: CircleAlert };

/** A bar along the bottom of the window, newest first. It takes its room from the app, and so covers nothing. */
export function Notices() {
  const notices = visibleNotices(useNotices()).toReversed();
  return (
    // An open dialog would take a press here for one beside it, and close.
    <div ref={shareHeight} className="notices" aria-live="polite" onPointerDown={(event) => event.stopPropagation()}>
      {notices.map((notice) => {
        const { level, message, session, isWaiting } = notice;
        const Icon = icons[level];
        return (
          <div
            key={`${session} ${message}`}
            className={`notice is-${level}`}
            role={level === "error" ? "alert" : undefined}
          >
            <Icon size={16} />
            <span className="grow">
              {isWaiting && <SessionName id={session} />}
              <Ansi text={message} />
            </span>
            <IconButton icon={X} label={t.common.dismiss} onClick={singleClick(() => dismiss(notice))} />
          </div>
        );
      })}
    </div>
  );
}

function SessionName({ id }: { id?: string }) {
  const session = useLiveQuery(sessions).value?.find((each) => each.id === id);
  return (
    <a className="clip strong" href={linkTo({ session: id })}>
      {session ? titleOf(session) : t.common.anotherSession}
    </a>
  );
}

/** Tells the style sheets how much to leave free, for what is sized by the window. */
const shareHeight: RefCallback<HTMLElement> = (bar: HTMLElement) => {
  const observer = new ResizeObserver(() =>
    document.documentElement.style.setProperty("--notices-height", `${bar.offsetHeight}px`),
  );
  observer.observe(bar);
  return () => observer.disconnect();
};
