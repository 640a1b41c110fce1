import { type ServerEvent, subscribeEvents } from "../api/shared/events";
import { startPoll } from "../api/shared/poll";
import { setShownSession } from "../api/shared/roster";
import { documentAt, documents, flushDocuments, followPanel, unsavedDocuments } from "./documents";
import { requestFocus, takeFocus } from "./focus";
import { handToModules, loadRegisteredSurfaces } from "./modules";
import { perform } from "./operations";
import { quickOpen } from "./panel";
import { shownProject } from "./project";
import { publish, setVisible } from "./selections";
import { unmarkSent } from "./sending";
import { registerSource } from "./sources";

/** Call once, when the secret is in place. */
export function startSurfaces(): void {
  handToModules({ registerSource, publish, setVisible, requestFocus, takeFocus });
  loadRegisteredSurfaces();
  followPanel();
  startPoll(perform);
  subscribeEvents({ onEvent, onConnection() {} });
  addEventListener("keydown", openOnCtrlP, { capture: true });
  // The user may be off to the terminal, to ask about the file.
  addEventListener("blur", flushDocuments);
  document.addEventListener("visibilitychange", flushDocuments);
  addEventListener("beforeunload", (event) => {
    if (unsavedDocuments().length === 0) return;
    void flushDocuments();
    event.preventDefault();
  });
}

export function showSession(session: { id: string; directory: string } | null): void {
  const shown = shownProject.getState();
  if (session?.id === shown?.sessionId && session?.directory === shown?.directory) return;
  shownProject.setState(session && { sessionId: session.id, directory: session.directory });
  setShownSession(session?.id ?? null);
}

function onEvent({ type, properties }: ServerEvent): void {
  const { resumed, path, revision, code } = Object(properties);
  switch (type) {
    case "server.connected":
      if (!resumed) loadRegisteredSurfaces();
      for (const open of documents.getState()) if (!resumed || open.state.getState().problem) void open.refresh();
      void flushDocuments();
      break;
    // A restarted sidecar finds no file of a session until its Pi has named that session again.
    case "session.created":
    case "session.updated":
      for (const open of documents.getState())
        if (open.state.getState().problem?.kind === "deleted") void open.refresh();
      break;
    case "easel.file":
      void documentAt(path)?.refresh(revision);
      break;
    case "easel.surfaces":
      loadRegisteredSurfaces();
      break;
    case "easel.notice":
      if (code === "selection-dropped") unmarkSent();
  }
}

function openOnCtrlP(event: KeyboardEvent): void {
  const pressed = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.key === "p";
  if (!pressed) return;
  event.preventDefault();
  event.stopPropagation();
  quickOpen.setState({}, true);
}
