import { createStore } from "zustand";
import type { SurfaceSelection, SurfaceSource } from "../../surface/contract";
import { sources } from "../documents/sources";
import { shownProject } from "../files/project";

/** What the user has done with a selection. It outlasts the republishing that follows an edit by the agent. */
interface SelectionStatus {
  sessionId: string | undefined;
  dismissed: boolean;
  /** A message has carried it, so its chip is dim and no other message will. */
  sent: boolean;
  /** When the user last clicked or typed in the document, or 0 if not since the selection was sent or dismissed. */
  touchedAt: number;
}

interface Published {
  sourceId: string;
  revision: number;
  selection: SurfaceSelection;
  status: SelectionStatus;
}

export interface ShownSelection extends Published {
  source: SurfaceSource;
}

/** What a surface publishes this soon after a click or a key is taken to be its result. */
const publishDelayMs = 1000;

const published = new Map<string, Published>();
const visible = new Set<string>();
const rewritten = new Set<string>();
let revision = 0;
/** The session that the page is loading, while the panel still has the last one's documents. */
let loading: string | undefined;

/** What the chip shows, lit or dim: on screen, made in this session, and in the order of the sources. */
export const shownSelections = createStore<ShownSelection[]>(() => []);

export const hasSelection = (): boolean => shownSelections.getState().length > 0;

/** What the next message carries, wherever it is sent from. */
export const unsentSelections = (): ShownSelection[] => shownSelections.getState().filter(({ status }) => !status.sent);

const keyOf = (sourceId: string, document = "") => `${sourceId}\n${document}`;

export function publish(sourceId: string, selection: SurfaceSelection | null, document?: string): void {
  const path = selection?.resource.path ?? document;
  if (selection?.elements.length) {
    const key = keyOf(sourceId, path);
    const previous = published.get(key);
    const status = previous && isSameSelection(previous, selection) ? previous.status : initialStatus();
    published.set(key, { sourceId, revision: ++revision, selection, status });
  } else if (path !== undefined) {
    published.delete(keyOf(sourceId, path));
  } else {
    for (const [key, entry] of published) if (entry.sourceId === sourceId) published.delete(key);
  }
  refresh();
}

export function setVisible(sourceId: string, isVisible: boolean, document?: string): void {
  if (isVisible) visible.add(keyOf(sourceId, document));
  else visible.delete(keyOf(sourceId, document));
  refresh();
}

/** The user pointed or typed in the document: what it publishes now is a new selection, even of the same elements. */
export function touch(document: string): void {
  for (const { selection, status } of published.values()) {
    if (selection.resource.path === document) status.touchedAt = Date.now();
  }
}

/** An edit that is not the user's may give the selected elements other ids, as a new row does to those below it. */
export async function whileRewriting<T>(document: string, edit: () => Promise<T>): Promise<T> {
  rewritten.add(document);
  try {
    return await edit();
  } finally {
    rewritten.delete(document);
  }
}

/** The user asked for the document's selection again. A surface need not republish what has not changed. */
export function renew(document: string): void {
  for (const entry of published.values()) {
    if (entry.selection.resource.path === document) entry.status = initialStatus();
  }
  refresh();
}

export function markDismissed({ status }: ShownSelection): void {
  Object.assign(status, { dismissed: true, touchedAt: 0 });
  refresh();
}

export function markSent({ status }: ShownSelection, sent: boolean): void {
  Object.assign(status, { sent, touchedAt: 0 });
  refresh();
}

/** A message that carried the selections in these documents has come back unsent, so the next one carries them. */
export function markReturned(sessionId: string, documents: string[]): void {
  for (const { selection, status } of published.values()) {
    if (status.sessionId === sessionId && documents.includes(selection.resource.path)) status.sent = false;
  }
  refresh();
}

/** While a session is loading, none is on screen and the chip is empty. What is selected meanwhile is that session's. */
export function setLoadingSession(sessionId: string | undefined): void {
  loading = sessionId;
  refresh();
}

export const isOnScreen = (sessionId: string | undefined): boolean =>
  loading === undefined && sessionId === shownProject.getState()?.sessionId;

function initialStatus(): SelectionStatus {
  return { sessionId: loading ?? shownProject.getState()?.sessionId, dismissed: false, sent: false, touchedAt: 0 };
}

function isSameSelection(previous: Published, next: SurfaceSelection): boolean {
  if (next.followed) return true;
  if (Date.now() - previous.status.touchedAt < publishDelayMs) return false;
  if (rewritten.has(next.resource.path)) return true;
  const before = new Set(previous.selection.elements.map(({ id }) => id));
  return next.elements.every(({ id }) => before.has(id));
}

function refresh(): void {
  const onScreen = [...published]
    .filter(([key, { sourceId }]) => visible.has(key) || visible.has(keyOf(sourceId)))
    .map(([, entry]) => entry)
    .filter(({ status }) => !status.dismissed && isOnScreen(status.sessionId));
  shownSelections.setState(
    sources
      .getState()
      .flatMap((source) =>
        onScreen.filter((entry) => entry.sourceId === source.id).map((entry) => ({ ...entry, source })),
      ),
    true,
  );
}

sources.subscribe(refresh);
shownProject.subscribe(refresh);
