/** Recognises the rows and columns of a table that another program has rewritten. */

import { type Gap, Matching, matchEqual } from "../kit/follow";
import { freshKey, type Keyed } from "../kit/keyed";
import { span } from "./address";
import { columnLabels, headerRow, rowValues, type Sheet, withHeader } from "./sheet";

/** A column's values in the old and in the new version. */
interface Column {
  old: string[];
  next: string[];
}

/** Changed rows are recognised by this many columns from the left. */
const maxCompared = 32;
/** A changed row is compared with the rows this near to its place. */
const reach = 30;

/** A newly read sheet in which the rows and columns that `old` had too keep their keys. */
export function carryOverKeys(old: Sheet, loaded: Sheet): Sheet {
  const keyed = <T extends Keyed>(was: readonly T[], items: readonly T[], matching: Matching) =>
    items.map((item, index) => ({ ...item, key: was[matching.oldIndex(index) ?? -1]?.key ?? freshKey() }));
  const columns = matchColumns(old, loaded);
  const rows = keyed(old.rows, loaded.rows, matchRows(old, loaded, columns));
  const sheet = { ...loaded, rows, columns: keyed(old.columns, loaded.columns, columns) };
  return loaded.chosenHeader === undefined ? sheet : withHeader(sheet, headerRow(loaded));
}

/** By header, or else by place, which is how a renamed column is found. */
export function matchLabels(old: readonly string[], next: readonly string[], hasHeader: boolean): Matching {
  const byPlace = !hasHeader && old.length === next.length;
  const matching = byPlace ? new Matching(old.length, next.length) : matchEqual(old, next);
  for (const { oldStart, oldEnd, newStart } of matching.gaps().filter(isEven)) {
    for (const index of span(oldStart, oldEnd)) matching.pair(index, newStart + index - oldStart);
  }
  return matching;
}

export function labelsOf(sheet: Sheet): string[] {
  return sheet.columns.map((_, index) => columnLabels(sheet)[index] ?? "");
}

export function matchColumns(old: Sheet, loaded: Sheet): Matching {
  return matchLabels(labelsOf(old), labelsOf(loaded), headerRow(old) >= 0);
}

/** From the surest evidence to the weakest. A row that none of it singles out counts as deleted. */
function matchRows(old: Sheet, loaded: Sheet, columnMatching: Matching): Matching {
  const raw = ({ rows }: Sheet) => rows.map((row) => row.raw);
  const matching = matchEqual(raw(old), raw(loaded));
  const unpaired = () => ({
    old: span(0, old.rows.length).filter((row) => matching.newIndex(row) === undefined),
    next: span(0, loaded.rows.length).filter((row) => matching.oldIndex(row) === undefined),
  });
  const isDone = () => Object.values(unpaired()).some(({ length }) => length === 0);
  if (isDone()) return matching;

  const shared = sharedColumns(old, loaded, columnMatching);
  const columns = shared.filter(
    (column) => !isRowNumber(column.old) || !isRowNumber(column.next) || startsApart(column),
  );
  const keys = (parts: Column[]) =>
    [joined(parts.map(({ old }) => old)), joined(parts.map(({ next }) => next))] as const;
  const steps = [
    () => matching.pairUnique(...keys(columns)),
    ...columns.map((column) => () => isName(column.old) && matching.pairUnique(column.old, column.next)),
    () => matching.pairUnique(...keys(steadiest(columns, unpaired())), inOneGap(matching)),
    () => {
      for (const gap of matching.gaps()) pairSimilar(matching, gap, isEven(gap) ? shared : columns);
    },
  ];
  for (const step of steps) {
    step();
    if (isDone()) break;
  }
  return matching;
}

