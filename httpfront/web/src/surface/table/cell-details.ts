/** A workbook's formulas, merged cells and hidden rows, as the user and the model are shown them. */

import { cached } from "../kit/cached";
import { excerpt } from "../kit/excerpt";
import { cellName, rangeName, span } from "./address";
import { overlaps, type Range } from "./range";
import { rowValues, type Sheet } from "./sheet";
import { storedNumber, type Worksheet } from "./worksheet";

/** The model is told of this many merged ranges for one element, and this much of each one's value. */
const mergeLimits = { ranges: 30, characters: 60 };

const mergesByRow = cached(({ merges }: Worksheet) => {
  const rows: Range[][] = [];
  for (const merge of merges) {
    for (const row of span(merge.top, merge.bottom)) {
      rows[row] ??= [];
      rows[row].push(merge);
    }
  }
  return rows;
});

/** The merged range that has a cell. */
export const mergeAt = ({ worksheet }: Sheet, row: number, column: number): Range | undefined =>
  worksheet && mergesByRow(worksheet)[row]?.find(({ left, right }) => column >= left && column < right);

/** A merged range shows the value of its first cell. */
export function shownValue(sheet: Sheet, row: number, column: number): string {
  const { top = row, left = column } = mergeAt(sheet, row, column) ?? {};
  return rowValues(sheet, top, left + 1)[left] ?? "";
}

export const formulaAt = ({ worksheet }: Sheet, row: number, column: number): string | undefined =>
  worksheet?.formulas.get(row)?.get(column);

/** What is behind a shown value: its formula, or else its number with the 15 digits that Excel keeps. */
export function sourceAt(sheet: Sheet, row: number, column: number): string | undefined {
  const number = storedNumber(sheet.worksheet, row, column);
  return formulaAt(sheet, row, column) ?? (number === undefined ? undefined : `${Number(number.toPrecision(15))}`);
}

/** By address. Undefined if the ranges have none. */
export function formulasIn({ worksheet }: Sheet, ...ranges: Range[]): Record<string, string> | undefined {
  if (!worksheet?.formulas.size) return undefined;
  const entries = ranges.flatMap(({ top, left, bottom, right }) =>
    span(top, bottom).flatMap((row) =>
      [...(worksheet.formulas.get(row) ?? [])]
        .filter(([column]) => column >= left && column < right)
        .map(([column, formula]) => [cellName(row, column), formula]),
    ),
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

interface Details {
  formulas?: Record<string, string>;
  /** The value of each merged range, by its address. */
  merged?: Record<string, string>;
  /** Counted from 1. */
  hiddenRows?: number[];
}

/** The fields that an element of some ranges has besides its values. Delimited text has none. */
export function detailsOf(sheet: Sheet, ...ranges: Range[]): Details {
  const { worksheet } = sheet;
  if (!worksheet) return {};
  const formulas = formulasIn(sheet, ...ranges);
  const merged = worksheet.merges
    .filter((merge) => ranges.some((range) => overlaps(merge, range)))
    .slice(0, mergeLimits.ranges)
    .map((merge) => [rangeName(merge), excerpt(shownValue(sheet, merge.top, merge.left), mergeLimits.characters)]);
  const hiddenRows = ranges.flatMap(({ top, bottom }) =>
    span(top, bottom).filter((row) => worksheet.hiddenRows.has(row)),
  );
  return {
    ...(formulas && { formulas }),
    ...(merged.length > 0 && { merged: Object.fromEntries(merged) }),
    ...(hiddenRows.length > 0 && { hiddenRows: hiddenRows.map((row) => row + 1) }),
  };
}
