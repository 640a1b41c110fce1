import { type ExtensionAPI, isToolCallEventType } from "@earendil-works/pi-coding-agent";
import type { Link } from "./link.ts";
import type { SessionReporter } from "./reporter.ts";
import { within } from "./wire.ts";

/** Past the sidecar's own deadline, so it matters only if the sidecar hangs. */
const TIMEOUT = 3500;

/** Lets the sidecar record the project's files before each tool runs. Whatever becomes of that, the tool does run. */
export function relayToolCalls(pi: ExtensionAPI, link: Link, reporter: SessionReporter): void {
  /** The requests that have timed out. Until they are answered, no other tool waits. */
  const overdue = new Set<Promise<unknown>>();
  pi.on("tool_call", async (event, { signal }) => {
    if (!link.connected || signal?.aborted) return;
    const writes = isToolCallEventType("edit", event) || isToolCallEventType("write", event);
    reporter.sync();
    const answered: Promise<null> = link
      .request("agent/before-tool", {
        ...reporter.target,
        asked: Date.now(),
        path: writes ? event.input.path : undefined,
      })
      .catch(() => null)
      .finally(() => overdue.delete(answered));
    if (overdue.size > 0) return;
    const stopped = Promise.withResolvers<unknown>();
    signal?.addEventListener("abort", stopped.resolve);
    if ((await within(TIMEOUT, Promise.race([answered, stopped.promise]))) === undefined) overdue.add(answered);
    signal?.removeEventListener("abort", stopped.resolve);
  });
}
