import { useEffect, useState } from "react";
import type { Package, PackageJob, PackageScope, Trust } from "../../../api/wire";
import { folderName } from "../../../state/instance";
import { t } from "../../../ui/i18n";
import { Pending } from "../../../ui/Pending";
import { singleClick } from "../../../ui/single-click";
import { Row } from "../Row";
import { Confirm } from "./Confirm";
import { JobCard } from "./JobCard";
import { TrustRow } from "./ProjectTrust";
import { setupApi } from "./routes";
import { useAttempt } from "./useAttempt";
import { useProject, useSetup } from "./useSetup";
import "./setup.css";

export function Packages() {
  const job = useSetup("easel.package-job", setupApi.job).value;
  const trust = useSetup("easel.catalog", setupApi.trust).value;
  const { value, error, isStale } = useSetup("easel.catalog", setupApi.packages);
  const isLocked = Boolean(job && !job.outcome);
  const list = (scope: PackageScope) => {
    const packages = value?.filter((each) => each.scope === scope) ?? [];
    if (packages.length === 0) return isStale ? <Pending /> : <p>{t.packages.none}</p>;
    return (
      <ul className="setup-list" aria-busy={isStale}>
        {packages.map((each) => (
          <PackageRow key={each.source} listed={each} isLocked={isLocked} />
        ))}
      </ul>
    );
  };
  return (
    <>
      <p>{t.packages.about}</p>
      <InstallForm trust={trust} job={job} isLocked={isLocked} />
      {job && <JobCard key={job.id} job={job} />}
      {value && !error ? (
        <>
          <h3>{t.packages.scopes.user}</h3>
          {list("user")}
          {trust && <h3>{t.packages.inProject(folderName(trust.project))}</h3>}
          {trust && (trust.trusted ? list("project") : <TrustRow trust={trust} />)}
        </>
      ) : (
        <Pending error={error} />
      )}
    </>
  );
}

function InstallForm({ trust, job, isLocked }: { trust?: Trust; job?: PackageJob | null; isLocked: boolean }) {
  const project = useProject();
  const [source, setSource] = useState("");
  const [chosen, setScope] = useState<PackageScope>("user");
  const scope = trust?.trusted ? chosen : "user";
  const { attempt, failure } = useAttempt();
  // A source that has failed stays, to be corrected.
  const installed = job?.action === "install" && job.outcome === "done" ? job.source : undefined;
  useEffect(() => setSource((typed) => (typed.trim() === installed ? "" : typed)), [installed]);
  return (
    <form
      className="package-form"
      onSubmit={(event) => {
        event.preventDefault();
        void attempt(() => setupApi.startJob(project, { action: "install", source, scope }));
      }}
    >
      <div className="setup-line">
        <input
          className="field"
          aria-label={t.packages.source}
          placeholder={t.packages.sourceHint}
          required
          autoComplete="off"
          autoCapitalize="none"
          spellCheck={false}
          value={source}
          onChange={({ target }) => setSource(target.value)}
        />
        <select
          aria-label={t.packages.scope}
          value={scope}
          onChange={({ target }) => setScope(target.value as PackageScope)}
        >
          <option value="user">{t.packages.scopes.user}</option>
          <option value="project" disabled={!trust?.trusted}>
            {t.packages.scopes.project}
          </option>
        </select>
        <button type="submit" className="button primary" disabled={isLocked}>
          {t.packages.install}
        </button>
      </div>
      <small>{t.packages.runsAsYou}</small>
      {failure}
    </form>
  );
}

function problemOf({ path, resources }: Package): string | undefined {
  if (!path) return t.packages.missing;
  return resources === 0 ? t.packages.loadsNothing : undefined;
}

function PackageRow({ listed, isLocked }: { listed: Package; isLocked: boolean }) {
  const project = useProject();
  const [asked, setAsked] = useState<"update" | "remove">();
  const { source, scope, name, version, kind, path, updatable, isEasel } = listed;
  const problem = problemOf(listed);
  const button = (action: "update" | "remove") => (
    <button
      type="button"
      className="button"
      disabled={isLocked || asked === action}
      onClick={singleClick(() => setAsked(action))}
    >
      {t.packages.actions[action]}
    </button>
  );
  return (
    <li>
      <Row
        title={
          <>
            {name} {version && <small className="package-version">{version}</small>}
          </>
        }
        detail={
          <>
            {kind === "local" ? (path ?? source) : source}
            {problem && <span className="is-failed"> · {problem}</span>}
          </>
        }
      >
        {updatable && button("update")}
        {button("remove")}
      </Row>
      {asked && (
        <Confirm
          key={asked}
          action={t.packages.actions[asked]}
          run={() => setupApi.startJob(project, { action: asked, source, scope })}
          onClose={() => setAsked(undefined)}
        >
          {(isEasel ? t.packages.confirmEasel : t.packages.confirm)[asked]}{" "}
          {asked === "remove" && kind === "local" && t.packages.folderStays}
          {kind === "git" && t.packages.cloneIsSaved}
        </Confirm>
      )}
    </li>
  );
}
