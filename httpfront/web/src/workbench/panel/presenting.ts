import { isUnseen } from "../../api/secret";
import type { PreviewDriven } from "../../api/wire";
import { documents } from "../documents/documents";
import type { Project } from "../files/paths";
import { shownProject } from "../files/project";
import { addTabBehind } from "./layout";
import { arrange, panel, showDocument, visibleDocuments } from "./store";

/** For this long after the user's last input in the panel, the agent does not change what is in front. */
const quietMs = 2000;

let panelUsedAt = Number.NEGATIVE_INFINITY;
/** By session: what its agent last opened while another session was on screen. */
const waiting = new Map<string, string>();

/** Call once. */
export function startPresenting(): void {
  const recordUse = ({ target }: Event) => {
    if (target instanceof Element && target.closest(".surface-panel")) panelUsedAt = performance.now();
  };
  for (const type of ["pointerdown", "pointerup", "keydown", "input", "wheel"]) {
    addEventListener(type, recordUse, { capture: true, passive: true });
  }
  shownProject.subscribe((project) => {
    const path = project && waiting.get(project.sessionId);
    if (path && waiting.delete(project.sessionId)) showDocument(path);
  });
}

/** Shows a document that the agent has opened, unless that would interrupt the user. Returns remarks for the model. */
export function present({ sessionId }: Pick<Project, "sessionId">, path: string): string[] {
  if (isUnseen) return ["The user has no page open, so they do not see it now."];
  if (sessionId !== shownProject.getState()?.sessionId) {
    waiting.set(sessionId, path);
    return ["The user is looking at another session, and will see this file on returning."];
  }
  if (!isUserBusy()) {
    showDocument(path);
    return [];
  }
  arrange((layout) => addTabBehind(layout, path));
  return visibleDocuments().includes(path) ? [] : ["The user is working in the panel, so its tab is not in front."];
}

/** Shows the app that the agent has begun to use, in a tab that has a page of it if there is one. */
export function presentApp({ sessionID, path }: PreviewDriven): void {
  const server = (tab: string) => /^https?:\/\/[^/]+/.exec(tab)?.[0];
  const tabs = [...visibleDocuments(), ...panel.getState().layout.panes.flatMap((pane) => pane.tabs)];
  present({ sessionId: sessionID }, tabs.find((tab) => server(path) && server(tab) === server(path)) ?? path);
}

function isUserBusy(): boolean {
  const onScreen = visibleDocuments();
  if (onScreen.length === 0) return false;
  const editing = documents.getState().some((open) => onScreen.includes(open.path) && open.isEditing);
  return editing || performance.now() - panelUsedAt < quietMs;
}
