import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Link } from "./link.ts";
import type { Applied, Operation, Selection, SurfaceModule } from "./protocol.ts";

export type { Applied, Operation, Selection, SurfaceModule };

/**
 * What other extensions can do with surfaces. Get it with
 * `pi.events.emit("easel:host", use)`, and with `pi.events.on("easel:ready", use)` in case Easel loads later.
 *
 * `sessionId` is `ctx.sessionManager.getSessionId()`. A failure rejects, with a message that starts with its code.
 */
export interface SurfaceHost {
  /** Whether a page has the session open. */
  isSurfaceLive(sessionId: string): Promise<boolean>;
  /** What is selected in the documents on screen. */
  readSelections(sessionId: string, signal?: AbortSignal): Promise<Selection[]>;
  readSelection(sessionId: string, source: string, signal?: AbortSignal): Promise<Selection | undefined>;
  /** Edits the source's document that was used last, as one undo step. Resolves once that is on disk. */
  apply(sessionId: string, source: string, ops: Operation[], signal?: AbortSignal): Promise<Applied>;
  /** Has every page load a browser module: one self-contained file, named by its absolute path. */
  registerSurface(module: SurfaceModule): Promise<void>;
}

/** Offers the API to other extensions. Returns a function that registers their modules with a new sidecar. */
export function provideSurfaceAPI(pi: ExtensionAPI, link: Link): () => Promise<unknown> {
  const modules = new Map<string, SurfaceModule>();
  const api: SurfaceHost = {
    isSurfaceLive: (sessionId) => link.request("surface/isLive", { sessionId }).catch(() => false),
    readSelections: (sessionId, signal) => link.abortable("surface/readSelections", { sessionId }, signal),
    readSelection: async (sessionId, source, signal) =>
      (await api.readSelections(sessionId, signal)).find((selection) => selection.source === source),
    apply: (sessionId, source, ops, signal) => link.abortable("surface/apply", { sessionId, source, ops }, signal),
    registerSurface: async (module) => {
      modules.set(module.id, module);
      // It never rejects: callers do not await it, and an unhandled rejection ends Pi. `announce` reports failures.
      if (link.connected) await link.request("surface/register", module).catch(() => {});
    },
  };
  pi.events.on("easel:host", (use) => {
    if (typeof use === "function") use(api);
  });
  pi.events.emit("easel:ready", api);
  return () => Promise.all([...modules.values()].map((module) => link.request("surface/register", module)));
}
