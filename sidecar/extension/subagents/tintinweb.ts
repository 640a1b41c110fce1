/** Reads @tintinweb/pi-subagents, by the events and the registry that its docs/rpc.md describes. */
import type { RunningCall } from "../calls.ts";
import type { SubagentState } from "../protocol.ts";
import { currentStep, isActive, type Reader, type Reading, requestOnBus, type StepMessage } from "./reader.ts";

interface AgentRecord {
  description: string;
  status: string;
  /** A foreground agent has none. */
  toolCallId?: string;
  sessionFile?: string;
  session?: { messages?: StepMessage[] };
  lifetimeUsage?: { cost?: number };
}

const states: Record<string, SubagentState> = {
  queued: "queued",
  running: "running",
  completed: "done",
  steered: "done",
  aborted: "stopped",
  stopped: "stopped",
};

function recordOf(id: string): AgentRecord | undefined {
  return Reflect.get(globalThis, Symbol.for("pi-subagents:manager"))?.getRecord?.(id);
}

export const readTintinweb: Reader = (pi, calls) => {
  const agents = new Map<string, Reading>();

  function callOf(record: AgentRecord): RunningCall | undefined {
    const isFree = (call: RunningCall): boolean => ![...agents.values()].some((agent) => agent.call === call);
    const fits = (call: RunningCall): boolean => call.tool === "Agent" && call.args.description === record.description;
    return calls.get(record.toolCallId ?? "") ?? [...calls.values()].find((call) => fits(call) && isFree(call));
  }

  function read(id: string): void {
    const [record, known] = [recordOf(id), agents.get(id)];
    if (!record) {
      if (known && isActive(known)) known.state = "unknown";
      return;
    }
    agents.set(id, {
      id,
      label: record.description,
      state: states[record.status] ?? "failed",
      step: currentStep(record.session?.messages),
      cost: record.lifetimeUsage?.cost,
      file: record.sessionFile,
      call: known?.call ?? callOf(record),
      stop: () => requestOnBus(pi, "subagents:rpc:stop", "subagents:rpc:stop:reply", { agentId: id }),
    });
  }

  for (const event of ["created", "started", "completed", "failed"]) {
    pi.events.on(`subagents:${event}`, (data) => read((data as { id: string }).id));
  }
  return () => {
    for (const agent of agents.values()) if (isActive(agent)) read(agent.id);
    return [...agents.values()];
  };
};
