/** Each edit returns a new sheet and rewrites only the fields that it must. */

import { byKey, freshKey, type Keyed, revertOrder, sameKeys } from "../kit/keyed";
import { decodeField, encodeField, isQuoted, splitFields } from "./csv";
import { checkSize, freshColumns, headerRow, headers, type Row, type Sheet } from "./sheet";

/** Values for neighbouring cells of one row. */
export interface Write {
  row: number;
  left: number;
  values: readonly string[];
}

/** Grows the sheet to hold what is written. Returns `sheet` itself if no value changes. */
export function writeCells(sheet: Sheet, writes: readonly Write[]): Sheet {
  let [height, width] = [sheet.rows.length, sheet.columns.length];
  for (const { row, left, values } of writes) {
    const last = values.findLastIndex((value) => value !== "");
    if (last >= 0) [height, width] = [Math.max(height, row + 1), Math.max(width, left + last + 1)];
  }
  checkSize(height, width);
  const rows = sheet.rows.concat(blankRows(sheet, height - sheet.rows.length, width));
  let changed = false;
  for (const write of writes) {
    const row = rows[write.row];
    const raw = row && written(sheet, row, write);
    if (!row || raw === undefined || raw === row.raw) continue;
    rows[write.row] = { ...row, raw };
    changed = true;
  }
  if (!changed) return sheet;
  const columns = sheet.columns.concat(freshColumns(width - sheet.columns.length));
  return { ...sheet, rows: width > sheet.columns.length ? widened(sheet, rows, width) : rows, columns };
}

/** Fills the rows up to `width` if `sheet` was rectangular. Titles and empty lines stay as they are. */
function widened(sheet: Sheet, rows: Row[], width: number): Row[] {
  const inBody = (row: Row, index: number) => index >= headerRow(sheet) && hasCells(sheet, row);
  const isShort = (row: Row) => splitFields(row.raw, sheet).length < sheet.columns.length;
  if (sheet.rows.some((row, index) => inBody(row, index) && isShort(row))) return rows;
  return rows.map((row, index) => {
    if (index < sheet.rows.length && !inBody(row, index)) return row;
    const missing = blankFields(sheet, width - splitFields(row.raw, sheet).length);
    return { ...row, raw: [row.raw, ...missing].join(sheet.separator) };
  });
}

function hasCells({ separator }: Sheet, { raw }: Row): boolean {
  return raw !== "" && raw !== `sep=${separator}`;
}

function written(sheet: Sheet, row: Row, { left, values }: Write): string {
  const fields = splitFields(row.raw, sheet);
  values.forEach((value, offset) => {
    const old = fields[left + offset] ?? "";
    if (decodeField(old, sheet) === value) return;
    fields[left + offset] = encodeField(value, sheet, sheet.quoteAll || isQuoted(old, sheet));
  });
  return fields.join(sheet.separator);
}

function blankRows(sheet: Sheet, count: number, width: number): Row[] {
  if (count === 0) return [];
  const raw = blankFields(sheet, headers(sheet).length || width).join(sheet.separator);
  return Array.from({ length: count }, () => ({ key: freshKey(), raw, end: sheet.lineEnd }));
}

function blankFields(sheet: Sheet, count: number): string[] {
  return new Array(count).fill(encodeField("", sheet, sheet.quoteAll));
}

export function insertRows(sheet: Sheet, at: number, count: number): Sheet {
  checkSize(sheet.rows.length + count, 0);
  const columns = sheet.columns.length > 0 ? sheet.columns : freshColumns(1);
  const rows = sheet.rows.slice(0, at).concat(blankRows(sheet, count, columns.length), sheet.rows.slice(at));
  return { ...sheet, rows, columns };
}

export function deleteRows(sheet: Sheet, doomed: (index: number) => boolean): Sheet {
  return { ...sheet, rows: sheet.rows.filter((_, index) => !doomed(index)) };
}

