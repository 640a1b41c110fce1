import { Brain, ListChecks } from "lucide-react";
import { words } from "../i18n";
import { Content } from "./Content";
import { Fold } from "./Fold";
import type { Step } from "./rows";
import { ToolCall } from "./ToolCall";

const t = words({
  en: { thinking: "Thinking", steps: (n: number) => `${n} steps`, failed: (n: number) => `${n} failed` },
  zh: { thinking: "思考", steps: (n: number) => `${n} 个步骤`, failed: (n: number) => `${n} 个失败` },
  pt: { thinking: "Raciocínio", steps: (n: number) => `${n} etapas`, failed: (n: number) => `${n} com falha` },
});

interface Props {
  id: string;
  steps: Step[];
  live: boolean;
  linked?: string;
}

/** Reasoning and tool calls: listed while Pi is at them, folded into one line afterwards. */
export function Steps({ id, steps, live, linked }: Props) {
  const lines = steps.map((step, at) => {
    const open = step.messageID === linked;
    if (step.type === "tool") return <ToolCall key={step.id} part={step} open={open} live={live} />;
    return (
      <Fold
        key={step.id}
        id={step.id}
        open={open || (live && at === steps.length - 1)}
        summary={
          <>
            <Brain size={14} /> {t.thinking}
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
      id={`steps ${id}`}
      open={live || steps.some(({ messageID }) => messageID === linked)}
      summary={<Summary steps={steps} />}
    >
      <div className="steps">{lines}</div>
    </Fold>
  );
}

function Summary({ steps }: { steps: Step[] }) {
  const calls = steps.filter((step) => step.type === "tool");
  const failures = calls.filter(({ state }) => state.status === "error").length;
  const tally = [...Map.groupBy(calls, ({ tool }) => tool)].map(([tool, { length }]) =>
    length > 1 ? `${tool} ×${length}` : tool,
  );
  return (
    <>
      <ListChecks size={14} />
      <span className="strong">{t.steps(steps.length)}</span>
      <span className="clip">{tally.join(", ")}</span>
      {failures > 0 && <span className="is-failed">{t.failed(failures)}</span>}
    </>
  );
}
