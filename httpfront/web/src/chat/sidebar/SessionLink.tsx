import { Archive, Circle, CircleAlert, CircleHelp, LoaderCircle, Split, Terminal } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Session, Task } from "../../api/wire";
import { linkTo } from "../../state/address";
import { useAttention } from "../../state/attention";
import { folderName } from "../../state/instance";
import { useTask } from "../../state/tasks";
import { ChangeCount } from "../../ui/diff/ChangeCount";
import { formatTime } from "../../ui/format";
import { t } from "../../ui/i18n";
import { SessionMenu } from "../session/SessionMenu";
import { titleOf } from "../session/title";

const icons = {
  asking: CircleHelp,
  running: LoaderCircle,
  error: CircleAlert,
  unread: Circle,
  terminal: Terminal,
  task: Split,
  archived: Archive,
};

interface Props {
  session: Session;
  current: boolean;
  /** Names the project in place of the time. */
  withProject?: boolean;
  /** A second line. */
  detail?: ReactNode;
}

export const SessionLink = memo(function SessionLink({ session, current, withProject, detail }: Props) {
  const task = useTask(session.task);
  const mark = useAttention(({ reasons }) => reasons.get(session.id)) ?? quietMark(session, task);
  const size = task?.change.files ? task.change : undefined;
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
        {task?.way && <span className="session-way">{task.way}</span>}
        <span className="clip grow">{titleOf(session)}</span>
        {size && (
          <small className="session-size">
            <ChangeCount additions={size.additions} deletions={size.deletions} />
          </small>
        )}
        {withProject ? (
          <small className="clip session-project" title={session.project}>
            {folderName(session.project)}
          </small>
        ) : (
          !size && <small>{formatTime(session.time.updated)}</small>
        )}
        {detail && <span className="session-detail">{detail}</span>}
      </a>
      <SessionMenu session={session} />
    </li>
  );
});

/** The mark of a session that neither needs the user nor is running. */
function quietMark({ status, holder }: Session, task: Task | undefined): keyof typeof icons | undefined {
  if (status === "error") return "error";
  if (holder?.kind === "terminal") return "terminal";
  return task && (task.folder === "archived" ? "archived" : "task");
}
