import { type ExtensionAPI, isToolCallEventType } from "@earendil-works/pi-coding-agent";
import { isEquivalentCall } from "./internals/gates.ts";
import type { Link } from "./link.ts";
import type { SessionReporter } from "./reporter.ts";
import { asPiReads } from "./version.ts";
import { within } from "./wire.ts";

/** Past the sidecar's own deadline, so it matters only if the sidecar hangs. */
const TIMEOUT = 3500;

/**
 * Lets the sidecar look at the project's files before and after each tool, which is how it tells the agent's changes
 * from others. Whatever becomes of that, Pi goes on.
 */
export function relayToolCalls(pi: ExtensionAPI, link: Link, reporter: SessionReporter): void {
  /** The requests that have timed out. Until they are answered, nothing else waits. */
  const overdue = new Set<Promise<unknown>>();

  async function waitFor(request: Promise<null>, signal: AbortSignal | undefined): Promise<void> {
    const answered: Promise<null> = request.catch(() => null).finally(() => overdue.delete(answered));
    if (overdue.size > 0 || signal?.aborted) return;
    const stopped = Promise.withResolvers<unknown>();
    signal?.addEventListener("abort", stopped.resolve);
    if ((await within(TIMEOUT, Promise.race([answered, stopped.promise]))) === undefined) overdue.add(answered);
    signal?.removeEventListener("abort", stopped.resolve);
  }

  pi.on("tool_call", async (event, { signal }) => {
    if (!link.connected || signal?.aborted || isEquivalentCall(event)) return;
    const writes = isToolCallEventType("edit", event) || isToolCallEventType("write", event);
    reporter.sync();
    const request = link.request("agent/before-tool", {
      ...reporter.target,
      callId: event.toolCallId,
      tool: event.toolName,
      readOnly: pi.getAllTools().find(({ name }) => name === event.toolName)?.annotations?.readOnlyHint,
      asked: overdue.size > 0 ? 0 : Date.now(),
      path: writes ? asPiReads(event.input.path) : undefined,
    });
    await waitFor(request, signal);
  });

  pi.on("tool_execution_end", async ({ toolCallId: callId }, { signal }) => {
    if (!link.connected) return;
    reporter.sync(); // the tool may have left background work, whose changes are the agent's too
    await waitFor(link.request("agent/after-tool", { ...reporter.target, callId }), signal);
  });
}
