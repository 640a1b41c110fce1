import { Circle, CircleAlert, CircleHelp, LoaderCircle, Terminal } from "lucide-react";
import { memo } from "react";
import type { Session } from "../../api/wire";
import { linkTo } from "../../state/address";
import { useAttention } from "../../state/attention";
import { folderName } from "../../state/instance";
import { formatTime } from "../../ui/format";
import { t } from "../../ui/i18n";
import { titleOf } from "../session/dialogs";
import { SessionMenu } from "../session/SessionMenu";

const icons = { asking: CircleHelp, running: LoaderCircle, error: CircleAlert, unread: Circle, terminal: Terminal };

interface Props {
  session: Session;
  current: boolean;
  /** Names the project in place of the time. */
  withProject?: boolean;
}

export const SessionLink = memo(function SessionLink({ session, current, withProject }: Props) {
  const mark = useAttention(({ reasons }) => reasons.get(session.id)) ?? quietMark(session);
  const Icon = mark && icons[mark];
  return (
    <li className="session">
      <a href={linkTo({ session: session.id })} aria-current={current ? "page" : undefined} title={titleOf(session)}>
        {mark && Icon ? (
          <span
            className={`session-mark is-${mark}`}
            role="img"
            aria-label={t.sidebar.marks[mark]}
            title={t.sidebar.marks[mark]}
          >
            <Icon size={14} className={mark === "running" ? "spinner" : undefined} />
          </span>
        ) : (
          <span className="session-mark" />
        )}
        <span className="clip grow">{titleOf(session)}</span>
        {withProject ? (
          <small className="clip session-project" title={session.project}>
            {folderName(session.project)}
          </small>
        ) : (
          <small>{formatTime(session.time.updated)}</small>
        )}
      </a>
      <SessionMenu session={session} />
    </li>
  );
});

/** The mark of a session that neither needs the user nor is running. */
function quietMark({ status, holder }: Session): "error" | "terminal" | undefined {
  if (status === "error") return "error";
  return holder?.kind === "terminal" ? "terminal" : undefined;
}
