import { CircleAlert, ShieldAlert } from "lucide-react";
import { api } from "../../api/routes";
import type { SetupAction, Task } from "../../api/wire";
import { useComposerState } from "../../state/drafts";
import { useLiveQuery } from "../../state/live-query";
import { report } from "../../state/notices";
import { useSetupRevision } from "../../state/pi-setup";
import { useShown } from "../../state/shown";
import { Ansi } from "../../ui/Ansi";
import { Banner } from "../../ui/Banner";
import { t } from "../../ui/i18n";
import { Spinner } from "../../ui/Pending";
import { singleClick } from "../../ui/single-click";
import { useLoad } from "../../ui/useLoad";
import { openSettings } from "../settings/open";
import { taskApi } from "./routes";

/** Shows a task's folder being made and set up, with the prompts that wait for that. */
export function SetupCard({ task, session, onEdit }: { task: Task; session: string; onEdit(): void }) {
  const { state, command = "", output } = task.setup;
  const { sending } = useComposerState(task.id);
  // The composer lists the prompts that this tab is sending.
  const waiting = task.waiting?.filter((text) => !sending.some((own) => own.text === text)) ?? [];
  const isPreparing = task.folder === "preparing";
  if (state === "untrusted" || (!isPreparing && state !== "running" && state !== "failed")) {
    return (
      <>
        {state === "untrusted" && <UntrustedSetup project={task.project} session={session} />}
        {waiting.length > 0 && <Starting waiting={waiting} />}
      </>
    );
  }

  const failed = state === "failed" && !isPreparing;
  const button = (label: string, action: () => unknown) => (
    <button type="button" className="button" onClick={singleClick(action)}>
      {label}
    </button>
  );
  const decide = (action: SetupAction) => () => taskApi.decideSetup(session, action);

  async function handOver() {
    await taskApi.decideSetup(session, "hand-over");
    if (!task.waiting && sending.length === 0) await api.prompt(session, { text: t.tasks.askToSetUp, selections: [] });
  }

  return (
    <section className="task-setup" aria-label={t.tasks.setup} data-failed={failed || undefined}>
      <div role={failed ? "alert" : "status"}>
        {failed ? <CircleAlert size={14} /> : <Spinner />}
        {isPreparing ? t.tasks.preparing : failed ? t.tasks.setupFailed : t.tasks.settingUp}
        {!isPreparing && <code className="clip">{command}</code>}
      </div>
      {output && !isPreparing && (
        <div className="task-output" tabIndex={0}>
          <pre>
            <Ansi text={output} />
          </pre>
        </div>
      )}
      <Waiting prompts={waiting} />
      {!isPreparing && (
        <div className="form-buttons">
          {waiting.length > 0 && button(t.queue.withdraw, () => api.stop(task.id))}
          {failed && button(t.tasks.editCommand, onEdit)}
          {button(t.tasks.skip, decide("skip"))}
          {failed && button(t.tasks.handOver, handOver)}
          {failed && button(t.tasks.retry, decide("retry"))}
        </div>
      )}
    </section>
  );
}

/** Stands for a task's first message until Pi has it, which takes seconds with many packages. */
function Starting({ waiting }: { waiting: string[] }) {
  const isEmpty = useLiveQuery(useShown()?.transcript.messages).value?.list.length === 0;
  if (!isEmpty) return null;
  return (
    <div className="task-setup">
      <div role="status">
        <Spinner /> {t.tasks.starting}
      </div>
      <Waiting prompts={waiting} />
    </div>
  );
}

function Waiting({ prompts }: { prompts: string[] }) {
  return prompts.map((text, at) => (
    <div key={at}>
      <small>{t.tasks.waits}</small>
      <span className="clip grow">{text}</span>
    </div>
  ));
}

/** Leads to the project's trust, and once that is given, offers to run the command that was skipped. */
function UntrustedSetup({ project, session }: { project: string; session: string }) {
  const revision = useSetupRevision("easel.catalog");
  const isTrusted = useLoad(`${revision} ${project}`, () => taskApi.setupCommand(project)).value?.trusted;
  const action = isTrusted
    ? { label: t.tasks.retry, run: () => taskApi.decideSetup(session, "retry").catch(report) }
    : { label: t.trust.review, run: () => openSettings("trust") };
  return (
    <Banner icon={ShieldAlert} action={action}>
      {isTrusted ? t.trust.setupSkipped : t.tasks.untrusted}
    </Banner>
  );
}
