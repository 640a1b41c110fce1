/** Reads Pi's `subagent` example. Its children save no session, and the details of its call have their messages. */
import type { SubagentState } from "../protocol.ts";
import { currentStep, followCallChildren, type Reader, type StepMessage } from "./reader.ts";

interface Details {
  results?: {
    agent: string;
    agentSource?: string;
    task: string;
    status: string;
    messages: StepMessage[];
    usage?: { cost?: number };
  }[];
}

const states: Record<string, SubagentState> = {
  pending: "queued",
  running: "running",
  completed: "done",
  aborted: "stopped",
};

export const readExample: Reader = (pi, calls) =>
  followCallChildren<Details>(pi, calls, "subagent", ({ results = [] }) =>
    results
      .filter(({ agentSource }) => agentSource) // pi-subagents has a tool of the same name
      .map(({ agent, task, status, messages, usage }, index) => ({
        index,
        label: `${agent}: ${task}`,
        state: states[status] ?? "failed",
        step: currentStep(messages),
        cost: usage?.cost,
        messages,
      })),
  );
