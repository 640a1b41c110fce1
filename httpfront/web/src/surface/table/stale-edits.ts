import type { ReadValues } from "../contract";
import { excerpt } from "../kit/excerpt";
import { sameKeys } from "../kit/keyed";
import { conflict } from "../kit/operations";
import { type Entry, moveReadValues, wasRead } from "../kit/read-values";
import { cellName, columnName, span } from "./address";
import type { Range } from "./range";
import { columnLabels, rowValues, type Sheet } from "./sheet";

export type Axis = "rows" | "columns";

const maxReported = 20;

/**
 * Refuses the agent's edits to cells that the user has changed since it read them. Values are recorded by address.
 * Rows and columns are recorded too, since another row that moves to B5 may have the same value there.
 */
export class StaleEditGuard {
  /** Recorded with each key, since a key is valid only in this tab and until the file is reopened. */
  private readonly opening = Math.random().toString(36).slice(2);

  constructor(private readonly readValues: ReadValues) {}

  /** The agent learns where the table ends, and may append there. */
  recordEdges(sheet: Sheet): void {
    this.recordPlace(sheet, "rows", sheet.rows.length);
    this.recordPlace(sheet, "columns", sheet.columns.length);
  }

  recordPlace(sheet: Sheet, axis: Axis, index: number): void {
    for (const entry of this.place(sheet, axis, index)) this.readValues.remember(...entry);
  }

  /** Returns the values in a range, and records that the agent has read them. */
  record(sheet: Sheet, { top, left, bottom, right }: Range): string[][] {
    const columns = span(left, right);
    return this.recordCells(
      sheet,
      span(top, bottom).map((row) => ({ row, columns })),
    );
  }

  recordCells(sheet: Sheet, cells: { row: number; columns: number[] }[]): string[][] {
    for (const column of new Set(cells.flatMap(({ columns }) => columns))) this.recordPlace(sheet, "columns", column);
    return cells.map(({ row, columns }) => {
      const values = rowValues(sheet, row);
      this.recordPlace(sheet, "rows", row);
      for (const column of columns) this.readValues.remember(...cell(values, row, column));
      return columns.map((column) => values[column] ?? "");
    });
  }

  /**
   * Refuses cells that are not what the agent saw at their addresses. The refusal gives their values, so those then
   * count as seen. Along `axes`, a row or column that has moved is refused too.
   */
  check(sheet: Sheet, rows: number[], columns: number[], axes: Axis[]): void {
    const readRows = rows.filter((row) => wasRead(this.readValues, placeName("rows", row)));
    for (const axis of axes) {
      const moved = (axis === "rows" ? readRows : columns).find((index) => this.isDisplaced(sheet, axis, index));
      if (moved === undefined) continue;
      const [row = 0, column = 0] = axis === "rows" ? [moved, columns[0]] : [rows[0], moved];
      throw conflict(
        `the user has inserted, deleted or replaced ${axis}, so ${placeName(axis, moved)} is not the one that you saw: ${this.report(sheet, row, column)}. Call surface_read for the current addresses`,
      );
    }
    const stale = [];
    for (const row of readRows) {
      const values = rowValues(sheet, row);
      for (const column of columns) {
        if (stale.length === maxReported || !this.readValues.isStale(...cell(values, row, column))) continue;
        stale.push(this.report(sheet, row, column));
      }
    }
    if (stale.length > 0) {
      throw conflict(
        `the user has edited this since you saw it: ${stale.join(", ")}. Retry only if your edit still fits`,
      );
    }
  }

  /** Updates the records after the agent's own call has changed `before` into `after`. */
  follow(before: Sheet, after: Sheet): void {
    const [rows, columns] = [destinations(before.rows, after.rows), destinations(before.columns, after.columns)];
    const sameColumns = sameKeys(before.columns, after.columns);
    const placeMoves = (axis: Axis, index: number, to?: number) => {
      const targets = to === undefined ? [] : this.place(after, axis, to);
      return this.place(before, axis, index).map((from, part) => ({ from, to: targets[part] }));
    };
    const rowMoves = rows.flatMap((toRow, row) => {
      const untouched = toRow === row && before.rows[row] === after.rows[row] && sameColumns;
      if (untouched || !wasRead(this.readValues, placeName("rows", row))) return [];
      const [old, values] = [rowValues(before, row), rowValues(after, toRow ?? -1)];
      const cellMoves = columns.map((toColumn, column) => ({
        from: cell(old, row, column),
        to: toRow === undefined || toColumn === undefined ? undefined : cell(values, toRow, toColumn),
      }));
      return [...placeMoves("rows", row, toRow), ...cellMoves];
    });
    moveReadValues(this.readValues, [
      ...rowMoves,
      ...columns.flatMap((to, column) => placeMoves("columns", column, to)),
    ]);
  }

  /** A place holds the same row or column if that has the same key, as after an edit, or the same content. */
  private isDisplaced(sheet: Sheet, axis: Axis, index: number): boolean {
    return this.place(sheet, axis, index).every((entry) => this.readValues.isStale(...entry));
  }

  private place(sheet: Sheet, axis: Axis, index: number): Entry[] {
    const name = placeName(axis, index);
    const content = axis === "rows" ? sheet.rows[index]?.raw : columnLabels(sheet)[index];
    return [
      [name, content ?? ""],
      [`${name} key`, `${this.opening} ${sheet[axis][index]?.key}`],
    ];
  }

  private report(sheet: Sheet, top: number, left: number): string {
    const [value = ""] = this.record(sheet, { top, left, bottom: top + 1, right: left + 1 }).flat();
    return `${cellName(top, left)} is now ${JSON.stringify(excerpt(value, 300))}`;
  }
}

export function placeName(axis: Axis, index: number): string {
  return axis === "rows" ? `row ${index + 1}` : `column ${columnName(index)}`;
}

function cell(values: string[], row: number, column: number): Entry {
  return [cellName(row, column), values[column] ?? ""];
}

/** For each index of `from`, and for the place just past its end, the index in `to`. */
function destinations(from: Sheet[Axis], to: Sheet[Axis]): (number | undefined)[] {
  const indexes = new Map(to.map(({ key }, index) => [key, index]));
  return [...from.map(({ key }) => indexes.get(key)), to.length];
}
