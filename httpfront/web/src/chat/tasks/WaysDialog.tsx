import { useState } from "react";
import type { Task, Way } from "../../api/wire";
import { linkTo } from "../../state/address";
import { useAttention } from "../../state/attention";
import { useLiveQuery } from "../../state/live-query";
import { sessions } from "../../state/sessions";
import { tasks, useTask } from "../../state/tasks";
import { closeDialog, Dialog, openDialog } from "../../ui/Dialog";
import { formatCost, formatCount, formatDuration } from "../../ui/format";
import { t } from "../../ui/i18n";
import { Markdown } from "../../ui/markdown/Markdown";
import { Pending, Spinner } from "../../ui/Pending";
import { useLoad } from "../../ui/useLoad";
import { BringBackDialog } from "./BringBackDialog";
import { taskApi } from "./routes";
import { TaskFiles } from "./TaskFiles";
import { WorkState } from "./WorkState";

/** The tasks that try one prompt, side by side. It follows them as they run. */
export function WaysDialog({ id }: { id: string }) {
  const group = useTask(id)?.group;
  const members = useLiveQuery(tasks).value?.filter((task) => task.group === group && !task.deleted) ?? [];
  const progress = useLiveQuery(sessions)
    .value?.filter((session) => members.some((task) => task.id === session.id))
    .map(({ status, time }) => [status, time.updated]);
  const [ways, setWays] = useState<Way[]>();
  const { error } = useLoad(JSON.stringify([id, progress]), async (signal) => {
    const loaded = await taskApi.ways(id);
    if (!signal.aborted) setWays(loaded);
  });
  return (
    <Dialog title={t.tasks.severalWays} wide>
      {ways && error === undefined ? (
        <div className="task-ways">
          {ways.map((way) => {
            const task = members.find((member) => member.id === way.session.id);
            return task && <WayColumn key={task.id} way={way} task={task} />;
          })}
        </div>
      ) : (
        <Pending error={error} />
      )}
    </Dialog>
  );
}

const setupWords: Record<string, string | undefined> = { running: t.tasks.settingUp, failed: t.tasks.setupFailed };

function WayColumn({ way: { session, model, answer, failure, duration }, task }: { way: Way; task: Task }) {
  const reason = useAttention(({ reasons }) => reasons.get(task.id));
  const isWorking = reason === "running" || reason === "asking";
  const isListed = task.hasWork && task.folder === "present" && !isWorking;
  const { value: preview, error } = useLoad(
    isListed ? JSON.stringify([task.change, session.time.updated]) : undefined,
    () => taskApi.preview(task.id),
  );
  const { cost, tokens } = session.summary;
  const name = t.tasks.way(task.way ?? 1);
  return (
    <section aria-label={name}>
      <header>
        <a className="strong" href={linkTo({ session: task.id })} onClick={closeDialog}>
          {name}
        </a>
        <small className="clip grow">{model?.modelID}</small>
        <button
          type="button"
          className="button"
          disabled={isWorking || !task.hasWork}
          onClick={() => openDialog(<BringBackDialog id={task.id} />)}
        >
          {t.tasks.keep}
        </button>
      </header>
      <small>
        {formatDuration(duration)} · {formatCost(cost)} · {formatCount(tokens)} tokens
        {task.folder === "archived" && ` · ${t.tasks.folders.archived}`}
      </small>
      {isWorking ? (
        <small className="task-work">
          {reason === "running" && <Spinner />} {setupWords[task.setup.state ?? ""] ?? t.sidebar.marks[reason]}
        </small>
      ) : (
        <WorkState task={task} />
      )}
      <article tabIndex={0}>
        {failure && <p className="is-failed">{failure.data.message}</p>}
        <Markdown text={answer} />
      </article>
      <div>{isListed && (preview ? <TaskFiles preview={preview} isOpen /> : <Pending error={error} />)}</div>
    </section>
  );
}
