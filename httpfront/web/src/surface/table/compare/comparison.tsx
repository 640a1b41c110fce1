import { t } from "../../../ui/i18n";
import type { Comparison, Difference, Section, Versions } from "../../contract";
import { excerpt } from "../../kit/excerpt";
import { showing } from "../../kit/render";
import { cellName, clip, columnName, parseAddress, rangeName, span } from "../address";
import { Anchors, type TableAnchor } from "../anchors";
import type { Range } from "../range";
import { keysOf, rangesOfKeys } from "../selection";
import { headerRow, headers, parseSheet, rowValues, type Sheet, serializeSheet } from "../sheet";
import { ChangedRows } from "./ChangedRows";
import { editTexts } from "./cell-edit";
import { type ChangedRow, columnId, compareSheets, orderId, rowId, type TableDifferences } from "./differences";
import { matchSheets } from "./matching";
import { restoreSheet } from "./restore";

const rowsPerSection = 25;
/** How many rows show what is in a new or a removed column. */
const sampleRows = 5;
/** The model gets this much of a value. */
const maxLength = 200;

export function compareTables({ path, before = "", after = "" }: Versions): Comparison {
  const { table, ...comparison } = compareVersions(parseSheet(before, path), parseSheet(after, path));
  return {
    ...comparison,
    restore: (ids, side, current) => serializeSheet(restoreSheet(table, ids, side, parseSheet(current, path))),
  };
}

/** `prefix` comes before the ids that are drawn, for a sheet that is one of several. */
export function compareVersions(old: Sheet, next: Sheet, prefix = ""): Comparison & { table: TableDifferences } {
  const table = compareSheets(old, matchSheets(old, next));
  const { rows, columns, reordered } = table;
  // All the columns of a new or a deleted table come and go with its rows.
  const columnIds =
    old.rows.length > 0 && next.rows.length > 0 ? columns.flatMap((column) => columnId(column) ?? []) : [];
  const edits = [...columnIds, ...rows.flatMap(({ differences }) => differences)];
  const isReordered = reordered.rows || reordered.columns;
  const orderText = reordered.rows ? t.compare.rowsReordered : t.compare.columnsReordered;

  function sections(only?: string[]): Section[] {
    const wanted = only && new Set(only);
    const among = (ids: string[]) => (wanted ? ids.filter((id) => wanted.has(id)) : ids);
    const shownRows = wanted
      ? rows
          .filter((row) => row.differences.some((id) => wanted.has(id)))
          .map((row) => ({ ...row, differences: among(row.differences) }))
      : rows;
    const groups = span(0, Math.ceil(shownRows.length / rowsPerSection)).map((group) =>
      shownRows.slice(group * rowsPerSection, (group + 1) * rowsPerSection),
    );
    const shownColumns = among(columnIds);
    return [
      ...among(isReordered ? [orderId] : []).map((id) => ({ title: orderText, differences: [id] })),
      ...(shownColumns.length > 0 ? [columnsSection(table, shownColumns, prefix)] : []),
      ...groups.map((group) => rowsSection(table, group, prefix)),
    ];
  }

  return {
    summary: edits.length > 0 ? summaryOf(table) : reordered.rows ? t.compare.onlySorted : undefined,
    differences: isReordered ? [orderId, ...edits] : edits,
    describe: (id) => (id === orderId ? { text: orderText, elementIds: [] } : describe(table, id)),
    sections,
    follow: (elementIds, anchor) => follow(table, notedRanges(old, elementIds, anchor as TableAnchor | undefined)),
    table,
  };
}

function summaryOf({ rows }: TableDifferences): string | undefined {
  const count = (side: "before" | "after") => rows.filter((row) => row[side] === undefined).length;
  const cells = rows.reduce((sum, row) => sum + (rowId(row) ? 0 : row.differences.length), 0);
  return rows.length > 0 ? t.compare.tableSummary(cells, count("before"), count("after")) : undefined;
}

