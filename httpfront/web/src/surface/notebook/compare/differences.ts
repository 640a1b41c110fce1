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

/** A rewritten cell is compared with the cells this far from its place, the nearest first. */
const offsets = Array.from({ length: 20 }, (_, distance) => [distance, -distance - 1]).flat();

/** The cells of a later version, each with the key that it had in an earlier one. */
export function matchCells(old: readonly Cell[], next: readonly Cell[]): Cell[] {
  const matching = new Matching(old.length, next.length);
  const ids = (cells: readonly Cell[], prefix: string) => cells.map(({ id }, index) => id ?? `${prefix} ${index}`);
  const contents = (cells: readonly Cell[]) => cells.map(({ type, source }) => `${type}\n${source}`);
  matching.pairUnique(ids(old, "old"), ids(next, "new"));
  const keepsIds = old.some((_, index) => matching.newIndex(index) !== undefined);
  matching.pairEqual(contents(old), contents(next));
  // Where ids are kept, another id is another cell unless it is much the same.
  for (const { oldStart, oldEnd, newStart, newEnd } of keepsIds ? [] : matching.gaps()) {
    if (oldEnd - oldStart !== newEnd - newStart) continue;
    for (let from = oldStart; from < oldEnd; from++) matching.pair(from, newStart + from - oldStart);
  }
  pairAlike(matching, old, next);
  return next.map((cell, index) => ({ ...cell, key: old[matching.oldIndex(index) ?? -1]?.key ?? freshKey() }));
}

/** Pairs each cell that is left with the nearby one that shares most words with it, and at least half. */
function pairAlike(matching: Matching, old: readonly Cell[], next: readonly Cell[]): void {
  const wordsOf = ({ source }: Cell) => new Set(source.slice(0, 4000).match(/[\p{L}\p{N}_]+/gu));
  const unpaired = next.map((cell, to) => (matching.oldIndex(to) === undefined ? wordsOf(cell) : undefined));
  let place = 0;
  old.forEach((cell, from) => {
    if (matching.newIndex(from) === undefined) {
      const words = [...wordsOf(cell)];
      const shares = offsets.map((offset) => {
        const other = unpaired[place + offset];
        return other ? words.filter((word) => other.has(word)).length / (Math.min(words.length, other.size) || 1) : 0;
      });
      const offset = offsets[shares.indexOf(Math.max(0.5, ...shares))];
      if (offset === undefined) return;
      matching.pair(from, place + offset);
      unpaired[place + offset] = undefined;
    }
    place = (matching.newIndex(from) ?? 0) + 1;
  });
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
