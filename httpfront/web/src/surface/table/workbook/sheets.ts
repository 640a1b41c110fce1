/** The sheets of a workbook as tables, and how ids name them. */

import { clip, idPrefix, parseAddress, rangeName } from "../address";
import { maxColumns, maxRows, type Sheet } from "../sheet";
import type { Worksheet } from "../worksheet";
import type { SheetData } from "./reader/read";

export interface BookSheet extends Sheet {
  readonly worksheet: Worksheet;
}

export function sheetOf({ lines, width, worksheet }: SheetData): BookSheet {
  return {
    separator: ",",
    quotes: true,
    bom: "",
    lineEnd: "\n",
    finalLineEnd: true,
    quoteAll: false,
    rows: lines.map((raw, key) => ({ key, raw, end: "\n" })),
    columns: Array.from({ length: width }, (_, key) => ({ key })),
    worksheet,
  };
}

/** -1 if there is none. As in Excel, letter case does not matter. */
export const indexOfSheet = (sheets: readonly Sheet[], name: string): number =>
  sheets.findIndex(({ worksheet }) => worksheet?.name.toLowerCase() === name.toLowerCase());

const allCells = rangeName({ top: 0, left: 0, bottom: maxRows, right: maxColumns });

/**
 * Reads `B2`, `Costs!B2` or `'Costs 2026'!B2`. A sheet's name by itself stands for all its cells. Gives the sheet's index and
 * the id as that sheet spells it, or nothing if there is no such sheet.
 */
export function locate(sheets: readonly Sheet[], id: string): { index: number; id: string } | undefined {
  const at = (index: number, cells: string) =>
    sheets[index] && { index, id: idPrefix(sheets[index]) + (cells || allCells) };
  const named = (name: string) =>
    indexOfSheet(sheets, /^'.+'$/s.test(name) ? name.slice(1, -1).replaceAll("''", "'") : name);
  const mark = id.lastIndexOf("!");
  if (mark >= 0) return at(named(id.slice(0, mark)), id.slice(mark + 1)) ?? at(named(id), "");
  // A name such as Q1 or Tax is also an address.
  const address = sheets[0] && parseAddress(id, sheets[0]);
  const isOnFirst = address && sheets[0] && clip(address, sheets[0]);
  return (isOnFirst ? undefined : at(named(id), "")) ?? at(0, id);
}
