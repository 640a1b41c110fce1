/** Finds a stretch of characters or cells again after edits, by what it is and what stood around it. */

import { bestScore, countSameNeighbours, findByNeighbours } from "../kit/copies";

/** A text, or a list of values that stand for cells. */
type Sequence = string | readonly string[];

/** What surrounds a stretch. Where `before` or `after` is short, the sequence ended. */
export interface Context {
  start: number;
  before: Sequence;
  after: Sequence;
  /** How many items were looked at on each side. */
  reach: number;
  /** How much of this context the closest copy of the stretch shared; -1 if there was no copy. */
  copyScore: number;
}

/** The context of the stretch at `start`. `copies` are all the places where an equal stretch starts. */
export function contextOf(items: Sequence, start: number, length: number, copies: number[], reach: number): Context {
  const before = items.slice(Math.max(0, start - reach), start);
  const context = { start, before, after: items.slice(start + length, start + length + reach), reach, copyScore: -1 };
  const others = copies.filter((copy) => copy !== start);
  return { ...context, copyScore: bestScore(scored(items, length, others, context)) };
}

/** The one of `copies` that is the stretch. None if it might only be a copy, so that nothing slides onto one. */
export function pickCopy(items: Sequence, length: number, copies: number[], context: Context): number | undefined {
  const all = scored(items, length, copies, context);
  const isInPlace = all.some(({ start, score }) => start === context.start && score === 2 * context.reach);
  return isInPlace ? context.start : findByNeighbours(all, context.copyScore);
}

const scored = (items: Sequence, length: number, copies: number[], context: Context) =>
  copies.map((start) => ({ start, score: score(items, start, length, context) }));

/** How many items on both sides agree with the context. The end of the sequence agrees only with its end. */
function score(items: Sequence, start: number, length: number, { before, after, reach }: Context): number {
  return (
    countSameNeighbours(reach, (distance) => items[start - 1 - distance] === before[before.length - 1 - distance]) +
    countSameNeighbours(reach, (distance) => items[start + length + distance] === after[distance])
  );
}

const textReach = 80;
/** A space or a line break on each side agrees by chance. */
const minTextScore = 3;
const distinctiveLength = 12;

function occurrences(text: string, part: string): number[] {
  const found: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = at < text.length ? text.indexOf(part, at + 1) : -1) found.push(at);
  return found;
}

export function textContext(text: string, part: string, start: number): Context {
  return contextOf(text, start, part.length, occurrences(text, part), textReach);
}

/** Where `part` starts now. A short part with nothing around it as before is other text that happens to be equal. */
export function findText(text: string, part: string, context: Context): number | undefined {
  const start = pickCopy(text, part.length, occurrences(text, part), context);
  if (start === undefined || part.length >= distinctiveLength) return start;
  return score(text, start, part.length, context) >= minTextScore ? start : undefined;
}
