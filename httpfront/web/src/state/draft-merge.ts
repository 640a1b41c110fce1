import type { AttachedFile, Note } from "../api/wire";
import { distinctFiles, filesWithout } from "./attached-files";
import { mergeNotes, notesById, sameNotes } from "./draft-notes";

export interface Attachment {
  mime: string;
  filename?: string;
  /** A data: URL. */
  url: string;
}

export interface Draft {
  text: string;
  images: Attachment[];
  files?: AttachedFile[];
  notes?: Note[];
}

export const blank: Draft = { text: "", images: [], files: [], notes: [] };

export function isBlank({ text, images, files, notes }: Draft): boolean {
  return !text.trim() && images.length === 0 && !files?.length && !notes?.length;
}

export function sameImage(a: Attachment, b: Attachment): boolean {
  return a.url === b.url && (a.filename ?? "") === (b.filename ?? "");
}

export function sameImages(a: Attachment[], b: Attachment[]): boolean {
  return a.length === b.length && without(a, b).length === 0;
}

export function sameDraft(a: Draft, b: Draft): boolean {
  const sameFiles = filesWithout(a.files, b.files).length + filesWithout(b.files, a.files).length === 0;
  return a.text === b.text && sameImages(a.images, b.images) && sameFiles && sameNotes(a.notes, b.notes);
}

/** One draft after another, with a blank line between their texts. */
export function join(drafts: Draft[]): Draft {
  return {
    text: paragraphs(drafts.map(({ text }) => text)),
    images: drafts.flatMap(({ images }) => images),
    files: distinctFiles(drafts.flatMap(({ files = [] }) => files)),
    notes: [...notesById(drafts.flatMap(({ notes = [] }) => notes)).values()],
  };
}

/** The rest of a draft that starts with exactly the text of `start`, without the images, files and notes of `start`. */
export function withoutStart(draft: Draft, start: Draft): Draft | undefined {
  if (start.text && !`${draft.text}\n\n`.startsWith(`${start.text}\n\n`)) return undefined;
  // Pi stores no file names.
  const images = draft.images.filter(({ url }) => !start.images.some((image) => image.url === url));
  const files = filesWithout(draft.files, start.files);
  const notes = draft.notes?.filter(({ id, comment }) => notesById(start.notes).get(id)?.comment !== comment);
  return { text: draft.text.slice(start.text ? start.text.length + 2 : 0), images, files, notes };
}

/**
 * Applies the edits that two sides have made to `base`. An edit that both made counts once. Where they edited the
 * same words in different ways, both versions stay, theirs first.
 */
export function merge(base: Draft, mine: Draft, theirs: Draft): Draft {
  const added = without(without(mine.images, base.images), without(theirs.images, base.images));
  const removed = without(base.images, mine.images);
  return {
    text: mergeText(base.text, mine.text, theirs.text),
    images: [...without(theirs.images, removed), ...added],
    files: distinctFiles([
      ...filesWithout(theirs.files, filesWithout(base.files, mine.files)),
      ...filesWithout(mine.files, base.files),
    ]),
    notes: mergeNotes([base.notes, mine.notes, theirs.notes], mergeText),
  };
}

function mergeText(base: string, mine: string, theirs: string): string {
  if (mine === base || mine === theirs) return theirs;
  if (theirs === base) return mine;
  if (!base) return paragraphs([theirs, mine]);
  const [their, my] = [around(base, theirs), around(base, mine)];
  const both = (a: string, b: string) => (a === b ? a : a + b);
  const [before, after] = [both(their.before, my.before), both(their.after, my.after)];
  const inner = mergeReplacements(base, my.inner, their.inner);
  return inner ? before + inner + after : paragraphs([before.trimEnd(), after.trimStart()]);
}

/** Splits off what was only added before or after `base`, as by typing or by a prompt that was handed back. */
function around(base: string, text: string): { before: string; inner: string; after: string } {
  const at = [text.length - base.length, text.indexOf(base)].find(
    (at) => at >= 0 && text.startsWith(base, at) && !splitsWord(text, at) && !splitsWord(text, at + base.length),
  );
  if (at === undefined) return { before: "", inner: text, after: "" };
  return { before: text.slice(0, at), inner: base, after: text.slice(at + base.length) };
}

/** Takes each side's edit as one replaced range. A finer comparison would interleave the words of two rewrites. */
function mergeReplacements(base: string, mine: string, theirs: string): string {
  if (mine === base) return theirs;
  if (theirs === base) return mine;
  const [their, my] = [replacement(base, theirs), replacement(base, mine)];
  const [first, second] = their.from <= my.from ? [their, my] : [my, their];
  const head = base.slice(0, first.from);
  if (first.to <= second.from) {
    return head + first.text + base.slice(first.to, second.from) + second.text + base.slice(second.to);
  }
  const tail = base.slice(Math.max(first.to, second.to));
  const versions = [theirs, mine].map((text) => text.slice(head.length, text.length - tail.length));
  return head + paragraphs(versions) + tail;
}

/** The shortest range of whole words in `base` whose replacement gives `text`. */
function replacement(base: string, text: string): { from: number; to: number; text: string } {
  const shorter = Math.min(base.length, text.length);
  let head = 0;
  while (head < shorter && base[head] === text[head]) head++;
  while (splitsWord(base, head) || splitsWord(text, head)) head--;
  let tail = 0;
  while (head + tail < shorter && base.at(-1 - tail) === text.at(-1 - tail)) tail++;
  while (splitsWord(base, base.length - tail) || splitsWord(text, text.length - tail)) tail--;
  return { from: head, to: base.length - tail, text: text.slice(head, text.length - tail) };
}

/** Two letters or digits of a script that puts spaces between words, or the two halves of a surrogate pair. */
const withinWord = /^(?:(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}\p{N}]){2}|[\u{10000}-\u{10ffff}])$/u;

function splitsWord(text: string, at: number): boolean {
  return at > 0 && withinWord.test(text.slice(at - 1, at + 1));
}

function paragraphs(texts: string[]): string {
  return texts.filter((text) => text.trim()).join("\n\n");
}

/** Removes one equal image for each of `removed`, since the same image may be attached twice. */
function without(images: Attachment[], removed: Attachment[]): Attachment[] {
  return removed.reduce((rest, image) => {
    const at = rest.findIndex((other) => sameImage(other, image));
    return at < 0 ? rest : rest.toSpliced(at, 1);
  }, images);
}
