import { type Anchor, AnchorIndex, hashText } from "../kit/anchor";
import { type Passage, passagesBetween } from "./parts";
import type { Pdf } from "./pdf";
import { unspaced } from "./words";

/** Hashes of the phrases before and after some words on their page. */
export interface Context {
  before: number[];
  after: number[];
}

/** A context has up to `phrases` on either side, each of `phraseWords`. */
const [phrases, phraseWords] = [16, 4];

/** The share of a context's phrases that must still be there. One side may have been rewritten. */
const minSharedContext = 0.4;

const letters = String.raw`(?:(?![${unspaced}])[\p{L}\p{N}\p{M}])+`;
/** A word goes on after a hyphen, since a hyphen at the end of a line may or may not belong to it. */
const tokenPattern = new RegExp(String.raw`${letters}(?:[-\u2010\u00ad]\n?${letters})*|\S`, "gu");
const breaks = /[-\u2010\u00ad]\n?/g;

interface Token extends Passage {
  /** As it is written on the page. */
  written: string;
}

const spelling = (written: string) => (written.length > 1 ? written.replace(breaks, "") : written);

/** How many letters a piece of a written word has. */
export const lettersIn = (piece: string): number => piece.replace(breaks, "").replace("\n", "").length;

/** The words and signs of some pages that have been read. */
export class Stretch {
  readonly tokens: Token[];
  readonly index: AnchorIndex;

  constructor(
    private readonly pdf: Pdf,
    pages: number[],
  ) {
    this.tokens = pages.flatMap((page) =>
      Array.from(pdf.knownText(page)?.matchAll(tokenPattern) ?? [], ({ index, 0: written }) => ({
        page,
        start: index,
        end: index + written.length,
        written,
      })),
    );
    this.index = new AnchorIndex(this.tokens.map(({ written }) => spelling(written)));
  }

  anchor(start: number, length: number): Anchor {
    const anchor = this.index.anchor(start, length);
    // One or two words may turn up anywhere in a new version, so some of their neighbours must match too.
    return { ...anchor, copyScore: Math.max(anchor.copyScore, 2 - length) };
  }

  contextOf(start: number, end: number): Context {
    const side = (edge: number, startOf: (count: number) => number) =>
      Array.from({ length: phrases }, (_, count) => startOf(count))
        .filter((at) => [at, at + phraseWords - 1].every((of) => this.tokens[of]?.page === this.tokens[edge]?.page))
        .map((at) => this.phraseAt(at));
    return {
      before: side(start, (count) => start - (count + 1) * phraseWords),
      after: side(end - 1, (count) => end + count * phraseWords),
    };
  }

  hasContext(start: number, end: number, { before, after }: Context): boolean {
    const reach = 2 * phrases * phraseWords;
    const shared = (wanted: number[], from: number) => {
      const present = new Set(Array.from({ length: reach }, (_, distance) => this.phraseAt(from + distance)));
      return wanted.filter((phrase) => present.has(phrase)).length;
    };
    return shared(before, start - reach) + shared(after, end) >= minSharedContext * (before.length + after.length);
  }

  passages(start: number, end: number, [trimStart, trimEnd] = [0, 0]): Passage[] {
    const [first, last] = [this.tokens[start], this.tokens[end - 1]];
    if (!first || !last) return [];
    const from = first.start + offsetOf(first.written, trimStart);
    const to = last.start + offsetOf(last.written, spelling(last.written).length - trimEnd);
    return passagesBetween(this.pdf, { page: first.page, offset: from }, { page: last.page, offset: to });
  }

  /** A hash of each word. */
  hashes(start: number, end: number): number[] {
    return this.tokens.slice(Math.max(0, start), Math.max(0, end)).map(({ written }) => hashText(spelling(written)));
  }

  private phraseAt(start: number): number {
    return hashText(this.hashes(start, start + phraseWords).join());
  }
}

/** The offset in a written word that has this many of its letters before it. */
function offsetOf(written: string, count: number): number {
  let offset = count;
  for (const { index, 0: dropped } of written.length > 1 ? written.matchAll(breaks) : []) {
    if (index < offset) offset += dropped.length;
  }
  return offset;
}
