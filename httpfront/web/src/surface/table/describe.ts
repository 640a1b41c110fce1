/** A table as the model reads it. */

import type { ElementRow } from "../contract";
import { budgets, bytesOf, excerpt, preview } from "../kit/excerpt";
import { area, columnName, rangeId, rangeName, span } from "./address";
import { detailsOf, formulasIn, shownValue } from "./cell-details";
import { profileColumns, profileMs } from "./profile";
import type { Range } from "./range";
import { headers, rowValues, type Sheet } from "./sheet";
import type { StaleEditGuard } from "./stale-edits";

/** How much is shown of a range that is over its share of the budget. */
const sample = { rows: 5, columns: 30, characters: 200 };

/** The chip's rows. They cost nothing to make, however much is selected. A scattered selection has one `id`. */
export function outline(sheet: Sheet, ranges: Range[], id: string | undefined): ElementRow[] {
  return (id ? ranges.slice(0, 1) : ranges).map((range) => ({
    id: id ?? rangeId(sheet, range),
    type: area(range) === 1 && !id ? "cell" : "range",
    text: preview(rowValues(sheet, range.top).slice(range.left, range.right).join(", ")),
  }));
}

export function describeSelection(
  sheet: Sheet,
  ranges: Range[],
  guard: StaleEditGuard,
  scattered?: string,
): ElementRow[] {
  guard.recordEdges(sheet);
  if (scattered) return [describeScattered(scattered, sheet, ranges, guard)];
  const deadline = performance.now() + profileMs;
  return ranges.map((range) => {
    const { top, left, bottom, right } = range;
    const id = rangeId(sheet, range);
    const names = headers(sheet).slice(left, right);
    const share = budgets.selection / ranges.length - bytesOf(shortened(names));
    if (rowsWithin(sheet, range, share) < bottom - top) {
      guard.recordPlace(sheet, "rows", bottom - 1);
      const corner = { top, left, bottom: Math.min(bottom, top + sample.rows), right: sampleEdge(range) };
      const profile = within(share / 2, profileColumns(sheet, [range], deadline));
      const part = { ...corner, bottom: top + Math.max(1, rowsWithin(sheet, corner, share - bytesOf(profile))) };
      return {
        id,
        type: "range",
        rows: bottom - top,
        columns: right - left,
        ...(names.length > 0 && { headers: shortened(names.slice(0, sample.columns)) }),
        note: `only ${rangeName(part)} is shown; surface_read with ids ["${id}"] gives all of it`,
        sample: guard.record(sheet, part).map(shortened),
        ...detailsOf(sheet, part),
        ...(profile.length > 0 && { profile }),
      };
    }
    const values = guard.record(sheet, range);
    const { formulas, ...details } = detailsOf(sheet, range);
    if (area(range) > 1) {
      const headed = names.length > 0 && { headers: shortened(names) };
      return { id, type: "range", ...headed, values, ...(formulas && { formulas }), ...details };
    }
    const [header, value, formula] = [shortened(names)[0], shownValue(sheet, top, left), formulas?.[rangeName(range)]];
    return { id, type: "cell", header, value, ...(formula && { formula }), ...details };
  });
}

function describeScattered(id: string, sheet: Sheet, ranges: Range[], guard: StaleEditGuard): ElementRow {
  const names = headers(sheet);
  const firsts = ranges
    .slice(0, sample.rows)
    .map((range) => ({ ...range, bottom: range.top + 1, right: sampleEdge(range) }));
  const formulas = firsts.flatMap((range) => Object.entries(formulasIn(sheet, range) ?? {}));
  const columns = new Set(firsts.flatMap(({ left, right }) => span(left, right)));
  return {
    id,
    type: "range",
    cells: ranges.reduce((sum, range) => sum + area(range), 0),
    headers: Object.fromEntries([...columns].map((column) => [columnName(column), shortened(names)[column]])),
    note: `these cells are scattered over the file; surface_read with ids ["${id}"] gives all their addresses and values`,
    sample: Object.fromEntries(firsts.map((range) => [rangeName(range), shortened(guard.record(sheet, range).flat())])),
    ...(formulas.length > 0 && { formulas: Object.fromEntries(within(budgets.selection / 4, formulas)) }),
    profile: within(budgets.selection / 2, profileColumns(sheet, ranges, performance.now() + profileMs)),
  };
}

/** The first items that fit in `bytes`. */
function within<T>(bytes: number, items: T[]): T[] {
  return items.filter((_, at) => bytesOf(items.slice(0, at + 1)) <= bytes);
}

function sampleEdge({ left, right }: Range): number {
  return Math.min(right, left + sample.columns);
}

function shortened(values: readonly string[]): string[] {
  return values.map((value) => excerpt(value, sample.characters));
}

/** How many of the range's rows fit in `bytes`. */
function rowsWithin(sheet: Sheet, range: Range, bytes: number): number {
  let row = range.top;
  for (let used = 0; row < range.bottom; row++) {
    used += rowBytes(sheet, row, range);
    if (used > bytes) break;
  }
  return row - range.top;
}

function rowBytes(sheet: Sheet, row: number, { left, right }: Range): number {
  const values = rowValues(sheet, row);
  const formulas = formulasIn(sheet, { top: row, bottom: row + 1, left, right });
  return bytesOf(span(left, right).map((column) => values[column] ?? "")) + 1 + (formulas ? bytesOf(formulas) : 0);
}
