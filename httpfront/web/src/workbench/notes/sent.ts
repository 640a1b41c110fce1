/** Finds the content of a sent note in its document, whatever the agent and the user have done to it since. */

import type { Note, SentNote } from "../../api/wire";
import { useShown } from "../../state/shown";
import type { SurfaceSelection, SurfaceView } from "../../surface/contract";
import type { OpenDocument } from "../documents/document";
import { contentOf, idsOf, preparedOf, targetIds } from "./content";
import { followEdits } from "./follow-edits";
import { fetchReceipts } from "./receipts";

/** Where a note was last found in a view. */
interface Place {
  elementIds: string[];
  /** The version of the file. */
  revision: string;
  /** By these the view finds it again. */
  selection?: SurfaceSelection;
  anchor?: unknown;
}

const places = new WeakMap<SurfaceView, Map<string, Place>>();

/** The content of the notes of one session, by message. A sent note's never changes. */
let contents = { session: "", byMessage: new Map<string, Promise<Note[]>>() };

async function noteOf(session: string, { messageID, id }: SentNote): Promise<Note | undefined> {
  if (contents.session !== session) contents = { session, byMessage: new Map() };
  const { byMessage } = contents;
  const notes =
    byMessage.get(messageID) ??
    fetchReceipts(session, messageID).then(({ receipts }) => receipts.map(({ note }) => note));
  byMessage.set(messageID, notes);
  notes.catch(() => byMessage.delete(messageID));
  return (await notes).find((note) => note.id === id);
}

/**
 * The content of sent notes by their ids, without those that cannot be loaded. Never wait for this within `withView`: the
 * host answers once the page has checked the notes, and that check needs the view.
 */
export async function loadSent(open: OpenDocument, sent: SentNote[]): Promise<Map<string, Note>> {
  if (open.source.id === "text") return new Map(); // the host follows lines
  const notes = await Promise.all(sent.map((each) => noteOf(open.sessionId, each).catch(() => undefined)));
  return new Map(notes.flatMap((note) => (note ? [[note.id, note]] : [])));
}

export const isSentIn = (sent: SentNote, path: string): boolean => sent.path === path || sent.file === path;

/** Gives no ids if the content has gone, or cannot be found. */
export async function findSent(
  sent: SentNote,
  note: Note | undefined,
  open: OpenDocument,
  view: SurfaceView,
  revision: string,
): Promise<string[]> {
  const known = places.get(view) ?? new Map<string, Place>();
  places.set(view, known);
  const last = known.get(sent.id);
  if (open.source.id === "text") {
    const place = linesOf(sent, revision) ?? last ?? { elementIds: [], revision };
    known.set(sent.id, place);
    return place.elementIds;
  }
  if (last?.revision === revision && revision !== "unsaved") return last.elementIds;
  const place = note && (await search(sent, note, open, view, last, revision));
  if (place) known.set(sent.id, place);
  return (place ?? last)?.elementIds ?? [];
}

/** The revisions for which the host has been asked again. */
const asked = new WeakMap<object, Set<string>>();

/** The host follows lines. If it has looked at another revision, it is asked again, and its answer brings another search. */
function linesOf({ lines }: SentNote, revision: string): Place | undefined {
  if (lines?.revision === revision) return lines;
  const notes = useShown.getState()?.notes;
  if (!notes || revision === "unsaved" || asked.get(notes)?.has(revision)) return undefined;
  asked.set(notes, new Set([revision]));
  void notes.refresh();
  return undefined;
}

/** Gives nothing while the file has unsaved edits that the view cannot follow. */
async function search(
  sent: SentNote,
  note: Note,
  open: OpenDocument,
  view: SurfaceView,
  last: Place | undefined,
  revision: string,
): Promise<Place | undefined> {
  const isOwn = note.source === open.source.id && sent.path === open.path;
  const { selection, anchor } = last?.selection
    ? last
    : { selection: isOwn ? contentOf(note) : undefined, anchor: note.anchor };
  const same = selection && (await view.relocate?.(selection, anchor));
  if (same) return { elementIds: idsOf(same), revision, selection, anchor };
  if (revision === "unsaved") return undefined;

  let elementIds: string[] = [];
  if (isOwn && view.revisit) {
    elementIds = (await view.revisit(preparedOf(note), note.anchor))?.elementIds ?? [];
  } else if (open.source.compare && (isOwn || note.elements[0]?.surface === open.source.id)) {
    const edited = await followEdits(open, view, sent.messageID, targetIds(note), isOwn ? note.anchor : undefined);
    // A turn that is under way has no changes yet, so that is not the last word on this revision.
    if (isOwn && !edited) return { elementIds, revision: "" };
    elementIds = edited ?? targetIds(note);
  } else if (isOwn && (!view.relocate || !view.serialize) && sent.file === open.path) {
    elementIds = idsOf(note);
  }
  const found = elementIds.length > 0 ? outlineOf(note, open, elementIds) : undefined;
  return { elementIds, revision, selection: found, anchor: found && view.anchor?.(found) };
}

/** A selection of which only the ids are known. */
export const outlineOf = (note: Note, { path }: OpenDocument, ids: string[]): SurfaceSelection => ({
  resource: { ...note.resource, path, file: undefined },
  elements: ids.map((id) => ({ id, type: "" })),
});
