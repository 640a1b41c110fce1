import type { Range } from "./range";
import { maxColumns, maxRows, type Sheet } from "./sheet";

export interface Address extends Range {
  /** Written as `5:7` or `C:E`. */
  whole?: "rows" | "columns";
}

export function columnName(index: number): string {
  return (index >= 26 ? columnName(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
}

export function cellName(row: number, column: number): string {
  return `${columnName(column)}${row + 1}`;
}

export function rangeName({ top, left, bottom, right }: Range): string {
  const [first, last] = [cellName(top, left), cellName(bottom - 1, right - 1)];
  return first === last ? first : `${first}:${last}`;
}

/** What the model calls a range. On a workbook's later sheets, that starts with the sheet's name. */
export const rangeId = (sheet: Sheet, range: Range): string => idPrefix(sheet) + rangeName(range);

export const idPrefix = ({ worksheet }: Sheet): string => (worksheet?.index ? `${worksheet.name}!` : "");

export function area({ top, left, bottom, right }: Range): number {
  return (bottom - top) * (right - left);
}

/** The numbers from `start` up to, but without, `end`. */
export function span(start: number, end: number): number[] {
  return Array.from({ length: Math.max(0, end - start) }, (_, offset) => start + offset);
}

/** Reads `B2`, `B2:C3`, `5`, `5:7`, `C` or `C:E`. In a workbook, a sheet's name before it is not looked at. */
export function parseAddress(id: unknown, sheet: Sheet): Address | undefined {
  const address = sheet.worksheet ? String(id).replace(/^.*!/s, "") : String(id);
  const ends = address.split(":").map(parseEnd);
  const [a, b] = [ends[0], ends.at(-1)];
  if (!a || !b || ends.length > 2 || !a.row !== !b.row || !a.column !== !b.column) return undefined;
  const rows = { top: Math.min(a.row, b.row) - 1, bottom: Math.max(a.row, b.row) };
  const columns = { left: Math.min(a.column, b.column) - 1, right: Math.max(a.column, b.column) };
  if (rows.bottom > maxRows || columns.right > maxColumns) return undefined;
  if (!a.column) return { ...rows, left: 0, right: Math.max(1, sheet.columns.length), whole: "rows" };
  if (!a.row) return { ...columns, top: 0, bottom: Math.max(1, sheet.rows.length), whole: "columns" };
  return { ...rows, ...columns };
}

/** Counted from 1; 0 for a part that is left out. */
function parseEnd(text: string): { row: number; column: number } | undefined {
  const [match, letters = "", digits = "0"] = /^\$?([A-Z]{1,3})?\$?([1-9]\d*)?$/.exec(text.trim().toUpperCase()) ?? [];
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return match && (column || digits !== "0") ? { row: Number(digits), column } : undefined;
}

export function requireAddress(id: unknown, sheet: Sheet): Address {
  const address = parseAddress(id, sheet);
  if (address) return address;
  throw new Error(
    `${JSON.stringify(id)} is not an address within A1:XFD${maxRows}; write "B2", "B2:C3", "5:7" or "C:E"`,
  );
}

/** The part of a range that the sheet has, if any. */
export function clip(range: Range, sheet: Sheet): Range | undefined {
  const [bottom, right] = [Math.min(range.bottom, sheet.rows.length), Math.min(range.right, sheet.columns.length)];
  return bottom > range.top && right > range.left ? { top: range.top, left: range.left, bottom, right } : undefined;
}
