/** A table as the agent pages through it. */

import type { DocumentPage, ElementRow, ReadRequest } from "../contract";
import { budgets, bytesOf, excerpt, preview } from "../kit/excerpt";
import { clip, columnName, rangeId, span } from "./address";
import { detailsOf, formulasIn } from "./cell-details";
import { encodeField } from "./csv";
import type { Range } from "./range";
import { headerRow, headers, headerTop, rowValues, type Sheet } from "./sheet";
import type { StaleEditGuard } from "./stale-edits";

/** Up to this many rows are an element each. More are lines of text, which cost little more than the file's. */
const maxSingleRows = 20;
/** What an element costs besides its lines, at most. */
const elementBytes = 60;

/** The rows of the table, or of the ranges that `ids` name. */
export function readPage(
  sheet: Sheet,
  request: ReadRequest,
  guard: StaleEditGuard,
  rangesOf: (id: string) => Range[],
): DocumentPage {
  const whole = { top: 0, left: 0, bottom: sheet.rows.length, right: sheet.columns.length };
  const asked = request.ids?.flatMap(rangesOf) ?? [whole];
  const wanted: Range[] = [];
  let total = 0;
  for (const { top, left, bottom, right } of asked.flatMap((range) => clip(range, sheet) ?? [])) {
    const first = top + Math.max(0, request.offset - total);
    const end = Math.min(bottom, first + request.limit - wanted.length);
    for (const row of span(first, end)) wanted.push({ top: row, bottom: row + 1, left, right });
    total += bottom - top;
  }
  const asText = wanted.length > maxSingleRows;
  const lines = fitting(wanted, (line, previous) => {
    const all = rowValues(sheet, line.top);
    const values = span(line.left, line.right).map((column) => all[column] ?? "");
    if (!asText) return bytesOf({ values, ...detailsOf(sheet, line) }) + elementBytes;
    const formulas = formulasIn(sheet, line);
    return (
      bytesOf(lineOf(sheet, line, values)) +
      (formulas ? bytesOf(formulas) : 0) +
      (previous && sameColumns(previous, line) ? 0 : elementBytes)
    );
  });
  guard.recordEdges(sheet);
  const read = (line: Range) => guard.record(sheet, line).flat();
  const elements = asText
    ? blocksOf(sheet, lines, (line) => lineOf(sheet, line, read(line)))
    : lines.map((line) => ({ id: rangeId(sheet, line), type: "row", values: read(line), ...detailsOf(sheet, line) }));

  const remarks = [`${sheet.rows.length} rows, ${sheet.columns.length} columns`, describeHeader(sheet)];
  if (asText)
    remarks.push(
      `each line of csv is a row's number, "|", and its cells separated by ${JSON.stringify(sheet.separator)}`,
    );
  if (request.picture) remarks.push("a table has no picture");
  return { elements, total, notes: remarks, next: request.offset + lines.length };
}

/** The first lines that fit in a page, and at least one. */
function fitting(lines: Range[], cost: (line: Range, previous?: Range) => number): Range[] {
  let room = budgets.page;
  const over = lines.findIndex((line, at) => {
    room -= cost(line, lines[at - 1]);
    return room <= 0;
  });
  return over < 0 ? lines : lines.slice(0, Math.max(1, over));
}

const sameColumns = (a: Range, b: Range) => a.left === b.left && a.right === b.right;

function lineOf({ separator }: Sheet, { top }: Range, values: string[]): string {
  return `${top + 1}|${values.map((value) => encodeField(value, { separator, quotes: true })).join(separator)}`;
}

/** One element for each run of lines with the same columns. */
function blocksOf(sheet: Sheet, lines: Range[], textOf: (line: Range) => string): ElementRow[] {
  const starts = lines.flatMap((line, at) => (at > 0 && sameColumns(lines[at - 1] as Range, line) ? [] : at));
  return starts.map((start, at) => {
    const block = lines.slice(start, starts[at + 1]);
    const rows = block.map(({ top }) => top);
    const id = rangeId(sheet, { ...(block[0] as Range), top: Math.min(...rows), bottom: Math.max(...rows) + 1 });
    return { id, type: "rows", csv: block.map(textOf).join("\n"), ...detailsOf(sheet, ...block) };
  });
}

export function describeHeader(sheet: Sheet): string {
  const names = headers(sheet).map((name, column) => `${columnName(column)}=${JSON.stringify(preview(name))}`);
  const [first, last] = [headerTop(sheet) + 1, headerRow(sheet) + 1];
  const rows = first === last ? `row ${last}` : `rows ${first} to ${last}`;
  return names.length > 0 ? excerpt(`header in ${rows}: ${names.join(" ")}`, 2000) : "no header";
}
