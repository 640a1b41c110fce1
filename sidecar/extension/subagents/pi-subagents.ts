/**
 * Reads pi-subagents, as its docs/extension-api.md and docs/observability.md describe. A foreground child is in the
 * details of its call. A background one is a process of its own, which keeps a status file.
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { RunningCall } from "../calls.ts";
import type { SubagentState } from "../protocol.ts";
import { describeStep, followCallChildren, isActive, type Reader, type Reading, requestOnBus } from "./reader.ts";

/** How often, in milliseconds, a status file is read at most. */
const STATUS_INTERVAL = 400;

interface Progress {
  status?: string;
  currentTool?: string;
  currentToolArgs?: string;
}

interface Child {
  agent: string;
  sessionName?: string;
  sessionFile?: string;
}

interface Details {
  results?: (Child & { index?: number; exitCode?: number; progress?: Progress; usage?: { cost?: number } })[];
  asyncId?: string;
  asyncDir?: string;
}

interface Status {
  state: string;
  pid?: number;
  steps?: (Child & Progress & { totalCost?: { costUsd?: number } })[];
}

interface Run {
  id: string;
  dir: string;
  call?: RunningCall;
  children: Reading[];
  readAt: number;
  hasEnded?: boolean;
}

const states: Record<string, SubagentState> = {
  pending: "queued",
  queued: "queued",
  running: "running",
  complete: "done",
  completed: "done",
  paused: "stopped",
  stopped: "stopped",
  detached: "unknown",
};

const stateOf = (status = "running"): SubagentState => states[status] ?? "failed";

export const readPiSubagents: Reader = (pi, calls) => {
  const runs = new Map<string, Run>();
  const addRun = (id?: string, dir?: string, call?: RunningCall): void => {
    if (id && dir && !runs.has(id)) runs.set(id, { id, dir, call, children: [], readAt: 0 });
  };

  pi.events.on("subagent:async-started", (data) => {
    const { id, asyncDir, toolCallId } = data as Record<string, string | undefined>;
    addRun(id, asyncDir, calls.get(toolCallId ?? ""));
  });
  const foreground = followCallChildren<Details>(pi, calls, "subagent", ({ results = [] }, hasEnded) =>
    results.flatMap(({ index, exitCode, progress, usage, ...child }) => {
      if (index === undefined) return []; // Pi's example has a tool of the same name
      const state = hasEnded ? (exitCode === 0 ? "done" : "failed") : stateOf(progress?.status);
      return { ...describe(child, progress), index, state, cost: usage?.cost };
    }),
  );
  // Background runs outlive the Pi that started them.
  pi.on("session_start", (_event, { sessionManager }) => {
    for (const entry of sessionManager.getEntries()) {
      if (entry.type !== "message" || entry.message.role !== "toolResult" || entry.message.toolName !== "subagent")
        continue;
      const { asyncId, asyncDir }: Details = (entry.message.details as Details | undefined) ?? {};
      addRun(asyncId, asyncDir, { id: entry.message.toolCallId, tool: "subagent", args: {}, entryId: entry.id });
    }
  });

  return () => {
    for (const run of runs.values()) if (!run.hasEnded && Date.now() - run.readAt > STATUS_INTERVAL) readRun(pi, run);
    return [...foreground(), ...[...runs.values()].flatMap(({ children }) => children)];
  };
};

function describe(
  { agent, sessionName, sessionFile }: Child,
  progress: Progress = {},
): Pick<Reading, "label" | "file" | "step"> {
  return {
    label: sessionName ?? agent,
    file: sessionFile,
    step: describeStep(progress.currentTool, progress.currentToolArgs),
  };
}

function readRun(pi: ExtensionAPI, run: Run): void {
  run.readAt = Date.now();
  let status: Status;
  try {
    status = JSON.parse(readFileSync(join(run.dir, "status.json"), "utf8"));
  } catch {
    run.hasEnded = !existsSync(run.dir); // the package removes the folders of old runs
    if (run.hasEnded)
      run.children = run.children.map((child) => (isActive(child) ? { ...child, state: "unknown" } : child));
    return;
  }
  const reported = stateOf(status.state);
  const runState = isActive({ state: reported }) && hasExited(status.pid) ? "failed" : reported;
  run.hasEnded = !isActive({ state: runState });
  const steps = status.steps ?? [];
  run.children = steps.map((step, index) => {
    const own = stateOf(step.status);
    const params = { id: run.id, childId: steps.length > 1 ? `step:${index}` : undefined };
    return {
      ...describe(step, step),
      id: `${run.id}:${index}`,
      state: run.hasEnded && isActive({ state: own }) ? runState : own,
      cost: step.totalCost?.costUsd,
      call: run.call,
      stop: () =>
        requestOnBus(pi, "subagents:rpc:v1:request", "subagents:rpc:v1:reply", { version: 1, method: "stop", params }),
    };
  });
}

function hasExited(pid: number | undefined): boolean {
  try {
    return pid !== undefined && !process.kill(pid, 0);
  } catch {
    return true;
  }
}
