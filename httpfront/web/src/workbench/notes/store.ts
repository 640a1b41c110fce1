import type { Note } from "../../api/wire";
import { editNotes, loadComposerState } from "../../state/drafts";

export const notesOf = (session: string): Note[] => loadComposerState(session).draft.notes ?? [];

/** Does nothing if the note has been sent or removed meanwhile. */
export function updateNote(session: string, id: string, patch: Partial<Note>): void {
  editNotes(session, (notes) => notes.map((note) => (note.id === id ? { ...note, ...patch } : note)));
}

export function removeNote(session: string, id: string): void {
  editNotes(session, (notes) => notes.filter((note) => note.id !== id));
}
