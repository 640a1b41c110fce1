import { Archive, ArchiveRestore, Trash2, TriangleAlert } from "lucide-react";
import { type ReactNode, useState, useTransition } from "react";
import type { Task } from "../../api/wire";
import { linkTo } from "../../state/address";
import { folderName } from "../../state/instance";
import { useLiveQuery } from "../../state/live-query";
import { sessions } from "../../state/sessions";
import { tasks } from "../../state/tasks";
import { Banner } from "../../ui/Banner";
import { closeDialog, Dialog, openDialog } from "../../ui/Dialog";
import { FormDialog } from "../../ui/FormDialog";
import { formatAge, formatBytes, formatMoment } from "../../ui/format";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { Pending, Spinner } from "../../ui/Pending";
import { singleClick } from "../../ui/single-click";
import { useLoad } from "../../ui/useLoad";
import { titleOf } from "../session/title";
import { taskApi } from "./routes";
import { WorkState } from "./WorkState";

interface Props {
  /** Asks whether to delete a task, and shows `next` afterwards. */
  onDelete(id: string, title: string, next: ReactNode): void;
}

/** Every task, with its age, its size on disk and whether it has work that its project lacks. */
export function TaskList({ onDelete }: Props) {
  const { value, error } = useLiveQuery(tasks);
  const [sizes, setSizes] = useState<Record<string, number>>({});
  const total = (value ?? []).reduce((sum, { id }) => sum + (sizes[id] ?? 0), 0);
  const rows = (list: Task[]) => (
    <ul className="task-list">
      {list.map((task) => (
        <TaskRow
          key={task.id}
          task={task}
          onMeasured={(bytes) => setSizes((known) => ({ ...known, [task.id]: bytes }))}
          onDelete={(title) => (task.deleted ? askPurge : onDelete)(task.id, title, <TaskList onDelete={onDelete} />)}
        />
      ))}
    </ul>
  );
  const { live = [], deleted = [] } = Object.groupBy(value ?? [], (task) => (task.deleted ? "deleted" : "live"));
  return (
    <Dialog title={t.tasks.all} wide>
      <div className="task-dialog">
        {value ? (
          <p>{value.length > 0 ? t.tasks.listHint(formatBytes(total)) : t.tasks.none}</p>
        ) : (
          <Pending error={error} />
        )}
        {live.length > 0 && rows(live)}
        {deleted.length > 0 && (
          <section aria-label={t.tasks.trash}>
            <h3>{t.tasks.trash}</h3>
            {rows(deleted)}
          </section>
        )}
      </div>
    </Dialog>
  );
}

/** Tasks are measured one at a time, since each means a walk through all its files. */
let measuring: Promise<unknown> = Promise.resolve();

function measureInTurn(id: string, signal: AbortSignal) {
  const measured = measuring.then(() => (signal.aborted ? undefined : taskApi.measure(id)));
  measuring = measured.catch(() => {});
  return measured;
}

function TaskRow(props: { task: Task; onMeasured(bytes: number): void; onDelete(title: string): void }) {
  const { task, onMeasured, onDelete } = props;
  const { id, folder, deleted } = task;
  const session = useLiveQuery(sessions).value?.find((listed) => listed.id === id);
  const title = (session ? titleOf(session) : task.title) || t.session.new;
  const { value: measured } = useLoad(`${folder} ${task.setup.state}`, async (signal) => {
    const loaded = await measureInTurn(id, signal);
    if (loaded) onMeasured(loaded.bytes);
    return loaded;
  });
  const [error, setError] = useState<unknown>();
  const [working, start] = useTransition();
  const run = (step: (id: string) => Promise<unknown>) =>
    singleClick(() => start(() => step(id).then(() => setError(undefined), setError)));
  const facts = [
    folderName(task.project),
    task.way && t.tasks.way(task.way),
    folder !== "present" && !deleted && t.tasks.folders[folder],
  ];
  return (
    <li aria-label={title}>
      <div>
        {deleted ? (
          <span className="clip">{title}</span>
        ) : (
          <a className="clip" href={linkTo({ session: id })} onClick={closeDialog}>
            {title}
          </a>
        )}
        <small>
          {facts.filter(Boolean).join(" · ")} ·{" "}
          <time title={formatMoment(task.created)}>{formatAge(task.created)}</time>
        </small>
      </div>
      <WorkState task={task} />
      <span className="task-actions">
        <small className="task-size">{measured && !working ? formatBytes(measured.bytes) : <Spinner />}</small>
        {deleted || folder === "archived" ? (
          <IconButton
            icon={ArchiveRestore}
            label={t.session.restore}
            onClick={run(deleted ? taskApi.untrash : taskApi.restore)}
          />
        ) : (
          <IconButton icon={Archive} label={t.tasks.archive} onClick={run(taskApi.archive)} />
        )}
        <IconButton
          icon={Trash2}
          label={deleted ? t.tasks.purge : t.session.delete}
          onClick={singleClick(() => onDelete(title))}
        />
      </span>
      {(error ?? measured?.failure) !== undefined && <Pending error={error ?? measured?.failure} />}
    </li>
  );
}

function askPurge(id: string, title: string, next: ReactNode): void {
  const hasWork = tasks.value?.find((task) => task.id === id)?.hasWork;
  openDialog(
    <FormDialog title={t.tasks.purge} action={t.tasks.purge} onSubmit={() => taskApi.purge(id)} next={next}>
      <p>{t.tasks.purgeHint(title)}</p>
      {hasWork && (
        <Banner icon={TriangleAlert} warning>
          {t.tasks.deleteWork}
        </Banner>
      )}
    </FormDialog>,
  );
}
