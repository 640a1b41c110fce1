/** A table as immutable rows of the file's own text, so that whatever is not edited is saved as it was read. */

import { t } from "../../ui/i18n";
import { cached } from "../kit/cached";
import { freshKey, type Keyed } from "../kit/keyed";
import { type Dialect, decodeField, dialectOf, isQuoted, type Separator, scanLines, splitFields } from "./csv";
import { sniffHeader } from "./header";
import { stackedHeader } from "./header-stack";
import { sampleRows, sniffSeparator } from "./sniff";
import type { Worksheet } from "./worksheet";

export const maxRows = 1_048_576;
export const maxColumns = 16_384;

export interface Row extends Keyed {
  readonly raw: string;
  readonly end: string;
}

export interface Sheet extends Dialect {
  readonly bom: string;
  readonly lineEnd: string;
  readonly finalLineEnd: boolean;
  /** The file quotes every cell, so new cells are quoted too. */
  readonly quoteAll: boolean;
  readonly rows: readonly Row[];
  /** As many as the widest row has. */
  readonly columns: readonly Keyed[];
  /** The key of the row that was chosen as the header, or null if none is one. Without a choice, it is looked for. */
  readonly chosenHeader?: number | null;
  /** For a sheet of a workbook. Its rows hold the values as they are shown. */
  readonly worksheet?: Worksheet;
}

export function parseSheet(file: string, path: string, separator?: Separator): Sheet {
  if (file.includes("\0")) throw new Error(t.table.binary);
  const bom = file.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = file.slice(bom.length);
  const dialect = dialectOf(text, separator ?? sniffSeparator(text, /\.tsv$/i.test(path) ? "\t" : ","));
  const rows: Row[] = [];
  let width = 0;
  let lineEnd = "\n";
  for (const line of scanLines(text, dialect)) {
    lineEnd = line.end || lineEnd;
    rows.push({ key: rows.length, raw: line.raw, end: lineEnd });
    width = Math.max(width, line.width);
    checkSize(rows.length, width);
  }
  const sample = rows.slice(0, sampleRows).flatMap(({ raw }) => (raw ? splitFields(raw, dialect) : []));
  return {
    ...dialect,
    bom,
    lineEnd,
    finalLineEnd: text === "" || text.endsWith(lineEnd),
    quoteAll: sample.length > 0 && sample.every((field) => isQuoted(field, dialect)),
    rows,
    columns: Array.from({ length: width }, (_, key) => ({ key })),
  };
}

export function serializeSheet({ bom, rows, finalLineEnd }: Sheet): string {
  // An empty last row exists only through its line end.
  const bare = finalLineEnd || rows.at(-1)?.raw === "" ? -1 : rows.length - 1;
  return bom + rows.map(({ raw, end }, index) => (index === bare ? raw : raw + end)).join("");
}

export function checkSize(rows: number, columns: number): void {
  if (rows > maxRows || columns > maxColumns) throw new Error(t.table.tooLarge(maxRows, maxColumns));
}

export function freshColumns(count: number): Keyed[] {
  return Array.from({ length: Math.max(0, count) }, () => ({ key: freshKey() }));
}

/** A short row has fewer values than the sheet has columns, and a row past the end has none. */
export function rowValues(sheet: Sheet, index: number, limit?: number): string[] {
  const row = sheet.rows[index];
  return row ? splitFields(row.raw, sheet, limit).map((field) => decodeField(field, sheet)) : [];
}

/** The header is judged on this many columns from the left. */
const judgedColumns = 200;

const header = cached((sheet: Sheet) => {
  const { rows, chosenHeader } = sheet;
  const chosen = chosenHeader === undefined ? -1 : rows.findIndex(({ key }) => key === chosenHeader);
  if (chosen >= 0 || chosenHeader === null) return { top: chosen, row: chosen, names: rowValues(sheet, chosen) };
  const valuesOf = ({ raw }: Row, index: number) => (/^sep=.$/.test(raw) ? [] : rowValues(sheet, index));
  const sample = rows.slice(0, sampleRows).map(valuesOf);
  return stackedHeader(sample, sniffHeader(sample.map((values) => values.slice(0, judgedColumns))));
});

/** Makes the row at `index` the header, or with -1 none. */
export function withHeader(sheet: Sheet, index: number): Sheet {
  return { ...sheet, chosenHeader: sheet.rows[index]?.key ?? null };
}

/** The last row of the header, or -1 if there is none. */
export function headerRow(sheet: Sheet): number {
  return header(sheet).row;
}

/** The first row of the header, which may have several. */
export function headerTop(sheet: Sheet): number {
  return header(sheet).top;
}

export function headers(sheet: Sheet): readonly string[] {
  return header(sheet).names;
}

/** What tells columns apart: the header, or without one the first row. */
export function columnLabels(sheet: Sheet): readonly string[] {
  return headerRow(sheet) < 0 ? rowValues(sheet, 0) : headers(sheet);
}
