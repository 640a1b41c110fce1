import {
  Archive,
  ArchiveRestore,
  Columns3,
  Ellipsis,
  FolderX,
  Globe,
  List,
  Split,
  Terminal,
  Wrench,
} from "lucide-react";
import type { Session, Task } from "../../api/wire";
import { Banner } from "../../ui/Banner";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { Menu, MenuItem } from "../../ui/Menu";
import { singleClick } from "../../ui/single-click";
import { projectLinks } from "../../workbench";
import { reverseBringBack } from "./BringBackDialog";
import { askBringBack, showTasks, showTerminalCommand, showWays } from "./dialogs";
import { taskApi } from "./routes";
import { SetupCard } from "./SetupCard";
import { askSetupCommand } from "./SetupDialog";
import { WorkState } from "./WorkState";

/** What has become of a session's task, and what can be done with it. */
export default function TaskBar({ task, session }: { task: Task; session: Session }) {
  const running = session.status === "running";
  const { folder, broughtBack } = task;
  const restore = { label: t.session.restore, run: () => taskApi.restore(session.id) };
  const rerunSetup = () => askSetupCommand(task.project, () => taskApi.decideSetup(session.id, "retry"));
  return (
    <>
      {folder === "archived" && (
        <Banner icon={ArchiveRestore} action={restore}>
          {t.tasks.archivedHint}
        </Banner>
      )}
      {folder === "missing" && (
        <Banner icon={FolderX} warning action={restore}>
          {t.tasks.missingHint}
        </Banner>
      )}
      <SetupCard task={task} session={session.id} onEdit={rerunSetup} />
      <section className="task-bar" aria-label={t.tasks.task}>
        <span className="task-name" title={task.directory}>
          <Split size={14} /> {task.way ? t.tasks.way(task.way) : t.tasks.task}
        </span>
        <WorkState task={task} />
        {broughtBack && !broughtBack.undone && (
          <button
            type="button"
            className="plain setting"
            title={t.tasks.undoBringBack}
            onClick={singleClick(() => reverseBringBack(task.id, broughtBack.undoID))}
          >
            {t.common.undo}
          </button>
        )}
        <span className="task-actions">
          {task.group && (
            <button type="button" className="button" onClick={() => showWays(task.id)}>
              <Columns3 size={14} /> {t.tasks.compare}
            </button>
          )}
          <button type="button" className="button" disabled={running} onClick={() => askBringBack(task.id)}>
            {t.tasks.bringBack}
          </button>
          <Menu button={<IconButton icon={Ellipsis} label={t.tasks.actions} />}>
            <MenuItem icon={Terminal} onSelect={() => showTerminalCommand(session)}>
              {t.tasks.openInTerminal}
            </MenuItem>
            <MenuItem icon={Globe} onSelect={() => projectLinks.open(`http://localhost:${task.port}/`)}>
              {t.tasks.preview(task.port)}
            </MenuItem>
            <MenuItem icon={Wrench} disabled={running} onSelect={rerunSetup}>
              {t.tasks.setUpAgain}
            </MenuItem>
            <MenuItem
              icon={Archive}
              disabled={running || folder === "archived"}
              onSelect={() => taskApi.archive(session.id)}
            >
              {t.tasks.archive}
            </MenuItem>
            <MenuItem icon={List} onSelect={showTasks}>
              {t.tasks.all}
            </MenuItem>
          </Menu>
        </span>
      </section>
    </>
  );
}