/** Rows that stop short of the new columns, such as titles and empty lines, stay as they are. */
export function insertColumns(sheet: Sheet, at: number, count: number): Sheet {
  checkSize(0, sheet.columns.length + count);
  const blanks = blankFields(sheet, count);
  const reach = at < headers(sheet).length ? at + 1 : at;
  return {
    ...mapFields(sheet, (fields) => (fields.length >= reach ? fields.toSpliced(at, 0, ...blanks) : fields)),
    columns: sheet.columns.toSpliced(at, 0, ...freshColumns(count)),
  };
}

export function deleteColumns(sheet: Sheet, doomed: (index: number) => boolean): Sheet {
  const rest = <T>(items: readonly T[]) => items.filter((_, index) => !doomed(index));
  const columns = rest(sheet.columns);
  return columns.length > 0 ? { ...mapFields(sheet, rest), columns } : { ...sheet, rows: [], columns };
}

function mapFields(sheet: Sheet, map: (fields: string[]) => string[]): Sheet {
  const rows = sheet.rows.map((row) =>
    hasCells(sheet, row) ? { ...row, raw: map(splitFields(row.raw, sheet)).join(sheet.separator) } : row,
  );
  return { ...sheet, rows };
}

/**
 * Takes back the step from `before` to `after`. A cell that has been edited since keeps its value, and a new row or
 * column with such a cell stays whole.
 */
export function revert(before: Sheet, after: Sheet, current: Sheet): Sheet {
  if (current === after) return before;
  // Read with another separator, the rows no longer split into the same columns.
  if (current.separator !== after.separator) return current;
  const [was, became, is] = [version(before), version(after), version(current)];
  const kept = addedAndEdited(before, after, current);
  const undone = <T extends Keyed>(items: readonly T[]) => items.filter(({ key }) => !kept.has(key));
  const columns = revertOrder(before.columns, undone(after.columns), current.columns);
  const sameColumns = sameKeys(before.columns, after.columns);
  const rows = revertOrder(before.rows, undone(after.rows), current.rows).map((row) => {
    if (sameColumns && was.row(row) === became.row(row) && is.row(row)) return row;
    const [old, made, now] = [was.fields(row), became.fields(row), is.fields(row)];
    const stays = (key: number) => kept.has(row.key) || kept.has(key) || now.get(key) !== made.get(key);
    const fields = columns.map(({ key }) => (stays(key) ? now : old).get(key));
    fields.length = fields.findLastIndex((field) => field !== undefined) + 1;
    return { ...row, raw: fields.join(current.separator) };
  });
  const { chosenHeader } = current.chosenHeader === after.chosenHeader ? before : current;
  return { ...current, rows, columns, chosenHeader };
}

/** The keys of the rows and columns that the step added, and that have been written in since. */
function addedAndEdited(before: Sheet, after: Sheet, current: Sheet): Set<number | undefined> {
  const added = (axis: "rows" | "columns") => {
    const old = byKey<Keyed>(before[axis]);
    return new Set<number | undefined>(after[axis].flatMap(({ key }) => (old.has(key) ? [] : key)));
  };
  const [rows, columns, became, is] = [added("rows"), added("columns"), version(after), version(current)];
  const keys = new Set<number | undefined>();
  for (const row of current.rows.filter((row) => row !== became.row(row))) {
    const made = became.fields(row);
    for (const [column, field] of is.fields(row)) {
      if (decodeField(field, current) === decodeField(made.get(column) ?? "", after)) continue;
      if (rows.has(row.key)) keys.add(row.key);
      if (columns.has(column)) keys.add(column);
    }
  }
  return keys;
}

function version(sheet: Sheet) {
  const rows = byKey(sheet.rows);
  return {
    row: ({ key }: Row) => rows.get(key),
    fields({ key }: Row) {
      const raw = rows.get(key)?.raw;
      return new Map(raw ? splitFields(raw, sheet).map((field, index) => [sheet.columns[index]?.key, field]) : []);
    },
  };
}
