/** Keeps notes and their marks on their content while documents change. */

import { subscribeEvents } from "../../api/shared/events";
import { randomId } from "../../api/shared/tabs";
import type { Note, SentNote } from "../../api/wire";
import { notify } from "../../state/notices";
import { useShown } from "../../state/shown";
import type { NoteMark, SurfaceView } from "../../surface/contract";
import { t } from "../../ui/i18n";
import type { OpenDocument } from "../documents/document";
import { documentAt, documents, withDocument } from "../documents/documents";
import { readFile } from "../files/api";
import { isAddress } from "../files/paths";
import { shownProject } from "../files/project";
import { requestFocus } from "../selection/focus";
import { idsOf, relocate } from "./content";
import { openNotes } from "./receipts";
import { findSent, isSentIn, loadSent } from "./sent";
import { notesOf, updateNote } from "./store";

/** How long a send waits for its notes to be checked. The sidecar tells the model of any that were not. */
const checkMs = 3000;

/** The notes whose content is still being read, by id. */
const capturing = new Map<string, Promise<void>>();
const marked = new WeakSet<SurfaceView>();

export function whileCapturing(id: string, captured: Promise<void>): void {
  capturing.set(id, captured);
  void captured.then(() => {
    capturing.delete(id);
    followAll();
  });
}

/** No file has the revision of a document with unsaved edits. What is no file may differ at every look. */
export function revisionShown(open: OpenDocument): string {
  if (isAddress(open.path)) return randomId();
  return open.state.getState().unsaved ? "unsaved" : open.disk.base.revision;
}

const isIn = (note: Note, path: string) => !note.snapshot && note.resource.path === path;

/** The open notes of a document, but for those that a note in the draft is about to send again. */
function sentIn(session: string, { path }: OpenDocument): SentNote[] {
  const followed = new Set(notesOf(session).map(({ follows }) => follows?.id));
  return openNotes(session).filter((sent) => isSentIn(sent, path) && !followed.has(sent.id));
}

/** Call when the session on screen or the order of its notes has changed. */
export function followAll(): void {
  for (const open of documents.getState()) followQuietly(open);
}

/** Looks for the notes again after each edit or reload of a document, with or without a tab. */
export function watchDocuments(): void {
  const watched = new WeakSet<OpenDocument>();
  const watch = () => {
    for (const open of documents.getState()) {
      if (watched.has(open)) continue;
      watched.add(open);
      open.state.subscribe(() => followQuietly(open));
      open.slot.generation.subscribe(() => followQuietly(open));
    }
  };
  documents.subscribe(watch);
  const watchSent = () => useShown.getState()?.notes.store.subscribe(followAll);
  useShown.subscribe(watchSent);
  watchSent();
  watch();
  subscribeEvents({
    onEvent({ type, properties }) {
      const session = shownProject.getState()?.sessionId;
      if (type !== "easel.file" || !session) return;
      const open = documentAt(properties.path);
      if (open) followQuietly(open);
      else if (notesOf(session).some((note) => isIn(note, properties.path)))
        check(session, properties.path).catch(() => {});
    },
    onConnection() {},
  });
}

/** A document that cannot be shown says so itself. */
function followQuietly(open: OpenDocument | undefined): void {
  const session = shownProject.getState()?.sessionId;
  if (!session || !open || open.state.getState().phase !== "ready") return;
  const hasNotes = notesOf(session).some((note) => isIn(note, open.path)) || sentIn(session, open).length > 0;
  if (hasNotes || (open.view && marked.has(open.view))) follow(session, open).catch(() => {});
}

async function follow(session: string, open: OpenDocument): Promise<void> {
  const contents = await loadSent(open, sentIn(session, open));
  return open.withView(async (view) => {
    // Looking for a note shows the agent nothing.
    const restoreReadValues = open.seen.checkpoint();
    const revision = revisionShown(open);
    const marks: NoteMark[] = [];
    try {
      for (const [at, note] of notesOf(session).entries()) {
        if (!isIn(note, open.path) || note.source !== open.source.id || capturing.has(note.id)) continue;
        const isChecked = revision !== "unsaved" && (view.canRelocate?.(note) ?? true);
        const { comment, ...found } = await relocate(view, note, revision);
        if (!found.changed) marks.push({ number: at + 1, comment, elementIds: idsOf(found) });
        const isRevised = revision !== (note.revision ?? "") && !isAddress(open.path);
        const isNews =
          isRevised || note.incomplete || !found.changed !== !note.changed || found.elements !== note.elements;
        if (isNews && isChecked) updateNote(session, note.id, found);
      }
      for (const sent of sentIn(session, open)) {
        const elementIds = await findSent(sent, contents.get(sent.id), open, view, revision).catch(() => []);
        if (elementIds.length > 0) marks.push({ number: sent.number, comment: sent.comment, elementIds, sent: true });
      }
    } finally {
      restoreReadValues();
    }
    if (session !== shownProject.getState()?.sessionId) return;
    if (marks.length > 0) marked.add(view);
    else marked.delete(view);
    view.markNotes?.(marks);
  });
}

/** A file without a tab is loaded out of sight, but only if a note is incomplete or was last found in another revision. */
async function check(session: string, path: string): Promise<void> {
  const project = shownProject.getState();
  if (project?.sessionId !== session || (isAddress(path) && !documentAt(path))) return;
  const notes = notesOf(session).filter((note) => isIn(note, path));
  const revisions = new Set(notes.map((note) => (note.incomplete ? "" : (note.revision ?? ""))));
  const [known] = revisions;
  if (!documentAt(path) && revisions.size === 1 && !(await readFile(project, path, known))) return;
  await withDocument(project, path, async (open) => {
    await open.flush();
    await follow(session, open);
  });
}

export async function checkNotes(session: string): Promise<void> {
  const checkAll = async () => {
    await Promise.all(capturing.values());
    const paths = new Set(notesOf(session).flatMap((note) => (note.snapshot ? [] : note.resource.path)));
    await Promise.allSettled([...paths].map((path) => check(session, path)));
  };
  await Promise.race([checkAll(), new Promise((go) => setTimeout(go, checkMs))]);
}

/** Shows a note's document and selects its content. The ids of changed content may name something else by now. */
export async function locateNote(session: string, { id, resource }: Note): Promise<void> {
  await check(session, resource.path).catch(() => {}); // the request for focus reports a file that has gone
  const note = notesOf(session).find((other) => other.id === id);
  if (!note) return;
  if (note.changed) notify("warning", t.notes.outdatedHint);
  const elementIds = note.changed ? [] : idsOf(note);
  requestFocus({ source: note.source, document: resource.path, place: resource.place, elementIds });
}
