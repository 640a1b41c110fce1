import { createStore } from "zustand";
import type { SurfaceSelection, SurfaceSource } from "./contract";
import { shownProject } from "./project";
import { sources } from "./sources";

/** What the user has done with a selection. It outlasts the republishing that follows an edit by the agent. */
interface Standing {
  sessionId: string | undefined;
  dismissed: boolean;
  sent: boolean;
  /** The user has been at work in the document since it was sent or dismissed. */
  touched: boolean;
}

interface Published {
  sourceId: string;
  revision: number;
  selection: SurfaceSelection;
  standing: Standing;
}

export interface ShownSelection extends Published {
  source: SurfaceSource;
}

const published = new Map<string, Published>();
const visible = new Set<string>();
const rewritten = new Set<string>();
let revision = 0;

/** What the chip shows and a message carries: on screen, made in this session, and in the order of the sources. */
export const shownSelections = createStore<ShownSelection[]>(() => []);

export const hasSelection = (): boolean => shownSelections.getState().length > 0;

const keyOf = (sourceId: string, document = "") => `${sourceId}\n${document}`;

export function publish(sourceId: string, selection: SurfaceSelection | null, document?: string): void {
  const path = selection?.resource.path ?? document;
  if (selection?.elements.length) {
    const key = keyOf(sourceId, path);
    const previous = published.get(key);
    const standing = previous && carriesOn(previous, selection) ? previous.standing : freshStanding();
    published.set(key, { sourceId, revision: ++revision, selection, standing });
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

/** The user pointed or typed in the document: what it publishes next is a new selection, even of the same elements. */
export function touch(document: string): void {
  for (const { selection, standing } of published.values()) {
    if (selection.resource.path === document) standing.touched = true;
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
    if (entry.selection.resource.path === document) entry.standing = freshStanding();
  }
  refresh();
}

export function dismiss({ standing }: ShownSelection): void {
  Object.assign(standing, { dismissed: true, touched: false });
  refresh();
}

export function markSent({ standing }: ShownSelection, sent: boolean): void {
  Object.assign(standing, { sent, touched: false });
}

function freshStanding(): Standing {
  return { sessionId: shownProject.getState()?.sessionId, dismissed: false, sent: false, touched: false };
}

function carriesOn(previous: Published, next: SurfaceSelection): boolean {
  if (previous.standing.touched) return false;
  if (rewritten.has(next.resource.path)) return true;
  const before = new Set(previous.selection.elements.map(({ id }) => id));
  return next.elements.every(({ id }) => before.has(id));
}

function refresh(): void {
  const sessionId = shownProject.getState()?.sessionId;
  const onScreen = [...published]
    .filter(([key, { sourceId }]) => visible.has(key) || visible.has(keyOf(sourceId)))
    .map(([, entry]) => entry)
    .filter(({ standing }) => !standing.dismissed && standing.sessionId === sessionId);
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
