import { statSync } from "node:fs";
import { join } from "node:path";
import { type Api, getSupportedThinkingLevels, type Model } from "@earendil-works/pi-ai";
import { type ExtensionAPI, type ExtensionContext, getAgentDir, parseArgs } from "@earendil-works/pi-coding-agent";
import type { Catalog } from "./protocol.ts";
import { currentModel } from "./reporter.ts";

/** The `api` of a model that routes each request to another. Pi does not export it. */
export const VIRTUAL_API = "pi-virtual";

/**
 * Pi reads its models and logins again only when its own picker opens. The function returned has it do so if either
 * file is newer, as after an edit or a /login in another Pi.
 */
export function modelRefresher({ modelRegistry }: ExtensionContext): () => Promise<unknown> {
  let seen: string | undefined;
  let refreshed: Promise<unknown>;
  return () => {
    const revision = ["models.json", "auth.json"]
      .map((name) => statSync(join(getAgentDir(), name), { throwIfNoEntry: false })?.ctimeMs)
      .join();
    if (revision !== seen) [seen, refreshed] = [revision, modelRegistry.refresh({ allowNetwork: false })];
    return refreshed;
  };
}

/** The model that Pi's command line names in full. A worker for a new session is given the same flags. */
function modelOfFlags(available: Model<Api>[]): Model<Api> | undefined {
  const flags = parseArgs(process.argv.slice(2));
  const isNamed = ({ provider, id }: Model<Api>): boolean =>
    (flags.provider ?? provider) === provider && [id, `${provider}/${id}`].includes(flags.model ?? "");
  return available.find(isNamed);
}

export function listModels(pi: ExtensionAPI, ctx: ExtensionContext): Pick<Catalog, "current" | "default" | "models"> {
  const available = ctx.modelRegistry.getAvailable();
  const scoped = ctx.scopedModels.flatMap(({ model }) =>
    available.filter(({ provider, id }) => provider === model.provider && id === model.id),
  );
  const enabled = scoped.length > 0 ? scoped : available;
  const { defaultProvider, defaultModel } = pi.getSettings();
  const saved = enabled.find(({ provider, id }) => provider === defaultProvider && id === defaultModel);
  const initial = modelOfFlags(available) ?? saved ?? scoped[0];
  return {
    current: currentModel(ctx),
    default: initial && { providerID: initial.provider, modelID: initial.id },
    models: available.map((model) => ({
      id: model.id,
      name: model.name,
      provider: model.provider,
      providerName: ctx.modelRegistry.getProviderDisplayName(model.provider),
      api: model.api,
      virtual: model.api === VIRTUAL_API,
      hidden: !enabled.includes(model),
      contextWindow: model.contextWindow,
      maxTokens: model.maxTokens,
      reasoning: model.reasoning,
      images: model.input.includes("image"),
      thinkingLevels: getSupportedThinkingLevels(model),
      cost: model.cost,
    })),
  };
}
