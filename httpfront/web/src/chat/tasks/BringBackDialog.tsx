import { useState, useTransition } from "react";
import { api } from "../../api/routes";
import type { Task, Transferred } from "../../api/wire";
import { navigate } from "../../state/address";
import { folderName } from "../../state/instance";
import { useLiveQuery } from "../../state/live-query";
import { tasks, useTask } from "../../state/tasks";
import { closeDialog, Dialog, openDialog } from "../../ui/Dialog";
import { t } from "../../ui/i18n";
import { Pending, Spinner } from "../../ui/Pending";
import { singleClick } from "../../ui/single-click";
import { useLoad } from "../../ui/useLoad";
import { SkippedDialog } from "../session/MoveDialog";
import { taskApi } from "./routes";
import { TaskFiles } from "./TaskFiles";

const maxLeftNamed = 8;

/** Lists what a task would write in its project, and writes it. */
export function BringBackDialog({ id }: { id: string }) {
  const task = useTask(id);
  const project = folderName(task?.project ?? "");
  /** Rises when the files may have changed. */
  const [attempt, setAttempt] = useState(0);
  const [error, setError] = useState<unknown>();
  const [done, setDone] = useState<Transferred>();
  // Another browser may bring the task back meanwhile, or undo that.
  const previewKey = done ? undefined : JSON.stringify([id, attempt, task?.broughtBack]);
  const { value: preview, error: previewError } = useLoad(previewKey, () => taskApi.preview(id));
  const [working, start] = useTransition();

  /** The list is read again unless the step says that it has ended the matter. */
  const run = (step: () => Promise<boolean>) =>
    singleClick(() =>
      start(async () => {
        setError(undefined);
        if (!(await step().catch(setError))) setAttempt(attempt + 1);
      }),
    );

  async function bringBack(): Promise<boolean> {
    const result = await taskApi.bringBack(id, preview?.digest ?? "");
    if (result.conflicts.length === 0) setDone(result);
    return result.conflicts.length === 0;
  }

  async function mergeProject(): Promise<boolean> {
    const { conflicts } = await taskApi.mergeProject(id, t.tasks.askToResolve);
    if (conflicts.length === 0) return false;
    closeDialog();
    navigate({ session: id });
    return true;
  }

  if (done) return <BroughtBack id={id} project={project} done={done} />;
  const hasConflicts = Boolean(preview?.conflicts.length);
  const left = preview?.left ?? [];
  const leftNames = [...left.slice(0, maxLeftNamed), ...(left.length > maxLeftNamed ? ["…"] : [])];
  return (
    <Dialog title={t.tasks.bringBack} wide>
      <div className="task-dialog">
        <p>{hasConflicts ? t.tasks.conflictHint : t.tasks.bringBackHint(project)}</p>
        {preview ? <TaskFiles preview={preview} /> : <Pending error={previewError} />}
        {left.length > 0 && <small>{t.tasks.left(leftNames.join(", "))}</small>}
        {error !== undefined && <Pending error={error} />}
        <div className="form-buttons">
          <button type="button" className="button" onClick={closeDialog}>
            {t.common.cancel}
          </button>
          <button
            type="button"
            className="button primary"
            disabled={working || !preview || !task?.change.files}
            onClick={run(hasConflicts ? mergeProject : bringBack)}
          >
            {working && <Spinner />}
            {hasConflicts ? t.tasks.mergeProject : t.tasks.bringBack}
          </button>
        </div>
      </div>
    </Dialog>
  );
}

/** Offers to archive the other ways that were tried, or else the task itself. */
function BroughtBack({ id, project, done }: { id: string; project: string; done: Transferred }) {
  const group = useTask(id)?.group;
  const isOtherWay = (task: Task) =>
    group && task.group === group && task.id !== id && !task.deleted && task.folder !== "archived";
  const others = useLiveQuery(tasks).value?.filter(isOtherWay) ?? [];
  const [error, setError] = useState<unknown>();
  const [working, start] = useTransition();
  const run = (step: () => Promise<unknown>) => singleClick(() => start(() => step().then(closeDialog, setError)));

  async function archiveOthers() {
    for (const other of others) {
      await api.stop(other.id);
      await taskApi.archive(other.id);
    }
  }

  return (
    <Dialog title={t.tasks.broughtBack}>
      <p role="status">{t.tasks.written(done.files.length, project)}</p>
      {error !== undefined && <Pending error={error} />}
      <div className="form-buttons">
        <button
          type="button"
          className="button"
          disabled={working}
          onClick={run(others.length > 0 ? archiveOthers : () => taskApi.archive(id))}
        >
          {working && <Spinner />}
          {others.length > 0 ? t.tasks.archiveOthers(others.length) : t.tasks.archiveThis}
        </button>
        <button
          type="button"
          className="button primary"
          ref={(button) => button?.focus()}
          onClick={singleClick(closeDialog)}
        >
          {t.commit.close}
        </button>
      </div>
    </Dialog>
  );
}

/** Takes a task's changes out of its project again, and says which files had to stay as they are. */
export async function reverseBringBack(id: string, undoID: string): Promise<void> {
  const { skipped } = await api.undo(id, { undoID });
  if (skipped.length > 0) openDialog(<SkippedDialog skipped={skipped} />);
}
