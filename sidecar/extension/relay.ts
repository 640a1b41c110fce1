import { resolve } from "node:path";
import { type ExtensionAPI, type ExtensionContext, SettingsManager } from "@earendil-works/pi-coding-agent";
import { followCalls, type RunningCalls } from "./calls.ts";
import { relayToolCalls } from "./checkpoints.ts";
import { type CommandTasks, controls } from "./control.ts";
import { expandDetails, Inputs } from "./inputs.ts";
import { ExtensionUI, withoutRelay } from "./internals/extension-ui.ts";
import { canFireUserBash } from "./internals/gates.ts";
import { Renderers } from "./internals/renderers.ts";
import type { RunnerHooks } from "./internals/runner.ts";
import { RunningRenderers } from "./internals/running-renderers.ts";
import type { Link } from "./link.ts";
import type { Methods, ProbeMethods, Target } from "./protocol.ts";
import { SessionReporter } from "./reporter.ts";
import { measureRequest, requestLimits, withoutExcessImages } from "./request-size.ts";
import { resizeImages } from "./resize.ts";
import { sender } from "./send.ts";
import { shell } from "./shell.ts";
import { Subagents } from "./subagents/subagents.ts";
import { messageOf, within } from "./wire.ts";
import { inEnglish, warn } from "./words.ts";

/** Long enough for an idle worker that holds the session to save it and exit. */
const CLAIM_TIMEOUT = 10_000;
/** How long Pi waits between two steps for a steer that the sidecar holds. A slower steer joins the next step. */
const STEER_TIMEOUT = 250;

/** The extension as one session has loaded it. */
interface Loaded {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  link: Link;
  tasks: CommandTasks;
  hooks: RunnerHooks;
  registerModules(): Promise<unknown>;
  /** Set in a worker. */
  startWorker?: StartWorker;
}

export type StartWorker = (
  loaded: Loaded,
  parts: { reporter: SessionReporter; extensionUI: ExtensionUI; calls: RunningCalls },
) => ProbeMethods;

/** Connects the session that Pi has just opened to the sidecar, until Pi leaves it. */
export function relay(loaded: Loaded): void {
  const { pi, link, tasks, hooks } = loaded;
  const ctx = withoutRelay(loaded.ctx);
  const reporter = new SessionReporter(pi, ctx, link);
  const calls = followCalls(pi);
  const extensionUI = new ExtensionUI(link, reporter.target, () => reporter.sync());
  const subagents = new Subagents(pi, calls, link, reporter.target);
  const renderers = new Renderers(ctx, hooks, link, reporter.target);
  const running = new RunningRenderers(pi, ctx.cwd, hooks, calls, () => link.notify("render/changed", reporter.target));
  const inputs = new Inputs(pi, ctx, link, reporter);
  reporter.sources.push(
    () => extensionUI.state(),
    () => subagents.state(),
  );
  reporter.onEntries = (entries, areNew) => renderers.report(entries, areNew);
  hooks.aroundInput = (runHandlers) => inputs.aroundHandlers(runHandlers);
  relayToolCalls(pi, link, reporter);
  followSwitches(pi, ctx, link, reporter);
  keepRequestsWithinLimits(pi, ctx, link, reporter, inputs);
  if (ctx.mode === "tui") {
    const externalEditor = (): string | undefined =>
      SettingsManager.inMemory(pi.getSettings()).getExternalEditorCommand();
    extensionUI.hookTerminal(loaded.ctx.ui, hooks.runner, externalEditor);
  }
  const probeMethods = loaded.startWorker?.(loaded, { reporter, extensionUI, calls });

  // When another program drives Pi over RPC, we cannot clear Pi's queue. So the sidecar holds steers until a step ends.
  if (ctx.mode === "rpc" && !link.parent) {
    pi.on("turn_end", async ({ outcome }, { signal }) => {
      if (outcome !== "completed" || signal?.aborted || !link.connected) return;
      await within(STEER_TIMEOUT, link.request("agent/step-ended", reporter.target)).catch(() => {});
    });
  }

  const methods: Methods = {
    ...controls(pi, ctx, tasks, extensionUI.questions),
    ...shell(pi, ctx, link, hooks),
    ...extensionUI.methods,
    ...probeMethods,
    sendUserMessage: sender(pi, ctx, reporter, inputs),
    "session/withdraw": ({ inputIds }) => inputs.withdraw(inputIds),
    "request/measure": () => {
      const { messages } = ctx.sessionManager.buildSessionProjection();
      const sent = expandDetails({ messages })?.messages ?? messages;
      return measureRequest(sent, inputs.queuedImageSizes(), requestLimits(pi, ctx));
    },
    "images/resize": ({ images }) => resizeImages(ctx, images),
    "session/entries": () => reporter.relayAllEntries(),
    "extensions/others": () => !canFireUserBash(hooks),
    "render/entries": (params) => renderers.render(params),
    "render/running": () => running.render(),
    "subagent/stop": ({ id }) => subagents.stop(id),
  };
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
        extensionUI.announce();
        subagents.announce();
        loaded
          .registerModules()
          .catch(
            (error) =>
              link.connected && warn(ctx, link, reporter.target, { code: "module-refused", detail: messageOf(error) }),
          )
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

/** Changes only a request that the provider would refuse. It needs no sidecar, so that no request waits for one. */
function keepRequestsWithinLimits(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  link: Link,
  reporter: SessionReporter,
  inputs: Inputs,
): void {
  let wasOver = false;
  pi.on("context_with_system", (event) => {
    const messages = inputs.isInUse ? withoutExcessImages(event.messages, requestLimits(pi, ctx)) : undefined;
    if (messages && !wasOver) {
      const [code, message] = ["images-left-out", inEnglish({ code: "images-left-out" })];
      link.notify("ui/notify", { ...reporter.target, level: "warning", message, code });
      if (ctx.mode === "tui") ctx.ui.notify(message, "warning");
    }
    wasOver = messages !== undefined;
    return messages && { messages };
  });
}

/** Has the sidecar agree before Pi opens another session's file, and tells it when Pi leaves this one. */
function followSwitches(pi: ExtensionAPI, ctx: ExtensionContext, link: Link, reporter: SessionReporter): void {
  pi.on("session_before_switch", async ({ targetSessionFile: file }) => {
    if (!file || !link.connected) return undefined;
    try {
      await within(CLAIM_TIMEOUT, link.request("session/claim", { file: resolve(file) }));
      return undefined;
    } catch (error) {
      warn(ctx, link, reporter.target, { code: "not-resumed", detail: messageOf(error) });
      return { cancel: true };
    }
  });

  const isOwnFile = (file = ""): boolean => resolve(file) === resolve(ctx.sessionManager.getSessionFile() ?? "");
  pi.on("session_shutdown", ({ reason, targetSessionFile }) => {
    reporter.close();
    link.unbind();
    const staying = reason === "reload" || (reason === "resume" && isOwnFile(targetSessionFile));
    // At quit Pi may still be saving a reply, so it keeps the session until its process ends.
    if (reason === "quit") link.quit();
    else if (!staying) link.notify("session/ended", reporter.target);
  });
}
