import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export interface RunningCall {
  id: string;
  tool: string;
  args: Record<string, unknown>;
  /** The session's leaf as the call began. Unlike the call's id, which some providers repeat, it tells the reply. */
  entryId: string | undefined;
}

/** A session's tool calls that are running, by id and oldest first. */
export type RunningCalls = ReadonlyMap<string, RunningCall>;

export function followCalls(pi: ExtensionAPI): RunningCalls {
  const calls = new Map<string, RunningCall>();
  pi.on("tool_execution_start", ({ toolCallId: id, toolName: tool, args }, { sessionManager }) => {
    calls.set(id, { id, tool, args: args ?? {}, entryId: sessionManager.getLeafId() ?? undefined });
  });
  pi.on("tool_execution_end", ({ toolCallId }) => void calls.delete(toolCallId));
  pi.on("agent_settled", () => calls.clear());
  return calls;
}
