import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Pi's own limits for what it stores of a result's nested calls. */
const MAX_CALLS = 256;
const MAX_ARGUMENTS_LENGTH = 8192;
/** The whole list is sent each time, so a script's many calls are reported together. */
const REPORT_DELAY = 100;

/** A call that a tool has made, as Pi will store it with that tool's result. */
export interface NestedCall {
  id: string;
  name: string;
  arguments?: unknown;
  status: "unfinished" | "ok" | "error";
}

/** Reports the calls that a running tool has made so far, as codemode does. */
export function followNestedCalls(pi: ExtensionAPI, report: (callId: string, calls: NestedCall[]) => void): void {
  const running = new Map<string, { calls: NestedCall[]; timer?: NodeJS.Timeout }>();

  function update(parentId: string, change: (calls: NestedCall[]) => void): void {
    const parent = running.get(parentId);
    if (!parent) return;
    change(parent.calls);
    parent.timer ??= setTimeout(() => {
      parent.timer = undefined;
      if (running.get(parentId) === parent) report(parentId, parent.calls);
    }, REPORT_DELAY).unref();
  }

  pi.on("tool_execution_start", ({ toolCallId: id, toolName: name, args, parentToolCallId }) => {
    if (!parentToolCallId) return void running.set(id, { calls: [] });
    const isShort = JSON.stringify(args ?? {}).length <= MAX_ARGUMENTS_LENGTH;
    update(parentToolCallId, (calls) => {
      if (calls.length < MAX_CALLS)
        calls.push({ id, name, arguments: isShort ? args : undefined, status: "unfinished" });
    });
  });
  pi.on("tool_execution_end", ({ toolCallId, parentToolCallId, isError }) => {
    if (!parentToolCallId) return void running.delete(toolCallId);
    update(parentToolCallId, (calls) => {
      const call = calls.find(({ id }) => id === toolCallId);
      if (call) call.status = isError ? "error" : "ok";
    });
  });
}
