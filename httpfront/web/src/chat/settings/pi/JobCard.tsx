import { CircleAlert, CircleCheck } from "lucide-react";
import type { PackageJob } from "../../../api/wire";
import { plainText } from "../../../ui/escapes";
import { translated } from "../../../ui/explain";
import { t } from "../../../ui/i18n";
import { Spinner } from "../../../ui/Pending";
import { singleClick } from "../../../ui/single-click";
import { reveal } from "./Confirm";
import { Outcome } from "./Outcome";
import { setupApi } from "./routes";

/** The host's one change of packages: its progress, and then how it has ended. */
export function JobCard({ job }: { job: PackageJob }) {
  const { id, action, outcome, error, code, backup } = job;
  const name = job.package?.name ?? job.source;
  if (!outcome) {
    return (
      <div className="setup-card" ref={reveal}>
        <div className="setup-line">
          <Spinner />
          <span className="grow strong" role="status">
            {t.packages.running[action](name)}
          </span>
          <button type="button" className="button" onClick={singleClick(() => setupApi.cancelJob(id))}>
            {t.common.cancel}
          </button>
        </div>
        <Output text={job.output} />
      </div>
    );
  }

  const titles = {
    done: t.packages.done[action],
    failed: t.packages.failed[action],
    ...t.packages.outcomes,
  };
  const isFailure = outcome !== "done" && outcome !== "unchanged";
  const wasInterrupted = outcome === "failed" || outcome === "cancelled";
  const isEasel = job.package?.isEasel;
  return (
    <Outcome
      icon={isFailure ? CircleAlert : CircleCheck}
      isFailure={isFailure}
      title={titles[outcome](name)}
      dismiss={() => setupApi.dismissJob(id)}
    >
      {outcome === "done" && (
        <div>{isEasel ? t.packages.easelDone[action === "remove" ? "remove" : "update"] : t.packages.takesEffect}</div>
      )}
      {isEasel && action === "remove" && <code>{job.package?.kind === "local" ? job.package.path : job.source}</code>}
      {isEasel && wasInterrupted && <div>{t.packages.easelInterrupted}</div>}
      {backup && (
        <div>
          {t.packages.backup} <code>{backup}</code>
        </div>
      )}
      {error && (code ? <div>{translated(code, error)}</div> : <Output text={error} />)}
      {wasInterrupted && <Output text={job.output} />}
    </Outcome>
  );
}

function Output({ text }: { text: string }) {
  if (!text) return null;
  return (
    <div className="setup-output" tabIndex={0}>
      <pre>{plainText(text)}</pre>
    </div>
  );
}
