/** Keeps selections and notes on their text when the file changes. */

import { type ChangeSpec, EditorSelection, type SelectionRange, type Text } from "@codemirror/state";
import { type Anchor, AnchorIndex } from "../kit/anchor";
import { cached } from "../kit/cached";
import { type Matching, matchEqual } from "../kit/follow";
import { linesOf } from "./lines";

/** The transaction that turns `old` into `next`. A range whose text has changed is dropped. */
export function rewrite(old: Text, next: Text, ranges: readonly SelectionRange[]) {
  const matching = matchEqual(old.toJSON(), next.toJSON());
  const kept = ranges.flatMap(
    (range) => followLines(old, next, matching, range) ?? followWords(old, next, matching, range) ?? [],
  );
  return {
    changes: changesOf(old, next, matching),
    selection: kept.length > 0 ? EditorSelection.create(kept) : undefined,
  };
}

function followLines(old: Text, next: Text, matching: Matching, range: SelectionRange): SelectionRange | undefined {
  const { first, last } = linesOf(range, old);
  const start = matching.newIndex(first - 1);
  if (start === undefined) return undefined;
  const shift = next.line(start + 1).from - old.line(first).from;
  const [from, to] = [old.line(first).from, Math.min(range.to, old.line(last).to)];
  if (next.sliceString(from + shift, to + shift) !== old.sliceString(from, to)) return undefined;
  if (range.to > to && next.lineAt(to + shift).to !== to + shift) return undefined;
  return EditorSelection.range(Math.min(next.length, range.anchor + shift), Math.min(next.length, range.head + shift));
}

/** Words stay selected when the rest of their line changes, if they occur once in the changed lines. */
function followWords(old: Text, next: Text, matching: Matching, range: SelectionRange): SelectionRange | undefined {
  const line = old.lineAt(range.from);
  const words = old.sliceString(range.from, range.to);
  const gap = matching.gaps().find(({ oldStart, oldEnd }) => line.number > oldStart && line.number <= oldEnd);
  if (!gap || range.to > line.to || words === line.text) return undefined;
  const onlyPlace = (text: Text, start: number, end: number) => {
    const { from } = text.line(start + 1);
    const changed = text.sliceString(from, text.line(end).to);
    const at = changed.indexOf(words);
    return at >= 0 && at === changed.lastIndexOf(words) ? from + at : undefined;
  };
  const from = onlyPlace(next, gap.newStart, gap.newEnd);
  if (from === undefined || onlyPlace(old, gap.oldStart, gap.oldEnd) === undefined) return undefined;
  return EditorSelection.range(from, from + words.length);
}

/** Leaves unchanged lines alone, so that the editor keeps its scroll position on them. */
function changesOf(old: Text, next: Text, matching: Matching): ChangeSpec[] {
  const changes: ChangeSpec[] = [];
  let [from, newFrom, lastKept] = [0, 0, -1];
  const replaceUpTo = (to: number, newTo: number) => {
    const insert = next.sliceString(newFrom, newTo);
    if (insert !== old.sliceString(from, to)) changes.push({ from, to, insert });
  };
  for (let index = 0; index < old.lines; index++) {
    const kept = matching.newIndex(index) ?? -1;
    if (kept <= lastKept) continue;
    const [was, is] = [old.line(index + 1), next.line(kept + 1)];
    replaceUpTo(was.from, is.from);
    [from, newFrom, lastKept] = [was.to, is.to, kept];
  }
  replaceUpTo(old.length, next.length);
  return changes;
}

/** `from` and `to` count from the start of the first line. */
export interface RangeAnchor {
  lines: Anchor;
  from: number;
  to: number;
}

export function anchorRange(range: SelectionRange, text: Text): RangeAnchor {
  const { first, last } = linesOf(range, text);
  const { from } = text.line(first);
  return { lines: indexOf(text).anchor(first - 1, last - first + 1), from: range.from - from, to: range.to - from };
}

export function findRange({ lines, from, to }: RangeAnchor, text: Text): SelectionRange | undefined {
  const index = indexOf(text).find(lines);
  if (index === undefined) return undefined;
  const start = text.line(index + 1).from;
  return EditorSelection.range(start + from, Math.min(text.length, start + to));
}

const indexOf = cached((text: Text) => new AnchorIndex(text.toJSON()));
