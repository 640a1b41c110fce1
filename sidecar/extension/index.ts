/** Easel's Pi extension. It starts the sidecar and relays; the sidecar decides. */
import type { ExtensionAPI, ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { CommandTasks } from "./control.ts";
import { expandDetails } from "./inputs.ts";
import { withoutRelay } from "./internals/extension-ui.ts";
import { hookRunner, type RunnerHooks } from "./internals/runner.ts";
import { Link } from "./link.ts";
import { relay } from "./relay.ts";
import { registerShellMessages } from "./shell.ts";
import { extensionPath } from "./sidecar.ts";
import { reportToParent } from "./subagents/in-process.ts";
import { offerLiveness } from "./subagents/liveness.ts";
import { provideSurfaceAPI } from "./surface-api.ts";
import { registerTools } from "./tools.ts";
import { messageOf, within } from "./wire.ts";

export default async function easel(pi: ExtensionAPI): Promise<void> {
  const link = Link.get();
  if (link.extensionPath !== extensionPath) return;

  registerShellMessages(pi);
  // This runs even without a sidecar, because the model needs the details of a resumed session's selections.
  pi.on("context_with_system", expandDetails);
  // Pi ends its own session before it loads the extensions for the next, so this is one that an extension runs.
  if (link.isBound) return reportToParent(pi);

  const worker = link.parent ? await import("./worker.ts") : undefined;
  const tasks: CommandTasks = new Map();
  const hooks: RunnerHooks = {
    // A program that drives Pi over RPC could be sent a prompt before the other extensions have started.
    beforeStart: (ctx) => (ctx.mode === "tui" || link.parent) && start(ctx),
  };
  const handler = (args: string, ctx: ExtensionCommandContext): Promise<void> =>
    runCommand(args.trim(), withoutRelay(ctx), link, tasks);
  pi.registerFlag("easel", { type: "boolean", description: "Start Easel's page also outside the terminal UI" });
  pi.registerCommand("easel", {
    description: "Open this session in the browser (/easel link prints the link, /easel qr shows it for a phone)",
    handler,
  });
  registerTools(pi, link, hooks);
  const registerModules = provideSurfaceAPI(pi, link);

  function start(ctx: ExtensionContext): void {
    if (link.isBound || !isPisOwn(pi, ctx, link)) return;
    offerLiveness();
    relay({ pi, ctx, link, tasks, hooks, registerModules, startWorker: worker?.startWorker });
  }
  hookRunner(handler, hooks);
  pi.on("session_start", (_event, ctx) => start(ctx));
}

/** Whether a session is one that Easel relays. Those that extensions run inside Pi have another mode than Pi has. */
function isPisOwn(pi: ExtensionAPI, { mode }: ExtensionContext, link: Link): boolean {
  if (link.mode) return mode === link.mode;
  return link.parent ? mode === "rpc" : mode === "tui" || pi.getFlag("easel") === true;
}

async function runCommand(
  argument: string,
  ctx: ExtensionCommandContext,
  link: Link,
  tasks: CommandTasks,
): Promise<void> {
  const task = tasks.get(argument);
  if (task) {
    tasks.delete(argument);
    return task(ctx);
  }
  try {
    const wanted = argument === "qr" ? { qr: true } : { linkOnly: argument === "link" };
    const page = await within(3000, link.request("page/open", wanted));
    if (!page) throw new Error("Easel's sidecar is not answering.");
    if (page.qr) return ctx.ui.notify(page.qr.join("\n"), "info");
    const address = `${link.url}/#token=${link.token}&session=${page.sessionId}`;
    ctx.ui.notify(page.opened ? "Easel is open in your browser. /easel link prints the link." : address, "info");
  } catch (error) {
    ctx.ui.notify(messageOf(error), "error");
  }
}
