/** Lists providers, and logs in and out, for the sidecar. Only a Pi that the sidecar has started loads this. */
import { randomUUID } from "node:crypto";
import type { AuthEvent, AuthPrompt } from "@earendil-works/pi-ai";
import {
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  type ModelRuntime,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { modelRuntimeOf } from "./internals/model-runtime.ts";
import type { Link } from "./link.ts";
import type { LoginMethod, LoginNotice, ProbeMethods, Provider } from "./protocol.ts";

/** As long as Pi's terminal waits for a provider's models after a login. */
const MODELS_TIMEOUT = 15_000;

export function providerMethods(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  link: Link,
): Pick<ProbeMethods, keyof ProbeMethods & (`providers/${string}` | "login/answer")> {
  const waiting = new Map<string, (answer: string) => void>();
  // The sidecar cancels a login by ending this Pi.
  const ending = new AbortController();
  pi.on("session_shutdown", () => ending.abort());

  const prompt = (asked: AuthPrompt): Promise<string> =>
    new Promise((resolve, reject) => {
      const id = randomUUID();
      const signal = AbortSignal.any([ending.signal, asked.signal ?? ending.signal]);
      signal.throwIfAborted();
      signal.addEventListener("abort", () => {
        link.notify("login/step", { withdrawn: id });
        reject(new Error("Login cancelled"));
      });
      waiting.set(id, resolve);
      const details = asked.type === "select" ? { options: [...asked.options] } : { placeholder: asked.placeholder };
      link.notify("login/step", { prompt: { id, kind: asked.type, message: asked.message, ...details } });
    });
  const notify = (event: AuthEvent): void => link.notify("login/step", { notice: noticeOf(event) });

  return {
    "providers/list": () => listProviders(modelRuntimeOf(ctx)),
    "providers/logout": ({ provider }) => modelRuntimeOf(ctx).logout(provider),
    "login/answer": ({ promptID, value }) => waiting.get(promptID)?.(value),

    "providers/login": async ({ provider, method }) => {
      const runtime = modelRuntimeOf(ctx);
      const settings = SettingsManager.create(ctx.cwd, getAgentDir(), { projectTrusted: false });
      const getDeviceId = (): string => settings.getOrCreateDeviceId();
      await runtime.login(provider, method, { prompt, notify, signal: ending.signal }, { getDeviceId });
      await settings.flush();
      // Some providers list their models only for an account. The login holds even if that fails.
      await runtime.refresh({ providers: [provider], signal: AbortSignal.timeout(MODELS_TIMEOUT) }).catch(() => {});
    },
  };
}

function noticeOf(event: AuthEvent): LoginNotice {
  switch (event.type) {
    case "auth_url":
      return { kind: event.type, message: event.instructions, links: [{ url: event.url }] };
    case "device_code":
      return { kind: event.type, code: event.userCode, links: [{ url: event.verificationUri }] };
    case "info":
      return { kind: event.type, message: event.message, links: event.links?.slice() };
    default:
      return { kind: "progress", message: event.message };
  }
}

async function listProviders(runtime: ModelRuntime): Promise<Provider[]> {
  await runtime.refresh({ allowNetwork: false });
  const stored = new Map((await runtime.listCredentials()).map(({ providerId, type }) => [providerId, type]));
  // A login outlasts the extension that registered its provider, and can still be removed.
  const ids = new Set([...runtime.getProviders().map(({ id }) => id), ...stored.keys()]);
  return [...ids].map((id) => {
    const provider = runtime.getProvider(id);
    const methods: LoginMethod[] = [];
    if (provider?.auth.oauth) methods.push("oauth");
    if (provider?.auth.apiKey?.login) methods.push("api_key");
    const { configured, source, label } = runtime.getProviderAuthStatus(id);
    const listed = { id, name: provider?.name ?? id, methods, usable: configured, stored: stored.get(id) };
    if (!configured || source === "stored") return listed;
    if (source === "environment") return { ...listed, origin: source, variable: label };
    return { ...listed, origin: source === "runtime" ? "flag" : "configuration" };
  });
}
