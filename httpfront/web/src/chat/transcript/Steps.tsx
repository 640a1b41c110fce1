import { Brain, ListChecks } from "lucide-react";
import { useState } from "react";
import { useAddress } from "../../state/address";
import { t } from "../../ui/i18n";
import { Content } from "./Content";
import { Subagents, startedBy } from "./extension-views";
import { Fold } from "./Fold";
import { type Step, stepsFoldID } from "./rows";
import { isInterrupted, titleOf } from "./step-title";
import { Screenshots, ToolCall } from "./ToolCall";

interface Props {
  id: string;
  steps: Step[];
  live: boolean;
}

/** A running turn lists only its latest steps unless asked, so that a further one costs the same however many there are. */
const maxLiveSteps = 40;

/** Reasoning and tool calls: listed while they run, folded into one line afterwards. */
export function Steps({ id, steps, live }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  const isLinked = useAddress(({ message }) => live && steps.some(({ messageID }) => messageID === message));
  const hidden = live && !showsAll && !isLinked ? Math.max(0, steps.length - maxLiveSteps) : 0;
  const lines = steps.slice(hidden).map((step) => {
    if (step.type === "tool") return <ToolCall key={step.id} part={step} live={live} />;
    return (
      <Fold
        key={step.id}
        id={step.id}
        open={live && step === steps.at(-1)}
        summary={
          <>
            <Brain size={14} /> {t.transcript.thinking}
          </>
        }
      >
        <div className="reasoning">
          <Content part={step} />
        </div>
      </Fold>
    );
  });
  if (steps.length === 1) return lines;
  return (
    <Fold
      id={stepsFoldID(id)}
      open={live}
      summary={<Summary steps={steps} />}
      preview={
        <>
          <Subagents where={startedBy(...callsAmong(steps))} />
          <Screenshots calls={callsAmong(steps)} />
        </>
      }
    >
      <div className="steps">
        {hidden > 0 && (
          <button type="button" className="plain" onClick={() => setShowsAll(true)}>
            {t.transcript.earlierSteps(hidden)}
          </button>
        )}
        {lines}
      </div>
    </Fold>
  );
}

const callsAmong = (steps: Step[]) => steps.filter((step) => step.type === "tool");

function Summary({ steps }: { steps: Step[] }) {
  const calls = callsAmong(steps);
  const failures = calls.filter((call) => call.state.status === "error" && !isInterrupted(call)).length;
  const tally = [...Map.groupBy(calls, (call) => titleOf(call).name)].map(([name, { length }]) =>
    length > 1 ? `${name} ×${length}` : name,
  );
  return (
    <>
      <ListChecks size={14} />
      <span className="strong">{t.transcript.steps(steps.length)}</span>
      <span className="clip">{tally.join(", ")}</span>
      {failures > 0 && <span className="is-failed">{t.transcript.failedSteps(failures)}</span>}
    </>
  );
}
