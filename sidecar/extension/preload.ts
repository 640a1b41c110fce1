/** Pi loads a provider's client on its first request, which delays that request. A worker loads it ahead of time. */
import type { Api, Model, ProviderStreams } from "@earendil-works/pi-ai";
import * as ai from "@earendil-works/pi-ai/compat";

/** Pi's own clients that take their address and key only from the call. Others look for them in the environment. */
const clients: Record<string, () => ProviderStreams> = {
  "anthropic-messages": ai.anthropicMessagesApi,
  "google-generative-ai": ai.googleGenerativeAIApi,
  "openai-codex-responses": ai.openAICodexResponsesApi,
  "openai-completions": ai.openAICompletionsApi,
  "openai-responses": ai.openAIResponsesApi,
};

/** Runs the model's client against an empty data: URL, without the user's key. Nothing leaves the process. */
export async function preloadClient(model: Model<Api>): Promise<void> {
  const offline = { ...model, provider: "easel", baseUrl: "data:,", headers: undefined };
  const context = ai.normalizeContext({ messages: [{ role: "user", content: "preload", timestamp: 0 }] });
  await clients[model.api]?.().streamSimple(offline, context, { apiKey: "none", maxRetries: 0 }).result();
}
