/** What became of each row, column and cell between two versions of a table. */

import type { Keyed } from "../../kit/keyed";
import { cellName, columnName } from "../address";
import { decodeField, splitFields } from "../csv";
import type { Sheet } from "../sheet";

/** A row or a column, by its index in each version that has it. */
export interface Line extends Keyed {
  before?: number;
  after?: number;
}

/** A row that was added, removed or edited. */
export interface ChangedRow extends Line {
  /** The row's own id, or else those of its cells that differ. */
  differences: string[];
}

/** The id of the difference in the order of rows or columns. A cell's is its address, and a row's or column's has a sign. */
export const orderId = "order";

export const rowId = ({ before, after }: Line): string | undefined =>
  before === undefined ? `+${(after ?? 0) + 1}` : after === undefined ? `-${before + 1}` : undefined;

export const columnId = ({ before, after }: Line): string | undefined =>
  before === undefined ? `+${columnName(after ?? 0)}` : after === undefined ? `-${columnName(before)}` : undefined;

/** The rows or the columns of both versions, each removed one after the one that it followed. Keys are old indexes. */
function linesOf(before: readonly Keyed[], after: readonly Keyed[]): Line[] {
  const isKept = new Uint8Array(before.length);
  for (const { key } of after) if (key < before.length) isKept[key] = 1;
  const lines: Line[] = [];
  const addRemoved = (first: number) => {
    for (let key = first; isKept[key] === 0; key++) lines.push({ key, before: key, after: undefined });
  };
  addRemoved(0);
  after.forEach(({ key }, index) => {
    lines.push({ key, before: key < before.length ? key : undefined, after: index });
    addRemoved(key + 1);
  });
  return lines;
}

function isReordered(lines: Line[]): boolean {
  let last = -1;
  for (const { before, after } of lines) {
    if (before === undefined || after === undefined) continue;
    if (before < last) return true;
    last = before;
  }
  return false;
}

/** Takes a version as it was read, and a later one that has been matched with it. */
export function compareSheets(old: Sheet, next: Sheet) {
  const [allRows, columns] = [linesOf(old.rows, next.rows), linesOf(old.columns, next.columns)];
  const kept = columns.filter((column) => !columnId(column));
  const splitsAlike = old.separator === next.separator && columns.every(({ before, after }) => before === after);

  function editedCells(before: number, after: number): string[] {
    const [oldRaw = "", newRaw = ""] = [old.rows[before]?.raw, next.rows[after]?.raw];
    if (splitsAlike && oldRaw === newRaw) return [];
    const [was, is] = [splitFields(oldRaw, old), splitFields(newRaw, next)];
    const ids: string[] = [];
    for (const { before: from = 0, after: to = 0 } of kept) {
      if (was[from] !== is[to] && decodeField(was[from] ?? "", old) !== decodeField(is[to] ?? "", next))
        ids.push(cellName(after, to));
    }
    return ids;
  }

  const rows: ChangedRow[] = [];
  for (const row of allRows) {
    const { key, before, after } = row;
    const differences = before === undefined || after === undefined ? [rowId(row) ?? ""] : editedCells(before, after);
    if (differences.length > 0) rows.push({ key, before, after, differences });
  }
  return {
    sheets: { before: old, after: next },
    allRows,
    rows,
    columns,
    reordered: { rows: isReordered(allRows), columns: isReordered(columns) },
  };
}

export type TableDifferences = ReturnType<typeof compareSheets>;
