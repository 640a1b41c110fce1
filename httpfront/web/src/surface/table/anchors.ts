/** Finds the cells of a note again. */

import { type Anchor, hashText } from "../kit/anchor";
import { findAll } from "../kit/copies";
import { clip, span } from "./address";
import { labelsOf, matchLabels } from "./match-versions";
import type { Range } from "./range";
import { identityColumns, type RowIndex, rowIndex, stretchIndex } from "./row-index";
import { type CellKeys, keysOf, rangesOfKeys, runs } from "./selection";
import { headerRow, rowValues, type Sheet } from "./sheet";

/** Notes and mentions are stored, so this is a format. */
export interface TableAnchor {
  /** Names the cells' keys in the view that made the note. */
  id: string;
  /** A hash of the noted values. Absent where `table` stands for them. */
  values?: number;
  /** Hashes of the columns' labels. */
  labels: string[];
  /** The columns that tell rows apart. */
  identity: number[];
  /** Each range as a whole. Empty for a scattered selection, or if there was no time. */
  ranges: { left: number; right: number; rows: Anchor }[];
  /** Each row by itself, for a short or a scattered selection. `rows` has their signatures, with spaces between. */
  singles?: { left: number; right: number; rows: string }[];
  /** Where there is neither, as for cells beyond the table: a hash of the table. The note holds while that does. */
  table?: number;
}

/** A selection of more ranges is scattered, as a sort or a filter can make it. */
const maxRanges = 50;
/** Of a longer selection that is not scattered, no single rows are kept. */
const maxSingles = 200;
/** A table of more cells takes too long to read for a message that cannot wait. */
const maxUrgentCells = 250_000;

export const isScattered = (ranges: Range[]): boolean => ranges.length > maxRanges;

/** Within one view, cells are followed by key. In another, they are searched for by their rows' identity and values. */
export class Anchors {
  private readonly opening = Math.random().toString(36).slice(2);
  private readonly keys = new Map<string, CellKeys[]>();

  anchor(sheet: Sheet, ranges: Range[], urgent = false): TableAnchor {
    const inside = ranges.flatMap((range) => clip(range, sheet) ?? []);
    const keys = keysOf(sheet, inside);
    // A note is anchored again after every edit. The same cells get the same id, so that `keys` does not grow.
    const id = `${this.opening} ${hashText(JSON.stringify(keys))}`;
    const identity = identityColumns(sheet);
    const hasSingles = isScattered(ranges) || keys.reduce((sum, { rows }) => sum + rows.length, 0) <= maxSingles;
    const hasStretches = !isScattered(ranges) && !(urgent && sheet.rows.length * sheet.columns.length > maxUrgentCells);
    const hasRows = inside.length > 0 && (hasStretches || hasSingles);
    this.keys.set(id, keys);
    return {
      id,
      values: hasRows ? hashValues(sheet, inside) : undefined,
      labels: hashLabels(sheet),
      identity,
      ranges: (hasStretches ? inside : []).map(({ top, left, bottom, right }) => ({
        left,
        right,
        rows: stretchIndex(sheet, [...identity, ...span(left, right)]).anchor(top, bottom - top),
      })),
      singles: hasSingles ? singlesOf(rowIndex(sheet, identity), inside) : undefined,
      table: hasRows ? undefined : hashTable(sheet),
    };
  }

  /** Undefined if a noted cell has changed or gone. */
  find(sheet: Sheet, anchor: TableAnchor): Range[] | undefined {
    const ifUnchanged = (ranges: Range[] = []) =>
      ranges.length > 0 && hashValues(sheet, ranges) === anchor.values ? ranges : undefined;
    return (
      ifUnchanged(this.followKeys(sheet, anchor)) ??
      findStretches(sheet, anchor) ??
      ifUnchanged(findSingles(sheet, anchor).ranges)
    );
  }

  /** The noted cells that are still there, whatever they hold now. Without `isSure`, others may be there too. */
  findEdited(sheet: Sheet, anchor: TableAnchor): { ranges: Range[]; isSure: boolean } {
    const ranges = this.followKeys(sheet, anchor);
    return ranges ? { ranges, isSure: true } : findSingles(sheet, anchor);
  }

  private followKeys(sheet: Sheet, { id }: TableAnchor): Range[] | undefined {
    const keys = this.keys.get(id);
    return keys && rangesOfKeys(sheet, keys);
  }
}

/** Gives the places that an anchor's columns have now, with -1 for one that has gone. */
function columnMover(sheet: Sheet, { labels }: TableAnchor): (columns: number[]) => number[] {
  const matching = matchLabels(labels, hashLabels(sheet), headerRow(sheet) >= 0);
  return (columns) => columns.map((column) => matching.newIndex(column) ?? -1);
}

const rangesOf = ([top, bottom]: [number, number], columns: number[]): Range[] =>
  runs(columns).map(([left, right]) => ({ top, bottom, left, right }));

function findStretches(sheet: Sheet, anchor: TableAnchor): Range[] | undefined {
  const moved = columnMover(sheet, anchor);
  const found = findAll(anchor.ranges, ({ left, right, rows }) => {
    const columns = moved(span(left, right));
    const top = stretchIndex(sheet, [...moved(anchor.identity), ...columns]).find(rows);
    return top === undefined || columns.includes(-1) ? undefined : rangesOf([top, top + rows.length], columns);
  });
  return found?.length ? found.flat() : undefined;
}

function findSingles(sheet: Sheet, anchor: TableAnchor): { ranges: Range[]; isSure: boolean } {
  const moved = columnMover(sheet, anchor);
  let isSure = anchor.singles !== undefined;
  const ranges = (anchor.singles ?? []).flatMap(({ left, right, rows }) => {
    const index = rowIndex(sheet, moved(anchor.identity));
    const [columns, found] = [
      moved(span(left, right)),
      rows.split(" ").map((signature) => index.find(signature) ?? -1),
    ];
    isSure &&= !columns.includes(-1) && !found.includes(-1);
    const kept = (numbers: number[]) => numbers.filter((number) => number >= 0);
    return runs(kept(found)).flatMap((run) => rangesOf(run, kept(columns)));
  });
  return { ranges, isSure };
}

function singlesOf(index: RowIndex, ranges: Range[]): TableAnchor["singles"] {
  return [...Map.groupBy(ranges, ({ left, right }) => `${left}:${right}`).values()].map((group) => {
    const { left, right } = group[0] as Range;
    const rows = group.flatMap(({ top, bottom }) => span(top, bottom));
    return { left, right, rows: rows.map((row) => index.signatureOf(row)).join(" ") };
  });
}

export function hashTable({ rows }: Sheet): number {
  return hashText(rows.map(({ raw }) => raw).join("\n"));
}

function hashLabels(sheet: Sheet): string[] {
  return labelsOf(sheet).map((label) => hashText(label).toString(36));
}

/** The same in whatever order the rows and columns are. */
function hashValues(sheet: Sheet, ranges: Range[]): number {
  let sum = 0;
  for (const { top, left, bottom, right } of ranges) {
    for (const row of span(top, bottom)) {
      const values = rowValues(sheet, row);
      const hashes = span(left, right).map((column) => hashText(values[column] ?? ""));
      for (const hash of hashes) sum = (sum + hash) | 0;
    }
  }
  return sum;
}
