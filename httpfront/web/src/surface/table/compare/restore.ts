import { t } from "../../../ui/i18n";
import { type Keyed, orderAsIn, placeAsIn, sameKeys, withEitherKey } from "../../kit/keyed";
import { parseAddress } from "../address";
import { decodeField, encodeField, splitFields } from "../csv";
import type { Row, Sheet } from "../sheet";
import { columnId, type Line, orderId, rowId, type TableDifferences } from "./differences";
import { matchSheets } from "./matching";

/** A sheet's fields by the keys of their row and column, spelled for another sheet. */
function fieldsIn(sheet: Sheet, spelledFor: Sheet) {
  const rows = new Map(sheet.rows.map((row) => [row.key, row]));
  const respell = (field: string) =>
    sheet.separator === spelledFor.separator ? field : encodeField(decodeField(field, sheet), spelledFor);
  return (key: number): Map<number | undefined, string> | undefined => {
    const row = rows.get(key);
    return row && new Map(splitFields(row.raw, sheet).map((field, at) => [sheet.columns[at]?.key, respell(field)]));
  };
}

/** The table with some differences as one side has them. It throws if that would lose a cell which neither side has. */
export function restoreSheet(table: TableDifferences, ids: string[], side: "before" | "after", current: Sheet): Sheet {
  const { before, after } = table.sheets;
  const [byAfter, byBefore] = [matchSheets(after, current), matchSheets(before, current)];
  const now = {
    ...current,
    rows: withEitherKey(byAfter.rows, byBefore.rows, after.rows),
    columns: withEitherKey(byAfter.columns, byBefore.columns, after.columns),
  };
  const [target, wanted] = [table.sheets[side], new Set(ids)];
  const keysOf = (lines: Line[], idOf: typeof rowId) =>
    new Set(lines.flatMap((line) => (wanted.has(idOf(line) ?? "") ? line.key : [])));
  const [chosenRows, chosenColumns] = [keysOf(table.rows, rowId), keysOf(table.columns, columnId)];
  const cells = Map.groupBy(
    ids.flatMap((id) => (/^[A-Z]/.test(id) && parseAddress(id, after)) || []),
    ({ top }) => after.rows[top]?.key,
  );
  const arrange = <T extends Keyed>(from: readonly T[], items: readonly T[], chosen: Set<number>) =>
    placeAsIn(from, wanted.has(orderId) ? orderAsIn(from, items) : items, chosen);
  const columns = arrange(target.columns, now.columns, chosenColumns);
  const rows = arrange(target.rows, now.rows, chosenRows);

  const [was, became, is] = [before, after, now].map((sheet) => fieldsIn(sheet, now));
  const decoded = (field = "") => decodeField(field, now);
  function mustBeKnown(row: number, columnKeys: (number | undefined)[]): void {
    const [fields, ...known] = [is, was, became].map((fieldsOf) => fieldsOf?.(row));
    const isEdited = (key?: number) => known.every((other) => decoded(other?.get(key)) !== decoded(fields?.get(key)));
    if (fields && columnKeys.some(isEdited)) throw new Error(t.undo.reasons.changed);
  }
  const dropped = (items: readonly Keyed[], kept: readonly Keyed[]) => {
    const keys = new Set(kept.map(({ key }) => key));
    return items.flatMap(({ key }) => (keys.has(key) ? [] : key));
  };
  const droppedColumns = dropped(now.columns, columns);
  for (const key of dropped(now.rows, rows))
    mustBeKnown(
      key,
      now.columns.map((column) => column.key),
    );
  if ([...cells.keys()].some((key) => !is?.(key ?? -1))) throw new Error(t.undo.reasons.changed);

  const keepsColumns = sameKeys(columns, now.columns);
  const write = (row: Row): Row => {
    const cellKeys = (cells.get(row.key) ?? []).map(({ left }) => after.columns[left]?.key);
    if (keepsColumns && cellKeys.length === 0 && !chosenRows.has(row.key)) return row;
    mustBeKnown(row.key, [...cellKeys, ...droppedColumns]);
    const [own, other] = side === "before" ? [was?.(row.key), became?.(row.key)] : [became?.(row.key), was?.(row.key)];
    const present = is?.(row.key);
    const fields = columns.map(({ key }) =>
      cellKeys.includes(key) ? own?.get(key) : (present?.get(key) ?? own?.get(key) ?? other?.get(key)),
    );
    // A row that reached the last column still does. A title or an empty line stays short.
    const wasFull = present ? present.size >= now.columns.length : (own?.size ?? 0) >= target.columns.length;
    if (!wasFull || cellKeys.length > 0) fields.length = fields.findLastIndex((field) => field !== undefined) + 1;
    return { ...row, raw: fields.join(now.separator), end: present ? row.end : now.lineEnd };
  };
  return { ...now, columns, rows: rows.map(write) };
}
