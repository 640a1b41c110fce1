import type { Note } from "../api/wire";

export function sameNote(a: Note, b: Note | undefined): boolean {
  return a === b || (a.id === b?.id && a.comment === b.comment && sameCheck(a, b) && sameContent(a, b));
}

/** The fields of a note that are edited often. The host keeps them apart from its content. */
type NoteEdits = Pick<Note, "id" | "comment" | "revision" | "changed">;

export const editsOf = ({ id, comment, revision, changed }: NoteEdits): NoteEdits => ({
  id,
  comment,
  revision,
  changed,
});

/** Whether two notes differ at most in their `NoteEdits`. It reads only the fields that have been replaced. */
export function sameContent(a: Note, b: Note | undefined): boolean {
  if (!b) return false;
  const fields = Object.keys({ ...a, ...b }) as (keyof Note)[];
  const isEdit = (field: string) => /^(comment|revision|changed)$/.test(field);
  return fields.every(
    (field) => a[field] === b[field] || isEdit(field) || JSON.stringify(a[field]) === JSON.stringify(b[field]),
  );
}

/** Whether two notes were last looked for in the same version of their file, with the same result. */
function sameCheck(a: Note, b: Note): boolean {
  return (a.revision ?? "") === (b.revision ?? "") && !a.changed === !b.changed;
}

/** A note is replaced and never edited, so each is measured once. */
const sizes = new WeakMap<Partial<Note>, number>();

/** The characters of a note as JSON. */
export function sizeOf(note: Partial<Note>): number {
  const size = sizes.get(note) ?? JSON.stringify(note).length;
  sizes.set(note, size);
  return size;
}

export function sameNotes(a: Note[] = [], b: Note[] = []): boolean {
  return a.length === b.length && a.every((note, at) => sameNote(note, b[at]));
}

export const notesById = (notes: Note[] = []) => new Map(notes.map((note) => [note.id, note]));

/** A note that one side has removed or sent goes, unless the other side has edited its comment. */
export function mergeNotes(
  [base, mine, theirs]: (Note[] | undefined)[],
  mergeText: (base: string, mine: string, theirs: string) => string,
): Note[] {
  const [before, my, their] = [notesById(base), notesById(mine), notesById(theirs)];
  return [...new Map([...their, ...my]).values()].flatMap((note) => {
    const [old, other] = [before.get(note.id), my.has(note.id) ? their.get(note.id) : undefined];
    if (!other) return note.comment === old?.comment ? [] : note;
    return { ...newer(old, note, other), comment: mergeText(old?.comment ?? "", note.comment, other.comment) };
  });
}

/** The side that has new content, or else the one that has checked the note again. If both have, it is mine. */
function newer(old: Note | undefined, mine: Note, theirs: Note): Note {
  if (!old || !sameContent(old, mine)) return mine;
  return sameContent(old, theirs) && !sameCheck(old, mine) ? mine : theirs;
}
