/** Other extensions' components in a worker. Only a worker loads this. */
import type { ExtensionAPI, ExtensionContext, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { RunningCalls } from "../calls.ts";
import type { OwnDialogOptions, Sentence } from "../words.ts";
import type { ExtensionUI } from "./extension-ui.ts";
import { FooterData } from "./footer-data.ts";
import { HeadlessUI } from "./headless.ts";
import { reportTerminalMode } from "./mode.ts";
import { isReportable } from "./questions.ts";
import type { RunnerHooks } from "./runner.ts";

/** Gives the extensions of this session a `ui` that shows components. Their plain dialogs still go over Pi's own RPC. */
export function showComponents(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  hooks: RunnerHooks,
  extensionUI: ExtensionUI,
  calls: RunningCalls,
  warn: (sentence: Sentence) => void,
): void {
  const { runner } = hooks;
  if (!runner?.setUIContext) {
    pi.on("ui_prompt_start", ({ kind }) => {
      if (kind === "custom") warn({ code: "screen-needs-terminal" });
    });
    return;
  }
  const rpc = ctx.ui;
  const headless = new HeadlessUI(new FooterData(pi, ctx), () => extensionUI.isWatched());
  const ui = { ...rpc, ...headless.methods(rpc) };
  const relayed = extensionUI.wrapComponents(ui);
  // Pi takes no prompt until its extensions have started, so a screen shown meanwhile is skipped, as RPC mode does.
  const custom: ExtensionUIContext["custom"] = (...args) => (hooks.starting ? rpc : relayed).custom(...args);
  // Over Pi's own RPC, a text that is set just after a switch could overtake the news of the switch.
  const { setEditorText } = extensionUI.wrapTexts({ ...ui, setEditorText() {} });
  // Pi's RPC would carry only the English of Easel's own questions.
  const pageOnly = extensionUI.questions.wrap({ ...ui, confirm: declineOnAbort }, () => undefined);
  const confirm = (title: string, message: string, options?: OwnDialogOptions): Promise<boolean> =>
    (options?.wording && isReportable({ kind: "confirm", title, message }) ? pageOnly : rpc).confirm(
      title,
      message,
      options,
    );
  runner.setUIContext({ ...ui, ...relayed, custom, setEditorText, confirm }, ctx.mode);
  reportTerminalMode(runner, (callId) => calls.get(callId)?.tool);

  extensionUI.draw = (columns) => headless.draw(columns);
  const redraw = (): void => headless.redraw();
  pi.on("message_end", redraw);
  pi.on("tool_execution_end", redraw);
  pi.on("agent_start", redraw);
  pi.on("agent_settled", redraw);
  pi.on("model_select", redraw);
  pi.on("session_shutdown", () => headless.close());
}

/** Stands in for a terminal's dialog, at which nobody answers. */
const declineOnAbort: ExtensionUIContext["confirm"] = (_title, _message, options) =>
  new Promise((resolve) => {
    if (options?.signal?.aborted) resolve(false);
    options?.signal?.addEventListener("abort", () => resolve(false));
  });
