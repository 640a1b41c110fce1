/** What became of each row, column and cell between two versions of a table. */

import type { Keyed } from "../../kit/keyed";
import { cellName, columnName } from "../address";
import { rowValues, type Sheet } from "../sheet";
import { isEdited } from "./cell-edit";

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

/**
 * The rows or the columns of both versions, each removed one after the one that it followed. Keys are old indexes.
 * It leaves out those that both have and that are not wanted.
 */
function linesOf(
  before: readonly Keyed[],
  after: readonly Keyed[],
  isWanted: (before: number, after: number) => boolean = () => true,
): Line[] {
  const isKept = new Uint8Array(before.length);
  for (const { key } of after) if (key < before.length) isKept[key] = 1;
  const lines: Line[] = [];
  const addRemoved = (first: number) => {
    for (let key = first; isKept[key] === 0; key++) lines.push({ key, before: key, after: undefined });
  };
  addRemoved(0);
  after.forEach(({ key }, index) => {
    if (key >= before.length) lines.push({ key, before: undefined, after: index });
    else if (isWanted(key, index)) lines.push({ key, before: key, after: index });
    addRemoved(key + 1);
  });
  return lines;
}

function isReordered(before: readonly Keyed[], after: readonly Keyed[]): boolean {
  let last = -1;
  return after.some(({ key }) => {
    if (key >= before.length) return false;
    const isEarlier = key < last;
    last = key;
    return isEarlier;
  });
}

/** Takes a version as it was read, and a later one that has been matched with it. */
export function compareSheets(old: Sheet, next: Sheet) {
  const columns = linesOf(old.columns, next.columns);
  const kept = columns.filter((column) => !columnId(column));
  const splitsAlike = old.separator === next.separator && columns.every(({ before, after }) => before === after);
  // A workbook's rows hold only what is shown, which a changed formula or number may leave as it was.
  const isRawEnough = splitsAlike && !next.worksheet;
  const mayDiffer = (before: number, after: number) => !isRawEnough || old.rows[before]?.raw !== next.rows[after]?.raw;

  function editedCells(before: number, after: number): string[] {
    const [was, is] = [rowValues(old, before), rowValues(next, after)];
    const ids: string[] = [];
    for (const { before: from = 0, after: to = 0 } of kept) {
      const earlier = { sheet: old, row: before, column: from, value: was[from] ?? "" };
      if (isEdited(earlier, { sheet: next, row: after, column: to, value: is[to] ?? "" }))
        ids.push(cellName(after, to));
    }
    return ids;
  }

  const rows: ChangedRow[] = [];
  for (const row of linesOf(old.rows, next.rows, mayDiffer)) {
    const { key, before, after } = row;
    const differences = before === undefined || after === undefined ? [rowId(row) ?? ""] : editedCells(before, after);
    if (differences.length > 0) rows.push({ key, before, after, differences });
  }
  return {
    sheets: { before: old, after: next },
    rows,
    columns,
    reordered: { rows: isReordered(old.rows, next.rows), columns: isReordered(old.columns, next.columns) },
  };
}

export type TableDifferences = ReturnType<typeof compareSheets>;
