/** Which cells of two versions of a notebook are the same cell, and what became of each. */

import { Matching } from "../../kit/follow";
import { byKey, freshKey, movedKeys, withRemoved } from "../../kit/keyed";
import { type Cell, countOf, rawOutputs } from "../cell";
import { outputsOf } from "../outputs";

export interface CellDifference {
  key: number;
  /** An added cell has no `before`, and a removed one no `after`. */
  before?: Cell;
  after?: Cell;
  moved: boolean;
  /** Its source or its type differs. */
  edited: boolean;
  otherOutputs: boolean;
}

/** A rewritten cell is compared with the cells this near to its place. */
const reach = 20;

/** The cells of a later version, each with the key that it had in an earlier one. */
export function matchCells(old: readonly Cell[], next: readonly Cell[]): Cell[] {
  const matching = new Matching(old.length, next.length);
  const ids = (cells: readonly Cell[], prefix: string) => cells.map(({ id }, index) => id ?? `${prefix} ${index}`);
  const contents = (cells: readonly Cell[]) => cells.map(({ type, source }) => `${type}\n${source}`);
  matching.pairUnique(ids(old, "old"), ids(next, "new"));
  const keepsIds = old.some((_, index) => matching.newIndex(index) !== undefined);
  matching.pairEqual(contents(old), contents(next));
  for (const { oldStart, oldEnd, newStart, newEnd } of matching.gaps()) {
    // Where ids are kept, another id is another cell unless it is much the same.
    const isInPlace = !keepsIds && oldEnd - oldStart === newEnd - newStart;
    for (let from = oldStart, first = newStart; from < oldEnd; from++) {
      const found = isInPlace ? 0 : mostAlike(old[from] as Cell, next.slice(first, Math.min(newEnd, first + reach)));
      if (found < 0) continue;
      matching.pair(from, first + found);
      first += found + 1;
    }
  }
  return next.map((cell, index) => ({ ...cell, key: old[matching.oldIndex(index) ?? -1]?.key ?? freshKey() }));
}

/** The index of the candidate that shares most words with a cell, and at least half. -1 if none does. */
function mostAlike(cell: Cell, candidates: readonly Cell[]): number {
  const wordsOf = ({ source }: Cell) => new Set(source.slice(0, 4000).match(/[\p{L}\p{N}_]+/gu));
  const words = wordsOf(cell);
  const shares = candidates.map(wordsOf).map((other) => {
    return [...other].filter((word) => words.has(word)).length / Math.max(1, Math.min(words.size, other.size));
  });
  const best = Math.max(0.5, ...shares);
  return shares.indexOf(best);
}

export const sameContent = (a: Cell, b: Cell): boolean => a.type === b.type && a.source === b.source;

/** An output's own count and metadata are no part of it. */
const sameOutputs = (a: Cell, b: Cell) =>
  rawOutputs(a).length + rawOutputs(b).length === 0 || JSON.stringify(outputsOf(a)) === JSON.stringify(outputsOf(b));

/** Takes matched cells. It also counts those that differ only in their execution count, and in their metadata. */
export function compareCells(old: readonly Cell[], next: readonly Cell[]) {
  const [was, is, moved] = [byKey(old), byKey(next), movedKeys(old, next)];
  const differences: CellDifference[] = [];
  const minor = { counts: 0, metadata: 0 };
  const metadataOf = ({ stored: { json } }: Cell) => JSON.stringify([json.id, json.metadata, json.attachments]);
  for (const { key } of withRemoved(old, next)) {
    const [before, after] = [was.get(key), is.get(key)];
    const difference = { key, before, after, moved: moved.has(key), edited: false, otherOutputs: false };
    if (before && after && before.stored.member.value !== after.stored.member.value) {
      Object.assign(difference, { edited: !sameContent(before, after), otherOutputs: !sameOutputs(before, after) });
      if (countOf(before) !== countOf(after)) minor.counts++;
      if (metadataOf(before) !== metadataOf(after)) minor.metadata++;
    }
    if (!before || !after || difference.moved || difference.edited || difference.otherOutputs)
      differences.push(difference);
  }
  return { differences, minor };
}