function rowsSection(table: TableDifferences, rows: ChangedRow[], prefix: string): Section {
  const differences = rows.flatMap((row) => row.differences);
  const numbers = rows.map(({ before = 0, after = before }) => after + 1);
  const title =
    differences.length === 1
      ? describe(table, differences[0] ?? "").text
      : t.compare.rows(Math.min(...numbers), Math.max(...numbers));
  return { title, differences, show: showing(() => <ChangedRows table={table} rows={rows} prefix={prefix} />) };
}

function columnsSection(table: TableDifferences, ids: string[], prefix: string): Section {
  const { before, after } = table.sheets;
  const first = headerRow(after) + 1;
  const sample = after.rows
    .slice(first, first + sampleRows)
    .flatMap(({ key }, at) => (before.rows[key] ? { key, before: key, after: first + at, differences: [] } : []));
  return {
    title: ids.length === 1 ? describe(table, ids[0] ?? "").text : t.compare.columns,
    differences: ids,
    show: showing(() => <ChangedRows table={table} rows={sample} columns={ids} prefix={prefix} />),
  };
}

function describe({ sheets, columns }: TableDifferences, id: string): Difference {
  const short = (value = "") => excerpt(value, maxLength);
  const [side, kind] = id.startsWith("-") ? (["before", "removed"] as const) : (["after", "added"] as const);
  const [sheet, place] = [sheets[side], id.replace(/^[+-]/, "")];
  const { top = 0, left = 0, whole } = parseAddress(place, sheet) ?? {};
  const elementIds = side === "after" ? [place] : [];
  const header = short(headers(sheet)[left]);
  if (whole === "columns")
    return { text: t.compare.column(header || columnName(left), t.compare.kinds[kind]), elementIds };
  if (whole)
    return {
      text: t.compare.row(top + 1, t.compare.kinds[kind]),
      elementIds,
      [side]: rowValues(sheet, top, 50).map(short),
    };
  const row = sheet.rows[top]?.key ?? 0;
  const column = columns.find(({ after }) => after === left)?.before ?? 0;
  const placeIn = (sheet: Sheet, row: number, column: number) => ({
    sheet,
    row,
    column,
    value: rowValues(sheet, row)[column] ?? "",
  });
  const [before, after] = editTexts(placeIn(sheets.before, row, column), placeIn(sheet, top, left), maxLength);
  return { text: t.compare.tableCell(id), elementIds, header, before, after };
}

/** By its anchor a note is found even if it was made on an earlier version. */
function notedRanges(sheet: Sheet, elementIds: string[], anchor: TableAnchor | undefined): Range[] {
  const anchors = new Anchors();
  const edited = anchor?.singles && anchors.findEdited(sheet, anchor).ranges;
  const anchored = anchor?.ranges && (anchors.find(sheet, anchor) ?? edited);
  const ranges = anchored ?? elementIds.flatMap((id) => parseAddress(id, sheet) ?? []);
  return ranges.flatMap((range) => clip(range, sheet) ?? []);
}

function follow({ sheets, columns, rows }: TableDifferences, ranges: Range[]) {
  const keys = keysOf(sheets.before, ranges);
  const differences = keys.flatMap((noted) => {
    const notedColumns = columns.filter(({ key }) => noted.columns.includes(key));
    const notedRows = new Set(noted.rows);
    const inRow = (row: ChangedRow) => {
      if (rowId(row)) return row.differences;
      const names = notedColumns.flatMap(({ after }) => (after === undefined ? [] : cellName(row.after ?? 0, after)));
      return row.differences.filter((id) => names.includes(id));
    };
    return [
      ...notedColumns.flatMap((column) => columnId(column) ?? []),
      ...rows.flatMap((row) => (notedRows.has(row.key) ? inRow(row) : [])),
    ];
  });
  return { elementIds: rangesOfKeys(sheets.after, keys).map(rangeName), differences: [...new Set(differences)] };
}
