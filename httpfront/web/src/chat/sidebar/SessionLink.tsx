import {
  Archive,
  ArchiveRestore,
  Circle,
  CircleAlert,
  CircleHelp,
  GitFork,
  LoaderCircle,
  PencilLine,
  Split,
  Terminal,
} from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Session } from "../../api/wire";
import { followAtOnce, linkTo } from "../../state/address";
import { useAttention } from "../../state/attention";
import { useProjectName } from "../../state/project-names";
import { useTask } from "../../state/tasks";
import { ChangeCount } from "../../ui/diff/ChangeCount";
import { formatTime } from "../../ui/format";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { singleClick } from "../../ui/single-click";
import { toggleArchived } from "../session/actions";
import { SessionMenu } from "../session/SessionMenu";
import { rowTitleOf } from "../session/title";

const icons = {
  asking: CircleHelp,
  running: LoaderCircle,
  error: CircleAlert,
  unread: Circle,
  terminal: Terminal,
  task: Split,
  archived: Archive,
  draft: PencilLine,
};

interface Props {
  session: Session;
  current: boolean;
  /** Names the project in the second line, if there are several. */
  withProject?: boolean;
  /** Ends the second line, in place of the time and of the size of a task's change. */
  detail?: ReactNode;
}

export const SessionLink = memo(function SessionLink({ session, current, withProject, detail }: Props) {
  const task = useTask(session.task);
  const mark = useAttention(({ reasons }) => reasons.get(session.id)) ?? quietMark(session);
  const project = useProjectName(withProject ? session.project : undefined);
  const size = !detail && task?.change.files ? task.change : undefined;
  const Icon = mark && icons[mark];
  const title = rowTitleOf(session);
  const { archived, updated } = session.time;
  return (
    <li className="session">
      <a
        href={linkTo({ session: session.id })}
        aria-current={current ? "page" : undefined}
        title={title}
        onClick={({ nativeEvent }) => followAtOnce(nativeEvent, { session: session.id })}
      >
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
        <span className="session-title">
          {task?.way && <span className="session-way">{task.way}</span>}
          {title}
        </span>
        {(project || session.forkOf || size || detail) && (
          <small className="session-details">
            {project && (
              <span className="clip session-project" title={session.project}>
                {project}
              </span>
            )}
            {session.forkOf && (
              <span className="session-fork">
                <GitFork size={11} /> {t.sidebar.fork}
              </span>
            )}
            {size && <ChangeCount additions={size.additions} deletions={size.deletions} />}
            {detail && <span className="clip">{detail}</span>}
          </small>
        )}
        {!detail && <small className="session-time">{formatTime(updated)}</small>}
      </a>
      <span className="session-actions">
        {mark !== "running" && mark !== "asking" && (
          <IconButton
            icon={archived ? ArchiveRestore : Archive}
            label={archived ? t.session.restore : t.session.archive}
            // It only saves the mouse a click in the menu, so it is no further stop for the keyboard or a screen reader.
            aria-hidden
            className="session-archive"
            tabIndex={-1}
            // The second click of a double click would land on the row that has moved up.
            onClick={singleClick(() => toggleArchived(session))}
          />
        )}
        <SessionMenu session={session} />
      </span>
    </li>
  );
});

/** The mark of a session that neither needs the user nor is running. */
function quietMark({ status, holder, task, time, draft }: Session): keyof typeof icons | undefined {
  if (time.archived) return "archived";
  if (status === "error") return "error";
  if (holder?.kind === "terminal") return "terminal";
  if (task) return "task";
  return draft ? "draft" : undefined;
}
