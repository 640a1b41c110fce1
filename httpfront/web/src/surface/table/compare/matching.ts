/** Recognises the rows of a table in a later version, quickly enough for a large one. */

import { Matching } from "../../kit/follow";
import { freshKey, inheritKeys } from "../../kit/keyed";
import { carryOverKeys, matchColumns } from "../match-versions";
import { identityColumns } from "../row-index";
import { type Row, rowValues, type Sheet } from "../sheet";
import { sampleRows } from "../sniff";

/** Up to this many rows, all of them get the thorough matching. */
const smallTable = 2000;
/** How far apart two rows may be for the versions to fall into step there again, and how many rows must agree. */
const [reach, runLength] = [60, 3];

/** A later version whose rows and columns have the keys that they had in an earlier one. */
export function matchSheets(old: Sheet, next: Sheet): Sheet {
  const hasSameColumns = old.columns.length === next.columns.length;
  const sorted = hasSameColumns && asReordered(old.rows, next.rows);
  if (sorted) return { ...next, columns: old.columns, rows: sorted };
  // The cells of a single column have no neighbours to be recognised by.
  if (hasSameColumns && old.columns.length === 1)
    return { ...next, columns: old.columns, rows: inheritKeys(old.rows, next.rows, ({ raw }) => raw) };
  if (Math.max(old.rows.length, next.rows.length) <= smallTable) return carryOverKeys(old, next);

  const matching = matchInStep(old, next);
  const [olds, nexts] = unsettledRows(matching, old.rows.length, next.rows.length);
  const only = (sheet: Sheet, indexes: number[]) => ({ ...sheet, rows: indexes.map((at) => sheet.rows[at] as Row) });
  const settled = carryOverKeys(only(old, olds), only(next, nexts));
  const keys = new Map(nexts.map((index, at) => [index, settled.rows[at]?.key]));
  const keyOf = (index: number) => keys.get(index) ?? old.rows[matching.oldIndex(index) ?? -1]?.key ?? freshKey();
  return { ...next, columns: settled.columns, rows: next.rows.map((row, at) => withKey(row, keyOf(at))) };
}

const withKey = (row: Row, key: number): Row => (row.key === key ? row : { key, raw: row.raw, end: row.end });

/** Undefined unless both versions have exactly the same rows. Equal ones keep their order. */
function asReordered(old: readonly Row[], next: readonly Row[]): Row[] | undefined {
  const length = (rows: readonly Row[]) => rows.reduce((sum, { raw }) => sum + raw.length, 0);
  if (old.length !== next.length || length(old) !== length(next)) return undefined;
  const [first, following] = [new Map<string, number>(), new Int32Array(old.length)];
  for (let index = old.length - 1; index >= 0; index--) {
    const { raw } = old[index] as Row;
    following[index] = first.get(raw) ?? -1;
    first.set(raw, index);
  }
  const rows: Row[] = [];
  for (const row of next) {
    const index = first.get(row.raw) ?? -1;
    if (index < 0) return undefined;
    first.set(row.raw, following[index] ?? -1);
    rows.push(withKey(row, (old[index] as Row).key));
  }
  return rows;
}

/** Walks down both versions, and pairs rows that are equal or have the same name. It stops where they do not meet again. */
function matchInStep(old: Sheet, next: Sheet): Matching {
  const [matching, columns] = [new Matching(old.rows.length, next.rows.length), matchColumns(old, next)];
  const nameColumns = identityColumns(old);
  const namer = (sheet: Sheet, indexes: number[]) => {
    const [names, limit] = [new Array<string | undefined>(sheet.rows.length), Math.max(...indexes) + 1];
    return (row: number) => {
      const values = names[row] === undefined ? rowValues(sheet, row, limit) : [];
      names[row] ??= indexes.map((column) => values[column]).join("\0");
      return names[row];
    };
  };
  const oldName = namer(old, nameColumns);
  const newName = namer(
    next,
    nameColumns.map((column) => columns.newIndex(column) ?? -1),
  );
  const isSame = (from: number, to: number) =>
    old.rows[from]?.raw === next.rows[to]?.raw || (nameColumns.length > 0 && oldName(from) === newName(to));
  const isRun = (from: number, to: number) =>
    Array.from({ length: runLength }).every((_, at) => isSame(from + at, to + at));

  function nextRun(from: number, to: number): [number, number] | undefined {
    for (let skipped = 1; skipped <= reach; skipped++) {
      for (let ofOld = 0; ofOld <= skipped; ofOld++) {
        if (isRun(from + ofOld, to + skipped - ofOld)) return [from + ofOld, to + skipped - ofOld];
      }
    }
    return undefined;
  }

  for (let [from, to] = [0, 0]; from < old.rows.length && to < next.rows.length; ) {
    if (isSame(from, to)) matching.pair(from++, to++);
    else [from, to] = nextRun(from, to) ?? [old.rows.length, next.rows.length];
  }
  // What follows a long insertion or deletion is in step from the end.
  const isFree = (from: number, to: number) =>
    from >= 0 && to >= 0 && matching.newIndex(from) === undefined && matching.oldIndex(to) === undefined;
  for (let [from, to] = [old.rows.length - 1, next.rows.length - 1]; isFree(from, to) && isSame(from, to); )
    matching.pair(from--, to--);
  return matching;
}

/** The rows of each version that have no partner, with their neighbours and the rows by which the header is found. */
function unsettledRows(matching: Matching, oldLength: number, newLength: number): [number[], number[]] {
  const [olds, nexts] = [new Set<number>(), new Set<number>()];
  const add = (from: number | undefined, to: number | undefined) => {
    if (from !== undefined) olds.add(from);
    if (to !== undefined) nexts.add(to);
  };
  const near = (index: number, length: number) => [index - 1, index, index + 1].filter((at) => at >= 0 && at < length);
  for (let from = 0; from < oldLength; from++) {
    if (from >= sampleRows && matching.newIndex(from) !== undefined) continue;
    for (const at of near(from, oldLength)) add(at, matching.newIndex(at));
  }
  for (let to = 0; to < newLength; to++) {
    if (matching.oldIndex(to) !== undefined) continue;
    for (const at of near(to, newLength)) add(matching.oldIndex(at), at);
  }
  return [[...Int32Array.from(olds).sort()], [...Int32Array.from(nexts).sort()]];
}
