/** Easel's Pi extension. It starts the sidecar and relays; the sidecar decides. */
import { resolve } from "node:path";
import type { ExtensionAPI, ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { relayToolCalls } from "./checkpoints.ts";
import { type CommandTasks, controls } from "./control.ts";
import { expandDetails, Inputs } from "./inputs.ts";
import { Link } from "./link.ts";
import { preloadClient } from "./preload.ts";
import type { Methods, Target } from "./protocol.ts";
import { SessionReporter } from "./reporter.ts";
import { hasOtherExtensions, hookRunner, type RunnerHooks } from "./runner.ts";
import { sender } from "./send.ts";
import { registerShellMessages, shell } from "./shell.ts";
import { extensionPath } from "./sidecar.ts";
import { provideSurfaceAPI } from "./surface-api.ts";
import { TerminalUI, withoutRelay } from "./terminal-ui.ts";
import { registerTools } from "./tools.ts";
import { messageOf, within } from "./wire.ts";

/** Long enough for an idle worker that holds the session to save it and exit. */
const CLAIM_TIMEOUT = 10_000;
/** How long Pi waits between two steps for a steer that the sidecar holds. A slower steer joins the next step. */
const STEER_TIMEOUT = 250;

export default function easel(pi: ExtensionAPI): void {
  const link = Link.get();
  if (link.extensionPath !== extensionPath) return;

  const tasks: CommandTasks = new Map();
  const handler = (args: string, ctx: ExtensionCommandContext): Promise<void> =>
    runCommand(args.trim(), withoutRelay(ctx), link, tasks);
  pi.registerFlag("easel", { type: "boolean", description: "Start Easel's page also outside the terminal UI" });
  pi.registerCommand("easel", {
    description: "Open this session in the browser (/easel link prints the link, /easel qr shows it for a phone)",
    handler,
  });
  registerTools(pi, link);
  registerShellMessages(pi);
  const registerModules = provideSurfaceAPI(pi, link);
  // This runs even without a sidecar, because the model needs the details of a resumed session's selections.
  pi.on("context_with_system", expandDetails);

  let relaying = false;
  const hooks: RunnerHooks = {
    start(ctx) {
      if (relaying || !(link.started || link.parent || ctx.mode === "tui" || pi.getFlag("easel"))) return;
      relaying = true;
      relay(pi, ctx, link, tasks, hooks, registerModules);
    },
  };
  hookRunner(handler, hooks);
  pi.on("session_start", (_event, ctx) => {
    hooks.start(ctx);
    if (link.parent && ctx.model) preloadClient(ctx.model).catch(() => {}); // the first prompt will load it
  });
}

function relay(
  pi: ExtensionAPI,
  sharedCtx: ExtensionContext,
  link: Link,
  tasks: CommandTasks,
  hooks: RunnerHooks,
  registerModules: () => Promise<unknown>,
): void {
  const ctx = withoutRelay(sharedCtx);
  const reporter = new SessionReporter(pi, ctx, link);
  const terminalUI = new TerminalUI(link, reporter.target, () => reporter.sync());
  // A worker's dialogs and widgets reach the sidecar over Pi's own RPC.
  if (ctx.mode === "tui") {
    terminalUI.hook(sharedCtx.ui);
    reporter.extensionUI = () => terminalUI.state();
  }
  const inputs = new Inputs(pi, ctx, link, reporter);
  hooks.aroundInput = (runHandlers) => inputs.aroundHandlers(runHandlers);
  relayToolCalls(pi, link, reporter);
  const methods: Methods = {
    ...controls(pi, ctx, tasks, terminalUI.questions),
    ...shell(pi, ctx, link),
    sendUserMessage: sender(pi, ctx, reporter, inputs),
    "session/withdraw": ({ inputIds }) => inputs.withdraw(inputIds),
    "session/entries": () => reporter.relayAllEntries(),
    "extensions/others": () => hasOtherExtensions(hooks),
  };

  pi.on("session_before_switch", async ({ targetSessionFile: file }) => {
    if (!file || !link.connected) return undefined;
    try {
      await within(CLAIM_TIMEOUT, link.request("session/claim", { file: resolve(file) }));
      return undefined;
    } catch (error) {
      ctx.ui.notify(`Easel: not resumed, because ${messageOf(error)}.`, "warning");
      return { cancel: true };
    }
  });

  // When another program drives Pi over RPC, we cannot clear Pi's queue. So the sidecar holds steers until a step ends.
  if (ctx.mode === "rpc" && !link.parent) {
    pi.on("turn_end", async ({ outcome }, { signal }) => {
      if (outcome !== "completed" || signal?.aborted || !link.connected) return;
      await within(STEER_TIMEOUT, link.request("agent/step-ended", reporter.target)).catch(() => {});
    });
  }

  const isOwnFile = (file = ""): boolean => resolve(file) === resolve(ctx.sessionManager.getSessionFile() ?? "");
  pi.on("session_shutdown", ({ reason, targetSessionFile }) => {
    reporter.close();
    link.unbind();
    const staying = reason === "reload" || (reason === "resume" && isOwnFile(targetSessionFile));
    // At quit Pi may still be saving a reply, so it keeps the session until its process ends.
    if (reason === "quit") link.quit();
    else if (!staying) link.notify("session/ended", reporter.target);
  });

  link.bind(
    {
      async serve(method, params) {
        if (!Object.hasOwn(methods, method)) throw new Error(`no method ${method}`);
        const { sessionId = reporter.target.sessionId } = (params ?? {}) as Partial<Target>;
        if (sessionId !== reporter.target.sessionId) throw new Error("Pi has moved to another session.");
        try {
          return await methods[method as keyof Methods](params as never);
        } finally {
          reporter.sync();
        }
      },
      announce() {
        reporter.announce();
        terminalUI.flush();
        registerModules()
          .catch((error) => link.connected && ctx.ui.notify(`Easel: ${messageOf(error)}`, "warning"))
          .catch(() => {}); // the session has been replaced meanwhile
      },
      show(url, notice) {
        ctx.ui.setStatus("easel", `Easel ${url ?? (link.stopped ? "is stopped; /easel starts it" : "is down")}`);
        if (notice) ctx.ui.notify(notice, "warning");
      },
    },
    ctx.mode,
  );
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