function sharedColumns(old: Sheet, loaded: Sheet, matching: Matching): Column[] {
  const kept = span(0, old.columns.length).filter((column) => matching.newIndex(column) !== undefined);
  const compared = kept.slice(0, maxCompared);
  const next = columnValues(
    loaded,
    compared.flatMap((column) => matching.newIndex(column) ?? []),
  );
  return columnValues(old, compared).map((values, index) => ({ old: values, next: next[index] ?? [] }));
}

export function columnValues(sheet: Sheet, columns: number[]): string[][] {
  const found = columns.map((): string[] => []);
  const limit = columns.reduce((last, column) => Math.max(last, column), 0) + 1;
  for (const row of sheet.rows.keys()) {
    const values = rowValues(sheet, row, limit);
    columns.forEach((column, index) => void found[index]?.push(values[column] ?? ""));
  }
  return found;
}

/** One text for each row. No value holds NUL. */
export function joined(columns: string[][]): string[] {
  return columns[0]?.map((_, row) => columns.map((values) => values[row]).join("\0")) ?? [];
}

/** Numbers that count up by one may say where a row is, rather than which it is. */
export function isRowNumber(values: string[]): boolean {
  const numbers = values.filter((value) => /^\d+$/.test(value)).map(Number);
  return numbers.length > values.length / 2 && numbers.every((number, index) => number - index === numbers[0]);
}

function startsApart({ old, next }: Column): boolean {
  const first = (values: string[]) => values.find((value) => /^\d+$/.test(value));
  return first(old) !== first(next);
}

/** Words that differ in nearly every row. */
export function isName(values: string[]): boolean {
  const filled = values.filter(Boolean);
  const words = filled.filter((value) => /\p{L}/u.test(value));
  return words.length > 0 && new Set(words).size >= 0.9 * filled.length;
}

/** The columns that have kept most of their values in the rows that are still unpaired. */
function steadiest(columns: Column[], rows: { old: number[]; next: number[] }): Column[] {
  const kept = columns.map(({ old, next }) => {
    const counts = new Map<string | undefined, number>();
    for (const row of rows.next) counts.set(next[row], (counts.get(next[row]) ?? 0) + 1);
    return rows.old.filter((row) => {
      const count = counts.get(old[row]) ?? 0;
      counts.set(old[row], count - 1);
      return count > 0;
    }).length;
  });
  const most = Math.max(1, ...kept);
  return columns.filter((_, index) => (kept[index] ?? 0) >= 0.98 * most);
}

function inOneGap(matching: Matching): (old: number, next: number) => boolean {
  const gaps = new Map(
    matching.gaps().flatMap((gap) => span(gap.oldStart, gap.oldEnd).map((row) => [row, gap] as const)),
  );
  return (old, next) => {
    const gap = gaps.get(old);
    return gap !== undefined && next >= gap.newStart && next < gap.newEnd;
  };
}

/** Pairs rows that share at least half of their cells, and more with each other than with any other row. */
function pairSimilar(matching: Matching, gap: Gap, columns: Column[]): void {
  const [olds, nexts] = [span(gap.oldStart, gap.oldEnd), span(gap.newStart, gap.newEnd)];
  const score = (from: number, to: number) => columns.filter(({ old, next }) => old[from] === next[to]).length;
  const near = (rows: number[], index: number) => rows.slice(Math.max(0, index - reach), index + reach);
  olds.forEach((from, index) => {
    const to = onlyBest(near(nexts, index), (row) => score(from, row));
    if (to === undefined || score(from, to) < Math.max(1, columns.length / 2)) return;
    if (onlyBest(near(olds, index), (row) => score(row, to)) === from) matching.pair(from, to);
  });
}

function onlyBest(rows: number[], score: (row: number) => number): number | undefined {
  const scores = rows.map(score);
  const best = Math.max(...scores);
  return scores.indexOf(best) === scores.lastIndexOf(best) ? rows[scores.indexOf(best)] : undefined;
}

function isEven({ oldStart, oldEnd, newStart, newEnd }: Gap): boolean {
  return oldEnd - oldStart === newEnd - newStart;
}
