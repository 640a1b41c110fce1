import { useEffect, useState } from "react";
import { area, clip, span } from "./address";
import { type ColumnType, spread, typeOf, typeSample } from "./column-type";
import { parseNumber } from "./numbers";
import type { Range } from "./range";
import { headerRow, rowValues, type Sheet } from "./sheet";
import type { Table } from "./table";
import { storedNumber } from "./worksheet";

export interface Totals {
  /** Cells that are not empty. */
  count: number;
  /** Those of them that are numbers. */
  numbers: number;
  sum: number;
}

/** Selections change at each step of a drag, and are added up once they rest. */
const restMs = 50;
const cellsPerStep = 20_000;

/** Yields between steps, so that a caller can keep the page responsive. The header counts only if it is all there is. */
export function* addUp(sheet: Sheet, ranges: Range[]): Generator<undefined, Totals> {
  const totals = { count: 0, numbers: 0, sum: 0 };
  const firstData = headerRow(sheet) + 1;
  const sample = spread(span(firstData, sheet.rows.length), typeSample).map((row) => rowValues(sheet, row));
  const types = new Map<number, ColumnType>();
  // Ranges may overlap, and a cell counts once.
  const seen = ranges.length > 1 ? new Set<number>() : undefined;
  let work = 0;
  for (const { top, left, bottom, right } of ranges.flatMap((range) => clip(range, sheet) ?? [])) {
    for (let row = bottom > firstData ? Math.max(top, firstData) : top; row < bottom; row++) {
      const values = rowValues(sheet, row, right);
      for (let column = left; column < right; column++) {
        const [text, cell] = [values[column]?.trim(), row * sheet.columns.length + column];
        if (!text || seen?.has(cell)) continue;
        seen?.add(cell);
        let type = types.get(column);
        if (!type) {
          type = typeOf(
            sample.map((line) => line[column]?.trim() ?? ""),
            sheet.separator,
          );
          types.set(column, type);
          yield;
        }
        const number = storedNumber(sheet.worksheet, row, column) ?? parseNumber(text, type.mark);
        totals.count++;
        if (!Number.isNaN(number)) [totals.numbers, totals.sum] = [totals.numbers + 1, totals.sum + number];
      }
      work += right;
      if (work >= cellsPerStep) {
        work = 0;
        yield;
      }
    }
  }
  return totals;
}

/** Undefined for a single cell, and while the selection is being added up. */
export function useTotals(table: Table): Totals | undefined {
  const { sheet, selection } = table.get();
  const [known, setKnown] = useState<{ sheet: Sheet; selection: unknown; totals: Totals }>();
  useEffect(() => {
    let adding: ReturnType<typeof addUp> | undefined;
    let timer = setTimeout(function step() {
      if (!adding && table.ranges.reduce((sum, range) => sum + area(range), 0) < 2) return;
      adding ??= addUp(sheet, table.ranges);
      const next = adding.next();
      if (next.done) setKnown({ sheet, selection, totals: next.value });
      else timer = setTimeout(step);
    }, restMs);
    return () => clearTimeout(timer);
  }, [table, sheet, selection]);
  return known?.sheet === sheet && known.selection === selection ? known.totals : undefined;
}
