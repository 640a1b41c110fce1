import { del, get, set } from "idb-keyval";
import { thisTab, whenGone } from "../api/shared/tabs";
import type { Note } from "../api/wire";
import { withFileLines, withoutFileLines } from "./attached-files";
import { asImage } from "./draft-images";
import { type Attachment, blank, type Draft, join, sameImages } from "./draft-merge";
import { notesById, sameContent, sizeOf } from "./draft-notes";

/** Edits that the host does not have yet, with all that is needed to merge them into the host's draft later. */
export interface Unsaved {
  /** The host's draft that was edited. */
  base: Draft;
  draft: Draft;
  /** The text of a save that has had no answer, and so may be what the host holds in place of `base`. */
  saving?: string;
}

/** Unsaved edits that no open tab looks after. `read` finds none if another tab has taken them first. */
export interface Abandoned {
  /** The backup lacks the content of notes that the host had, so it is taken from `onHost`. */
  read(onHost: Draft): Promise<Unsaved | undefined>;
  discard(): Promise<void>;
}

/** What is typed goes to localStorage, which is synchronous, so a reload cannot lose it. */
interface StoredText {
  base: string;
  draft: string;
  saving?: string;
  /** Only the notes that were added, edited or removed. One is whole here if the host lacks its content, and it fits. */
  notes?: { base: NoteComment[]; draft: (NoteComment | Note)[] };
}

/** A note's revision says where its content was found, so it is only ever stored together with that content. */
type NoteComment = Pick<Note, "id" | "comment">;

const commentOf = ({ id, comment }: Note): NoteComment => ({ id, comment });

/** How many characters of whole notes go to localStorage, which has room for a few million and is written at each key. */
const wholeNoteChars = 200_000;

/**
 * What is too large for localStorage goes to IndexedDB under the same key, and only when it is edited.
 * A reload cancels a write that is under way, so this part may be older than the other.
 */
interface StoredContent {
  /** The images, or none if they were not edited. */
  base: Attachment[];
  draft: Attachment[];
  /** The notes whose content neither the host nor localStorage has. */
  notes?: Note[];
}

const noContent: StoredContent = { base: [], draft: [], notes: [] };

/** The key ends with the tab, so that no tab overwrites another's edits. The number is the format's version. */
const keyPrefix = (session: string) => `easel.unsaved.1.${session}.`;

/** The format without a version, which is only read: `{text}` in localStorage, and the images in IndexedDB. */
const olderKey = (session: string) => `easel.draft.${session}`;

/** Whether any tab of this browser has edits of a session's draft that the host lacks. */
export const hasBackup = (session: string) =>
  Object.keys(localStorage).some((key) => key.startsWith(keyPrefix(session)));

/** Keeps one tab's unsaved edits of one draft in the browser's storage. */
export class DraftBackup {
  private readonly key: string;
  private content = noContent;

  constructor(private readonly session: string) {
    this.key = keyPrefix(session) + thisTab;
  }

  /** Rejects if the browser's storage is full. */
  async write(unsaved: Unsaved | undefined): Promise<void> {
    if (!unsaved) {
      localStorage.removeItem(this.key);
      return this.writeContent(noContent);
    }
    const { base, draft, saving } = unsaved;
    const [before, after] = [notesById(base.notes), notesById(draft.notes)];
    const { small, large } = bySize([...after.values()].filter((note) => !sameContent(note, before.get(note.id))));
    const differs = ({ id }: Note) =>
      before.get(id)?.comment !== after.get(id)?.comment || small.has(id) || large.has(id);
    const edited = ({ notes = [] }: Draft) => notes.filter(differs);
    const notes = {
      base: edited(base).map(commentOf),
      draft: edited(draft).map((note) => small.get(note.id) ?? commentOf(note)),
    };
    localStorage.setItem(
      this.key,
      JSON.stringify({ base: withFileLines(base), draft: withFileLines(draft), saving, notes } satisfies StoredText),
    );
    const images = sameImages(base.images, draft.images) ? noContent : { base: base.images, draft: draft.images };
    return this.writeContent({ ...images, notes: [...large.values()] });
  }

  /** Offers the edits that other tabs have left, each once its tab is closed or reloaded. */
  findAbandoned(take: (edits: Abandoned) => void): void {
    const prefix = keyPrefix(this.session);
    const offer = (key: string, reader: typeof read) =>
      take({ read: (onHost) => reader(key, onHost), discard: () => discard(key) });
    offer(olderKey(this.session), readOlder);
    for (const key of Object.keys(localStorage)) {
      if (!key.startsWith(prefix) || key === this.key) continue;
      // Without Web Locks a live tab looks like a closed one. Edits that both then save are merged into one.
      if (navigator.locks) whenGone(key.slice(prefix.length), () => offer(key, read));
      else offer(key, read);
    }
  }

  private async writeContent(content: StoredContent): Promise<void> {
    if (sameStoredContent(content, this.content)) return;
    this.content = content;
    await (sameStoredContent(content, noContent) ? del(this.key) : set(this.key, content));
  }
}

/** Parts the notes that fit into localStorage together from the others. */
function bySize(notes: Note[]): Record<"small" | "large", Map<string, Note>> {
  const [small, large] = [new Map<string, Note>(), new Map<string, Note>()];
  let room = wholeNoteChars;
  for (const note of notes) {
    const fits = sizeOf(note) <= room;
    if (fits) room -= sizeOf(note);
    (fits ? small : large).set(note.id, note);
  }
  return { small, large };
}

function sameStoredContent({ base, draft, notes = [] }: StoredContent, other: StoredContent): boolean {
  const sameNotes =
    notes.length === other.notes?.length && notes.every((note, at) => sameContent(note, other.notes?.[at]));
  return sameNotes && sameImages(base, other.base) && sameImages(draft, other.draft);
}

async function read(key: string, onHost: Draft): Promise<Unsaved | undefined> {
  const content = (await get<StoredContent>(key)) ?? noContent;
  const text: StoredText | null = JSON.parse(localStorage.getItem(key) ?? "null");
  if (!text) return undefined;
  const known = notesById([...(onHost.notes ?? []), ...(content.notes ?? [])]);
  const withContent = (note: NoteComment | Note) =>
    ("elements" in note ? note : { ...known.get(note.id), ...note }) as Note;
  // A note of the base has no content if the host no longer has the note. A merge then reads only its comment.
  const base = { ...withoutFileLines(text.base), images: content.base, notes: text.notes?.base.map(withContent) };
  const notes = text.notes?.draft.map(withContent) ?? [];
  // If a note's content is nowhere, as when another tab has sent the note meanwhile, its comment is kept as text.
  const comments = notes.flatMap((note) => (note.elements ? [] : { ...blank, text: note.comment }));
  const draft = {
    ...withoutFileLines(text.draft),
    images: content.draft.flatMap(asImage),
    notes: notes.filter((note) => note.elements),
  };
  return { base, draft: comments.length > 0 ? join([draft, ...comments]) : draft, saving: text.saving };
}

async function readOlder(key: string): Promise<Unsaved | undefined> {
  const images = (await get<Attachment[]>(key)) ?? [];
  const { text = "" }: { text?: string } = JSON.parse(localStorage.getItem(key) ?? "{}");
  return text || images.length > 0 ? { base: blank, draft: { text, images: images.flatMap(asImage) } } : undefined;
}

function discard(key: string): Promise<void> {
  localStorage.removeItem(key);
  return del(key);
}
