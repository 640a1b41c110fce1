/** A table as the model reads it. */

import { budgets, bytesOf, excerpt, preview } from "../../editing/excerpt";
import type { DocumentPage, ElementRow, ReadRequest } from "../../surface/contract";
import { area, clip, columnName, type Range, rangeName, requireAddress, span } from "./address";
import { headerRow, headers, rowValues, type Sheet } from "./sheet";
import type { Sight } from "./sight";

const maxRanges = 50;

/** How much is shown of a range that is over its share of the budget. */
const sample = { rows: 5, columns: 30, characters: 200 };

/** The one id of a selection that a sort or filter has scattered over too many ranges to list. */
export function scatteredId(ranges: Range[]): string | undefined {
  return ranges[0] && ranges.length > maxRanges ? `${ranges.length} ranges from ${rangeName(ranges[0])}` : undefined;
}

/** The chip's rows. They cost nothing to make, however much is selected. */
export function outline(sheet: Sheet, ranges: Range[]): ElementRow[] {
  const id = scatteredId(ranges);
  return (id ? ranges.slice(0, 1) : ranges).map((range) => ({
    id: id ?? rangeName(range),
    type: area(range) === 1 && !id ? "cell" : "range",
    text: preview(rowValues(sheet, range.top).slice(range.left, range.right).join(", ")),
  }));
}

export function describeSelection(sheet: Sheet, ranges: Range[], sight: Sight): ElementRow[] {
  sight.showEdges(sheet);
  const scattered = scatteredId(ranges);
  if (scattered) return [describeScattered(scattered, sheet, ranges, sight)];
  return ranges.map((range) => {
    const { top, left, bottom, right } = range;
    const id = rangeName(range);
    const names = headers(sheet).slice(left, right);
    const share = budgets.selection / ranges.length - bytesOf(shortened(names));
    if (rowsWithin(sheet, range, share) < bottom - top) {
      sight.showPlace(sheet, "rows", bottom - 1);
      const corner = { top, left, bottom: Math.min(bottom, top + sample.rows), right: sampleEdge(range) };
      const part = { ...corner, bottom: top + Math.max(1, rowsWithin(sheet, corner, share)) };
      return {
        id,
        type: "range",
        rows: bottom - top,
        columns: right - left,
        ...(names.length > 0 && { headers: shortened(names.slice(0, sample.columns)) }),
        note: `only ${rangeName(part)} is shown; surface_read with ids ["${id}"] gives all of it`,
        sample: sight.show(sheet, part).map(shortened),
      };
    }
    const values = sight.show(sheet, range);
    if (area(range) === 1) return { id, type: "cell", header: shortened(names)[0], value: values[0]?.[0] };
    return { id, type: "range", ...(names.length > 0 && { headers: shortened(names) }), values };
  });
}

function describeScattered(id: string, sheet: Sheet, ranges: Range[], sight: Sight): ElementRow {
  const names = headers(sheet);
  const firsts = ranges
    .slice(0, sample.rows)
    .map((range) => ({ ...range, bottom: range.top + 1, right: sampleEdge(range) }));
  const columns = new Set(firsts.flatMap(({ left, right }) => span(left, right)));
  return {
    id,
    type: "range",
    cells: ranges.reduce((sum, range) => sum + area(range), 0),
    headers: Object.fromEntries([...columns].map((column) => [columnName(column), shortened(names)[column]])),
    note: `these cells are scattered over the file; surface_read with ids ["${id}"] gives all their addresses and values`,
    sample: Object.fromEntries(firsts.map((range) => [rangeName(range), shortened(sight.show(sheet, range).flat())])),
  };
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
  return bytesOf(span(left, right).map((column) => values[column] ?? "")) + 1;
}

/** One element for each row of the table, or of the ranges that `ids` name. */
export function readPage(
  sheet: Sheet,
  request: ReadRequest,
  sight: Sight,
  scattered: (id: string) => Range[] | undefined,
): DocumentPage {
  const whole = { top: 0, left: 0, bottom: sheet.rows.length, right: sheet.columns.length };
  const asked = request.ids?.flatMap((id) => scattered(id) ?? requireAddress(id, sheet)) ?? [whole];
  const elements: ElementRow[] = [];
  let [total, room] = [0, budgets.page];
  sight.showEdges(sheet);
  for (const range of asked.flatMap((range) => clip(range, sheet) ?? [])) {
    const { top, left, bottom, right } = range;
    const first = top + Math.max(0, request.offset - total);
    for (let row = first; row < bottom && elements.length < request.limit && room > 0; row++) {
      const line = { top: row, bottom: row + 1, left, right };
      const element = { id: rangeName(line), type: "row" };
      room -= bytesOf({ ...element, values: 0 }) + rowBytes(sheet, row, range);
      if (room > 0 || elements.length === 0) elements.push({ ...element, values: sight.show(sheet, line).flat() });
    }
    total += bottom - top;
  }
  const notes = [`${sheet.rows.length} rows, ${sheet.columns.length} columns`];
  const names = headers(sheet).map((name, column) => `${columnName(column)}=${JSON.stringify(preview(name))}`);
  if (names.length > 0) notes.push(excerpt(`header in row ${headerRow(sheet) + 1}: ${names.join(" ")}`, 2000));
  if (request.picture) notes.push("a table has no picture");
  return { elements, total, notes };
}
