import { type Line, type Side, sideBySide } from "../../ui/diff/patch";
import type { Section } from "../contract";
import type { Comparisons } from "./comparisons";
import type { FileDiff } from "./file";

/** All files are one list of rows, so that only those on screen are drawn. */
export type Row = { file: FileDiff } & (
  | { type: "header" | "summary" | "comparing" | "deferred" }
  | { type: "section"; section: Section }
  | { type: "gap" | "hunk"; index: number }
  | { type: "line"; line: Line; undone?: boolean }
  | { type: "pair"; pair: Partial<Record<Side, Line>>; undone?: boolean }
);

/** A file is shown by its lines if its surface cannot compare it, or finds nothing to tell. */
export function rowsOf(file: FileDiff, split: boolean, comparisons: Comparisons): Row[] {
  const summary: Row = { type: "summary", file };
  if (!comparisons.isChosen(file.info)) return [summary, ...lineRows(file, split)];
  const compared = comparisons.of(file.info);
  if (!compared) return [summary, { type: "comparing", file }];
  const { comparison, sections = [] } = compared;
  if (sections.length === 0 && !comparison?.summary) return [summary, ...lineRows(file, split)];
  return [summary, ...sections.map((section): Row => ({ type: "section", file, section }))];
}

function lineRows(file: FileDiff, split: boolean): Row[] {
  if (file.info.deferred) return [{ type: "deferred", file }];
  const { status, undone, undoneHunks } = file.info;
  // A file that has only one side is not worth two columns.
  const paired = split && status !== "added" && status !== "deleted";
  const lines = (shown: Line[], undone?: boolean): Row[] =>
    paired
      ? sideBySide(shown).map((pair) => ({ type: "pair", file, pair, undone }))
      : shown.map((line) => ({ type: "line", file, line, undone }));

  return file.gaps.flatMap(({ top, bottom, hidden }, index): Row[] => {
    const hunk = file.hunks[index];
    return [
      ...lines(top),
      ...(hidden > 0 ? [{ type: "gap", file, index } as const] : []),
      ...lines(bottom),
      ...(hunk
        ? [{ type: "hunk", file, index } as const, ...lines(hunk.lines, undone || undoneHunks?.includes(index))]
        : []),
    ];
  });
}

/** The line that a row shows on a side, if any. */
export function lineOn(row: Row, side: Side): Line | undefined {
  if (row.type === "pair") return row.pair[side];
  return row.type === "line" && row.line[side] !== undefined ? row.line : undefined;
}
