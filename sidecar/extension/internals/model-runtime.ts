import type { ExtensionContext, ModelRuntime } from "@earendil-works/pi-coding-agent";

/** Pi's own runtime, which is private to its registry. A new one would lack the providers that extensions have registered. */
export function modelRuntimeOf({ modelRegistry }: ExtensionContext): ModelRuntime {
  const { runtime } = modelRegistry as unknown as { runtime?: ModelRuntime };
  if (typeof runtime?.login !== "function") throw new Error("This Pi can log in only in its terminal, with /login.");
  return runtime;
}
