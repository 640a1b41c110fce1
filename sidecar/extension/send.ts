import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Expected, Inputs } from "./inputs.ts";
import { currentModel, type Mirror } from "./mirror.ts";
import type { Methods } from "./protocol.ts";

const PATIENCE = 10_000;

/** Pi's sendUserMessage returns nothing and hides its failures, so the outcome is read from what Pi does next. */
export function sender(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  mirror: Mirror,
  inputs: Inputs,
): Methods["sendUserMessage"] {
  return async ({ inputId, text, images = [], delivery }) => {
    const name = /^\/([^ ]+)/.exec(text)?.[1];
    const isCommand = pi.getCommands().some((command) => command.source === "extension" && command.name === name);
    if (!isCommand && ctx.isIdle()) await checkModel(ctx);
    if (mirror.compacting) return { disposition: "deferred" };

    const expected: Expected = { id: inputId };
    inputs.sending.run(expected, () =>
      pi.sendUserMessage([{ type: "text", text }, ...images], { deliverAs: delivery, expandPromptTemplates: true }),
    );
    if (isCommand) return { disposition: "handled" };

    for (let deadline = Date.now() + PATIENCE; Date.now() < deadline; ) {
      await sleep(2);
      if (expected.input && (expected.delivered || !ctx.isIdle())) {
        return { disposition: expected.input.delivery ? "queued" : "started" };
      }
      if (mirror.waiting) deadline = Date.now() + PATIENCE; // another extension is asking the user about it
    }
    throw new Error(
      "Pi did not start on the prompt. Another extension may have taken it, or the model's login has expired.",
    );
  };
}

async function checkModel(ctx: ExtensionContext): Promise<void> {
  const { model, modelRegistry } = ctx;
  if (!model || !currentModel(ctx)) throw new Error("Pi has no model. Type /login in Pi, or choose a model.");
  if (!modelRegistry.hasConfiguredAuth(model) && !(await modelRegistry.getProviderAuth(model.provider))) {
    throw new Error(`Pi has no API key for ${model.provider}. Type /login in Pi, or choose another model.`);
  }
}
