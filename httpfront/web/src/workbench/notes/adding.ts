import { createStore } from "zustand";
import { randomId } from "../../api/shared/tabs";
import type { EarlierNote, Note } from "../../api/wire";
import { sizeOf } from "../../state/draft-notes";
import { editNotes } from "../../state/drafts";
import { notify, report } from "../../state/notices";
import type { SurfaceSelection } from "../../surface/contract";
import { t } from "../../ui/i18n";
import { documentAt } from "../documents/documents";
import { isAddress } from "../files/paths";
import { shownProject } from "../files/project";
import { dismissSelection } from "../selection/focus";
import { shownSelections } from "../selection/selections";
import { capture, contentOf } from "./content";
import { revisionShown, whileCapturing } from "./following";
import { notesOf, updateNote } from "./store";

/** The sidecar takes 200 notes of 16 MB together. A character takes at most three bytes. */
const maxNotes = 200;
const maxChars = 5_000_000;
const maxElements = 20_000;

/** The note whose comment is to take the keyboard, and what gets it back afterwards. */
export const commenting = createStore<{ id: string; from: Element | null } | null>(() => null);

/** Turns the latest selection into a note, which the chip then no longer carries. */
export function noteSelection(): void {
  const latest = shownSelections.getState().toSorted((a, b) => b.revision - a.revision)[0];
  if (!latest) notify("info", t.notes.nothingSelected);
  else if (addNote(latest.source.id, latest.selection)) dismissSelection(latest);
}

/** The note is in the draft on return, so that the next key goes to its comment. Returns false if it was refused. */
export function addNote(source: string, selection: SurfaceSelection, follows?: EarlierNote): boolean {
  const session = shownProject.getState()?.sessionId;
  if (!session || selection.elements.length === 0) return false;
  const open = documentAt(selection.resource.path);
  const view = open?.source.id === source ? open.view : undefined;
  const note: Note = {
    ...contentOf(selection),
    id: randomId(),
    comment: "",
    source,
    follows,
    snapshot: !view && !isAddress(selection.resource.path),
    anchor: view?.anchor?.(selection),
    // Another page can read a file for itself, but it does not have a running app as the user saw it.
    ...(open && view && { revision: revisionShown(open), incomplete: !open.source.acceptsAddress || undefined }),
  };
  const prepare = () =>
    view && whileCapturing(note.id, complete(session, note.id, capture(view, selection, !open?.source.compare)));
  return insertNote(session, note, prepare);
}

/** `onAccepted` is called just before the note enters the draft. */
export function insertNote(session: string, note: Note, onAccepted?: () => void): boolean {
  const refusal = refusalOf(note, notesOf(session));
  if (refusal) {
    notify("warning", refusal);
    return false;
  }
  onAccepted?.();
  commenting.setState({ id: note.id, from: document.activeElement });
  editNotes(session, (notes) => [...notes, note]);
  return true;
}

/** A note whose content cannot be read keeps the rows that were selected. */
async function complete(session: string, id: string, captured: Promise<Partial<Note>>): Promise<void> {
  const content = { ...(await captured.catch(report)) };
  const kept = fits([...notesOf(session), content]) ? content : { snapshot: true };
  updateNote(session, id, { ...kept, incomplete: undefined });
  if (kept !== content) notify("warning", t.notes.tooLarge);
}

const fits = (notes: Partial<Note>[]) => notes.reduce((sum, note) => sum + sizeOf(note), 0) <= maxChars;

function refusalOf(note: Note, others: Note[]): string | undefined {
  if (others.length >= maxNotes) return t.notes.tooMany(maxNotes);
  return note.elements.length > maxElements || !fits([...others, note]) ? t.notes.tooLarge : undefined;
}
