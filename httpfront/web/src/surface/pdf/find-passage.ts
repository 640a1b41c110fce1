/** Finds text again after its PDF has been written anew, which may break its lines and pages elsewhere. */

import { diffArrays } from "diff";
import type { Anchor } from "../kit/anchor";
import type { Passage } from "./parts";
import { type Pdf, pagesFrom } from "./pdf";
import { type Context, lettersIn, Stretch } from "./stretch";

export interface WordsAnchor {
  page: number;
  pageCount: number;
  words: Anchor;
  /** Tells the words from a copy on a page that was not read. It is missing if every page was. */
  context?: Context;
  /** How many letters of the first word and of the last are not part of the passage. */
  trim: [start: number, end: number];
}

export interface PassageAnchor extends WordsAnchor {
  /** The words on either side, between which a rewritten passage is found. Either is missing at the document's end. */
  before?: Anchor;
  after?: Anchor;
  /** A hash of each word, unless there are over `maxWording`. */
  wording?: number[];
}

/** How many pages on either side are read when an anchor is made. It knows the copies of its words in those. */
const nearby = 5;

/** How many pages on either side are searched, one step after the other, since each page takes time to read. */
export const reaches = [nearby, 50, 500];

/** How many words on either side frame a passage. */
const frameWords = 6;

const maxWording = 150;

function pagesAround(pdf: Pdf, first: number, last: number, reach: number): number[] {
  return pagesFrom(Math.max(1, Math.min(first, pdf.pageCount) - reach), Math.min(pdf.pageCount, last + reach));
}

/** Reads the pages from `first` to `last`, and `reach` more on either side. */
export async function readAround(pdf: Pdf, first: number, last: number, reach: number): Promise<number[]> {
  const pages = pagesAround(pdf, first, last, reach);
  await Promise.all(pages.map((page) => pdf.text(page)));
  return pages;
}

/** Takes the passages of one selection, in order. Gives nothing if they have no words. */
export async function anchorPassages(pdf: Pdf, passages: Passage[]): Promise<PassageAnchor | undefined> {
  const [from, to] = [passages[0], passages.at(-1)];
  if (!from || !to) return undefined;
  const pages = await readAround(pdf, from.page, to.page, nearby);
  const stretch = new Stretch(pdf, pages);
  const { tokens } = stretch;
  const start = tokens.findIndex(({ page, end }) => page === from.page && end > from.start);
  const end = tokens.findLastIndex(({ page, start }) => page === to.page && start < to.end) + 1;
  const [first, last] = [tokens[start], tokens[end - 1]];
  if (!first || !last || end <= start) return undefined;
  const frame = (at: number, length: number) => (length > 0 ? stretch.anchor(at, length) : undefined);
  return {
    page: from.page,
    pageCount: pdf.pageCount,
    words: stretch.anchor(start, end - start),
    context: pages.length < pdf.pageCount ? stretch.contextOf(start, end) : undefined,
    trim: [
      lettersIn(first.written.slice(0, Math.max(0, from.start - first.start))),
      lettersIn(last.written.slice(to.end - last.start)),
    ],
    before: frame(Math.max(0, start - frameWords), Math.min(start, frameWords)),
    after: frame(end, Math.min(tokens.length - end, frameWords)),
    wording: end - start <= maxWording ? stretch.hashes(start, end) : undefined,
  };
}

/** The words of a stretch from `start` to before `end`. */
type Span = [start: number, end: number];

/** Asks `look` about ever more pages around an anchor, until it finds words that are no copy. */
async function search(
  pdf: Pdf,
  anchor: WordsAnchor,
  steps: number[],
  look: (stretch: Stretch) => Span | undefined,
): Promise<{ stretch: Stretch; span: Span } | undefined> {
  for (const reach of steps) {
    const pages = await readAround(pdf, anchor.page, anchor.page, reach);
    const stretch = new Stretch(pdf, pages);
    const span = look(stretch);
    if (span && !mayBeUnreadCopy(pdf, anchor, stretch, span)) return { stretch, span };
    if (pages.length === pdf.pageCount) break;
  }
  return undefined;
}

/** A copy that the anchor does not know was over `nearby` pages away, less those that have come or gone since. */
function mayBeUnreadCopy(pdf: Pdf, { page, pageCount, context }: WordsAnchor, stretch: Stretch, span: Span): boolean {
  const distance = Math.abs((stretch.tokens[span[0]]?.page ?? page) - page) + Math.abs(pdf.pageCount - pageCount);
  return context !== undefined && distance > nearby && !stretch.hasContext(...span, context);
}

/** Gives none if the words have changed or gone, or cannot be told from a copy. */
export async function findPassages(pdf: Pdf, anchor: WordsAnchor, steps = reaches): Promise<Passage[]> {
  const { words, trim } = anchor;
  const found = await search(pdf, anchor, steps, ({ index }) => {
    const start = index.find(words);
    return start === undefined ? undefined : [start, start + words.length];
  });
  return found?.stretch.passages(...found.span, trim) ?? [];
}

/** What stands now between the words that were around a passage, or beside those of one side if it is much the same. */
export async function findReplacement(pdf: Pdf, anchor: PassageAnchor): Promise<Passage[]> {
  const { before, after, words, wording = [] } = anchor;
  const longest = 3 * words.length + 50;
  const found = await search(pdf, anchor, reaches, (stretch) => {
    const opening = before && stretch.index.find(before);
    const start = before && opening !== undefined ? opening + before.length : undefined;
    const end = after && stretch.index.find(after);
    const [from, to] = [before ? start : 0, after ? end : stretch.tokens.length];
    if (from !== undefined && to !== undefined && from <= to && to - from <= longest) return [from, to];

    const reach = 2 * wording.length;
    const forwards = start !== undefined && lengthOfRewording(wording, stretch.hashes(start, start + reach));
    if (forwards) return [start, start + forwards];
    const backwards =
      end !== undefined && lengthOfRewording(wording.toReversed(), stretch.hashes(end - reach, end).reverse());
    return backwards ? [end - backwards, end] : undefined;
  });
  return found && found.span[0] < found.span[1] ? found.stretch.passages(...found.span) : [];
}

/** How many of the first `words` reword a passage: those up to the last that it had, or none unless over half remain. */
function lengthOfRewording(wording: number[], words: number[]): number {
  const changes = diffArrays(wording, words).filter(({ removed }) => !removed);
  const total = (some: typeof changes) => some.reduce((sum, { count }) => sum + count, 0);
  const kept = total(changes.filter(({ added }) => !added));
  return kept > wording.length / 2 ? total(changes.slice(0, changes.findLastIndex(({ added }) => !added) + 1)) : 0;
}
