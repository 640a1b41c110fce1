import { connect, request } from "../api/http";
import { subscribeEvents } from "../api/shared/events";
import { startPoll } from "../api/shared/poll";
import { setShownSession } from "../api/shared/presence";
import type { ServerEvent } from "../api/wire";
import type { SurfaceBridge } from "../surface/contract";
import { openPalette } from "../ui/palette";
import { shortcutOf } from "../ui/shortcuts";
import { documentAt, documents, flushDocuments, followPanel, replaceDocument } from "./documents/documents";
import { refreshModules, startModules } from "./documents/modules";
import { ownSourceFor, registerSource } from "./documents/sources";
import { protectUnsavedWork } from "./documents/unsaved";
import { shownProject } from "./files/project";
import { projectLinks } from "./files/project-links";
import { addNote } from "./notes/entry";
import { perform } from "./operations";
import { presentApp, startPresenting } from "./panel/presenting";
import { requestFocus, takeFocus } from "./selection/focus";
import { markReturned, publish, setVisible } from "./selection/selections";
import { unmarkSent } from "./selection/sending";
import { startTranscriptSource } from "./selection/transcript";

/** Call once, when the secret is in place. */
export function startSurfaces(): void {
  const subscribe: SurfaceBridge["subscribe"] = (onEvent) => subscribeEvents({ onEvent, onConnection() {} });
  const { open } = projectLinks;
  const documentMethods = { open, replace: replaceDocument, sourceOf: (path: string) => ownSourceFor(path) };
  const selectionMethods = { publish, setVisible, requestFocus, takeFocus, addNote };
  startModules({ registerSource, request, connect, subscribe, ...documentMethods, ...selectionMethods });
  startTranscriptSource();
  followPanel();
  startPresenting();
  handOverOldStorage().catch(() => {}); // the next page tries again
  startPoll(perform);
  subscribeEvents({ onEvent, onConnection() {} });
  addEventListener("keydown", openOnCtrlP, { capture: true });
  protectUnsavedWork();
}

/** The code for it is loaded only in a browser that has something to hand over. */
async function handOverOldStorage(): Promise<void> {
  const databases = await indexedDB.databases();
  const isOld = databases.some(({ name }) => name === "easel-edits.1" || name === "easel-seen");
  if (isOld || localStorage.getItem("easel.revert-undos")) await (await import("./documents/hand-over")).handOver();
}

export function showSession(session: { id: string; directory: string } | null): void {
  const shown = shownProject.getState();
  if (session?.id === shown?.sessionId && session?.directory === shown?.directory) return;
  shownProject.setState(session && { sessionId: session.id, directory: session.directory });
  setShownSession(session?.id ?? null);
}

function onEvent({ type, properties }: ServerEvent): void {
  switch (type) {
    case "server.connected":
      if (!properties.resumed) refreshModules();
      for (const open of documents.getState())
        if (!properties.resumed || open.state.getState().problem) void open.refresh();
      void flushDocuments();
      break;
    // A restarted sidecar finds no file of a session until its Pi has named that session again.
    case "session.created":
    case "session.updated":
      for (const open of documents.getState())
        if (open.state.getState().problem?.kind === "deleted") void open.refresh();
      break;
    case "easel.file":
      void documentAt(properties.path)?.refresh(properties.revision);
      break;
    case "easel.preview-driven":
      if (properties.sessionID === shownProject.getState()?.sessionId) presentApp(properties);
      break;
    case "easel.surfaces":
      refreshModules();
      break;
    case "easel.selection-returned":
      markReturned(properties.sessionID, properties.paths);
      break;
    case "easel.notice":
      if (properties.code === "selection-dropped") unmarkSent();
  }
}

function openOnCtrlP(event: KeyboardEvent): void {
  if (shortcutOf(event) !== "Ctrl+P") return;
  event.preventDefault();
  event.stopPropagation();
  openPalette("files");
}
