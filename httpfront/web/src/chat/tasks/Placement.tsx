import { ChevronDown, Columns3, Folder, Plus, Split, X } from "lucide-react";
import { useState } from "react";
import type { ModelChoice } from "../../api/wire";
import { useLiveQuery } from "../../state/live-query";
import { useNextModel } from "../../state/models";
import { report } from "../../state/notices";
import { useSetupRevision } from "../../state/pi-setup";
import { sessions } from "../../state/sessions";
import { useShownInfo } from "../../state/shown";
import { useWays } from "../../state/tasks";
import { explain } from "../../ui/explain";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { useLoad } from "../../ui/useLoad";
import { sessionOf } from "../composer/draft-session";
import { askModel } from "../composer/models";
import { openSettings } from "../settings/open";
import { taskApi } from "./routes";
import { askSetupCommand } from "./SetupDialog";
import "./placement.css";

const maxWays = 4;

/** The choice of where the draft is to be worked on. */
export default function Placement({ draftKey }: { draftKey: string }) {
  const ways = useWays((all) => all[draftKey]) ?? [];
  const session = useShownInfo();
  const isShared = useLiveQuery(sessions).value?.some(
    ({ id, directory, status }) => id !== draftKey && directory === session?.directory && status === "running",
  );
  const place = (next: ModelChoice[]) =>
    sessionOf(draftKey).then((id) => useWays.setState({ [id]: next.length > 0 ? next : undefined }), report);
  const choices = [
    { icon: Folder, label: t.tasks.here, count: 0 },
    { icon: Split, label: t.tasks.separate, count: 1, isSuggested: isShared && ways.length === 0 },
    { icon: Columns3, label: t.tasks.severalWays, count: 2 },
  ];
  return (
    <div className="placement">
      <div className="placement-choices" role="radiogroup" aria-label={t.tasks.where}>
        {choices.map(({ icon: Icon, label, count, isSuggested }) => (
          <label key={count} data-suggested={isSuggested || undefined}>
            <input
              type="radio"
              name="placement"
              checked={Math.min(ways.length, 2) === count}
              onChange={() => place(Array(count).fill({}))}
            />
            <Icon size={14} /> {label}
          </label>
        ))}
      </div>
      {ways.length === 0 && isShared && <small role="status">{t.tasks.suggestion}</small>}
      {ways.length > 1 && <Models ways={ways} onChange={place} />}
      {ways.length > 0 && session && <SetupLine project={session.project} />}
    </div>
  );
}

function Models({ ways, onChange }: { ways: ModelChoice[]; onChange(ways: ModelChoice[]): void }) {
  const own = useNextModel().model;
  return (
    <ol className="placement-ways">
      {ways.map(({ model = own }, at) => (
        <li key={at}>
          <button
            type="button"
            className="plain setting"
            aria-label={`${t.tasks.way(at + 1)} ${model?.modelID ?? ""}`}
            onClick={() => askModel({ current: model, pick: (choice) => onChange(ways.with(at, choice)) })}
          >
            <strong>{at + 1}</strong>
            <span className="clip">{model?.modelID || t.models.model}</span>
            <ChevronDown size={12} />
          </button>
          {ways.length > 2 && (
            <IconButton icon={X} label={t.tasks.removeWay(at + 1)} onClick={() => onChange(ways.toSpliced(at, 1))} />
          )}
        </li>
      ))}
      {ways.length < maxWays && (
        <li>
          <IconButton icon={Plus} label={t.tasks.addWay} onClick={() => onChange([...ways, {}])} />
        </li>
      )}
    </ol>
  );
}

/** What will run in the task before the agent starts, or why there can be no task. */
function SetupLine({ project }: { project: string }) {
  const [edits, setEdits] = useState(0);
  const revision = useSetupRevision("easel.catalog");
  const { value, error } = useLoad(`${edits} ${revision} ${project}`, () => taskApi.setupCommand(project));
  if (error !== undefined) {
    return (
      <small className="is-failed" role="alert">
        {explain(error)}
      </small>
    );
  }
  const edit = () => askSetupCommand(project, async () => setEdits(edits + 1));
  return (
    <small className="placement-setup">
      {t.tasks.hint}
      {value && (
        <button type="button" className="plain" title={t.tasks.setupCommand} onClick={edit}>
          <span className="clip">{value.command ? t.tasks.setupIs(value.command) : t.tasks.noSetup}</span>
        </button>
      )}
      {value?.command && !value.trusted && (
        <>
          <span className="is-failed">{t.tasks.untrusted}</span>
          <button type="button" className="plain" onClick={() => openSettings("trust")}>
            {t.trust.review}
          </button>
        </>
      )}
    </small>
  );
}
