import { t } from "../../../ui/i18n";
import type { Comparison, Difference, Section, Versions } from "../../contract";
import { excerpt } from "../../kit/excerpt";
import { showing } from "../../kit/render";
import { cellName, clip, columnName, parseAddress, type Range, rangeName, span } from "../address";
import { Anchors, type TableAnchor } from "../anchors";
import { keysOf, rangesOfKeys } from "../selection";
import { headerRow, headers, parseSheet, rowValues, type Sheet, serializeSheet } from "../sheet";
import { ChangedRows } from "./ChangedRows";
import { type ChangedRow, columnId, compareSheets, orderId, rowId, type TableDifferences } from "./differences";
import { matchSheets } from "./matching";
import { restoreSheet } from "./restore";

const rowsPerSection = 25;
/** How many rows show what is in a new or a removed column. */
const sampleRows = 5;

export function compareTables({ path, before = "", after = "" }: Versions): Comparison {
  const old = parseSheet(before, path);
  const table = compareSheets(old, matchSheets(old, parseSheet(after, path)));
  const { rows, columns, reordered } = table;
  // All the columns of a new or a deleted table come and go with its rows.
  const columnIds = before && after ? columns.flatMap((column) => columnId(column) ?? []) : [];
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
      ...(shownColumns.length > 0 ? [columnsSection(table, shownColumns)] : []),
      ...groups.map((group) => rowsSection(table, group)),
    ];
  }

  return {
    summary: edits.length > 0 ? summaryOf(table) : reordered.rows ? t.compare.onlySorted : undefined,
    differences: isReordered ? [orderId, ...edits] : edits,
    describe: (id) => (id === orderId ? { text: orderText, elementIds: [] } : describe(table, id)),
    sections,
    follow: (elementIds, anchor) => follow(table, notedRanges(old, elementIds, anchor as TableAnchor | undefined)),
    restore: (ids, side, current) => serializeSheet(restoreSheet(table, ids, side, parseSheet(current, path))),
  };
}

function summaryOf({ rows }: TableDifferences): string | undefined {
  const count = (side: "before" | "after") => rows.filter((row) => row[side] === undefined).length;
  const cells = rows.reduce((sum, row) => sum + (rowId(row) ? 0 : row.differences.length), 0);
  return rows.length > 0 ? t.compare.tableSummary(cells, count("before"), count("after")) : undefined;
}

function rowsSection(table: TableDifferences, rows: ChangedRow[]): Section {
  const differences = rows.flatMap((row) => row.differences);
  const numbers = rows.map(({ before = 0, after = before }) => after + 1);
  const title =
    differences.length === 1
      ? describe(table, differences[0] ?? "").text
      : t.compare.rows(Math.min(...numbers), Math.max(...numbers));
  return { title, differences, show: showing(() => <ChangedRows table={table} rows={rows} />) };
}

function columnsSection(table: TableDifferences, ids: string[]): Section {
  const { before, after } = table.sheets;
  const first = headerRow(after) + 1;
  const sample = after.rows
    .slice(first, first + sampleRows)
    .flatMap(({ key }, at) => (before.rows[key] ? { key, before: key, after: first + at, differences: [] } : []));
  return {
    title: ids.length === 1 ? describe(table, ids[0] ?? "").text : t.compare.columns,
    differences: ids,
    show: showing(() => <ChangedRows table={table} rows={sample} columns={ids} />),
  };
}

function describe({ sheets, columns }: TableDifferences, id: string): Difference {
  const short = (value = "") => excerpt(value, 200);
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
  const [before, after] = [rowValues(sheets.before, row)[column], rowValues(sheet, top)[left]].map(short);
  return { text: t.compare.tableCell(id), elementIds, header, before, after };
}

/** By its anchor a note is found even if it was made on an earlier version. */
function notedRanges(sheet: Sheet, elementIds: string[], anchor: TableAnchor | undefined): Range[] {
  const anchored = anchor?.ranges && new Anchors().find(sheet, anchor);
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
