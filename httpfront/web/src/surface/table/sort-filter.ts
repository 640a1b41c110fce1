/** Sorting and filtering. They arrange the view and never the file. */

import { language } from "../../ui/i18n";
import { span } from "./address";
import { magnitude, spread, typeOf, typeSample } from "./column-type";
import type { DateOrder } from "./dates";
import { headerRow, rowValues, type Sheet } from "./sheet";
import { storedMagnitude } from "./worksheet";

/** Columns are named by key. */
export interface Criteria {
  sort?: { column: number; descending: boolean };
  filter: string;
  filterColumn?: number;
  /** Also shows the rows that a workbook has hidden. */
  showsHidden?: boolean;
}

/** Each row's place when the criteria were set, by key. An edit therefore does not move or hide its own row. */
export type Ranks = ReadonlyMap<number, number>;

const hidden = -1;

export function rankRows(sheet: Sheet, { sort, filter, filterColumn, showsHidden }: Criteria): Ranks | undefined {
  const hiddenRows = showsHidden ? undefined : sheet.worksheet?.hiddenRows;
  if (!sort && !filter && !hiddenRows?.size) return undefined;
  const indexOf = (column?: number) => sheet.columns.findIndex(({ key }) => key === column);
  const firstData = headerRow(sheet) + 1;
  let data = span(firstData, sheet.rows.length);
  if (filter) data = filtered(sheet, data, filter.toLowerCase(), indexOf(filterColumn));
  if (sort) data = sorted(sheet, data, indexOf(sort.column), sort.descending);
  const places = new Int32Array(sheet.rows.length).fill(hidden);
  for (const [place, row] of span(0, firstData).concat(data).entries()) places[row] = place;
  for (const row of hiddenRows ?? []) places[row] = hidden;
  return new Map(sheet.rows.map(({ key }, row) => [key, places[row] ?? hidden]));
}

/** The file's rows in the order of the view. A new row stands above the one that follows it in the file. */
export function viewOrder(sheet: Sheet, ranks: Ranks | undefined): number[] {
  const rows = span(0, sheet.rows.length);
  if (!ranks) return rows;
  const places = new Int32Array(rows.length);
  let following = ranks.size;
  for (const [row, { key }] of [...sheet.rows.entries()].reverse()) {
    const place = ranks.get(key) ?? following;
    places[row] = place;
    if (place !== hidden) following = place;
  }
  return rows.filter((row) => places[row] !== hidden).sort((a, b) => (places[a] ?? 0) - (places[b] ?? 0));
}

function filtered(sheet: Sheet, rows: number[], query: string, column: number): number[] {
  const contains = (text: string | undefined, part: string) => text?.toLowerCase().includes(part);
  // Most rows are ruled out without being split. Only a quote is spelt differently in the file.
  const [literal = ""] = query.split('"');
  return rows.filter((row) => {
    if (!contains(sheet.rows[row]?.raw, literal)) return false;
    const values = rowValues(sheet, row);
    return column < 0 ? values.some((value) => contains(value, query)) : contains(values[column], query);
  });
}

function textsOf(sheet: Sheet, rows: readonly number[], column: number): string[] {
  return rows.map((row) => rowValues(sheet, row, column + 1)[column]?.trim() ?? "");
}

/** Numbers by size or dates by time, then text, and empty cells last in both directions. */
function sorted(sheet: Sheet, rows: number[], column: number, descending: boolean): number[] {
  const texts = textsOf(sheet, rows, column);
  const type = typeOf(texts, sheet.separator);
  const cells = rows.map((row, index) => {
    const text = texts[index] ?? "";
    const size = storedMagnitude(sheet.worksheet, row, column) ?? magnitude(text, type);
    return { row, text, size, kind: text === "" ? 2 : Number(Number.isNaN(size)) };
  });
  const { compare } = new Intl.Collator(language, { numeric: true });
  const sign = descending ? -1 : 1;
  cells.sort((a, b) => a.kind - b.kind || sign * (a.kind === 0 ? a.size - b.size : compare(a.text, b.text)));
  return cells.map(({ row }) => row);
}

/** The order in which the sorted column's dates are read, if nothing in them decides it. */
export function guessedDateOrder(sheet: Sheet, { sort }: Criteria): DateOrder | undefined {
  const column = sheet.columns.findIndex(({ key }) => key === sort?.column);
  if (column < 0 || sheet.worksheet?.times.has(column)) return undefined;
  const rows = spread(span(headerRow(sheet) + 1, sheet.rows.length), typeSample);
  const { kind, order, orderIsGuessed } = typeOf(textsOf(sheet, rows, column), sheet.separator);
  return kind === "date" && orderIsGuessed ? order : undefined;
}
