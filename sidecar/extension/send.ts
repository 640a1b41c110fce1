import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Inputs, OwnSend } from "./inputs.ts";
import type { Disposition, Methods, Send } from "./protocol.ts";
import { currentModel, type SessionReporter } from "./reporter.ts";

const START_TIMEOUT = 10_000;

/** Pi's sendUserMessage returns nothing and hides its failures, so the outcome is read from what Pi does next. */
export function sender(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  reporter: SessionReporter,
  inputs: Inputs,
): Methods["sendUserMessage"] {
  const send = async ({ text, images = [], delivery }: Send, ownSend: OwnSend): Promise<Disposition> => {
    const name = /^\/([^ ]+)/.exec(text)?.[1];
    const isCommand = pi.getCommands().some((command) => command.source === "extension" && command.name === name);
    if (!isCommand && ctx.isIdle()) await checkModel(ctx);
    if (ownSend.withdrawn) return "unconfirmed";
    if (reporter.compacting) return "deferred";

    pi.sendUserMessage([{ type: "text", text }, ...images], { deliverAs: delivery, expandPromptTemplates: true });
    if (isCommand) return "handled";

    for (const deadline = Date.now() + START_TIMEOUT; Date.now() < deadline; ) {
      await sleep(2);
      if (!reporter.open || ownSend.withdrawn) break;
      const { passed, delivered } = ownSend;
      if (passed && (delivered || !ctx.isIdle())) return passed.delivery ? "queued" : "started";
    }
    return "unconfirmed";
  };
  return async (params) => ({
    disposition: await inputs.asOwnSend(params, (ownSend) => send(params, ownSend)),
  });
}

async function checkModel(ctx: ExtensionContext): Promise<void> {
  const { model, modelRegistry } = ctx;
  if (!model || !currentModel(ctx)) throw new Error("Pi has no model. Type /login, or choose a model.");
  if (!modelRegistry.hasConfiguredAuth(model) && !(await modelRegistry.getProviderAuth(model.provider))) {
    throw new Error(`Pi has no API key for ${model.provider}. Type /login, or choose another model.`);
  }
}
