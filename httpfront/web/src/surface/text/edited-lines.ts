/** Finds what has become of lines that may have been rewritten, as those of a sent mention often are. */

import type { Text } from "@codemirror/state";
import { type Gap, matchEqual } from "../kit/follow";
import { findRange, type RangeAnchor } from "./follow";
import { idOf, linesOf, parseLines } from "./lines";

/** Bounds the pairs of lines that are compared in one gap. All of a larger one counts as the replacement. */
const maxCompared = 10_000;
const maxComparedChars = 1000;

/** The ids in `next` of some lines of `old`, or of what has replaced them. The anchor finds lines of an earlier version. */
export function followEditedLines(old: Text, next: Text, ids: string[], anchor?: RangeAnchor[]): string[] {
  const noted = anchor
    ? anchor.flatMap((part) => findRange(part, old) ?? []).map((range) => linesOf(range, old))
    : ids.flatMap((id) => parseLines(id, old) ?? []);
  const [before, after] = [old.toJSON(), next.toJSON()];
  const matching = matchEqual(before, after);
  const gaps = matching.gaps();
  return noted.flatMap(({ first, last }) => {
    const kept = indexes(first - 1, last).flatMap((index) => matching.newIndex(index) ?? []);
    const replacing = gaps.flatMap((gap) => replacementIn(gap, first - 1, last, before, after));
    const now = Int32Array.from([...kept, ...replacing]).sort();
    return now.length > 0 ? idOf({ first: (now[0] ?? 0) + 1, last: (now.at(-1) ?? 0) + 1 }) : [];
  });
}

/**
 * The indexes of what has replaced the lines from `start` up to `end` in a gap. An edit that deletes lines may rewrite
 * their neighbours too, so a new line does not count if it has more in common with one of those.
 */
function replacementIn(gap: Gap, start: number, end: number, before: string[], after: string[]): number[] {
  const { oldStart, oldEnd, newStart, newEnd } = gap;
  const [from, to] = [Math.max(start, oldStart), Math.min(end, oldEnd)];
  if (from >= to) return [];
  const [removed, added] = [oldEnd - oldStart, newEnd - newStart];
  if (removed === added) return indexes(from - oldStart + newStart, to - oldStart + newStart);
  if (removed * added > maxCompared) return [newStart, newEnd - 1];
  const noted = before.slice(from, to).map(wordsOf);
  const neighbours = [...before.slice(oldStart, from), ...before.slice(to, oldEnd)].map(wordsOf);
  return indexes(newStart, newEnd).filter((index) => {
    const words = wordsOf(after[index] ?? "");
    return mostShared(words, noted) >= mostShared(words, neighbours);
  });
}

const indexes = (start: number, end: number) => Array.from({ length: end - start }, (_, at) => start + at);

const wordsOf = (line: string) => new Set(line.slice(0, maxComparedChars).match(/[\p{L}\p{N}]+/gu));

/** Counts characters, so that a name outweighs the number of a list's item. */
const mostShared = (words: Set<string>, lines: Set<string>[]) =>
  Math.max(0, ...lines.map((line) => [...words].filter((word) => line.has(word)).join("").length));
