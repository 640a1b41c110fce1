/** Finds the cells of a note again. */

import { type Anchor, AnchorIndex, hashText } from "../kit/anchor";
import { clip, type Range, span } from "./address";
import { scatteredId } from "./describe";
import { columnValues, isName, isRowNumber, joined, labelsOf, matchLabels } from "./match-versions";
import { type CellKeys, keysOf, rangesOfKeys, runs } from "./selection";
import { headerRow, rowValues, type Sheet } from "./sheet";

export interface TableAnchor {
  /** Names the cells' keys in the view that made the note. */
  id: string;
  /** A hash of the noted values. */
  values: number;
  /** Hashes of the columns' labels. */
  labels: string[];
  /** The columns that tell rows apart. */
  identity: number[];
  /** Empty for a scattered selection, which is too long to store. */
  ranges: { left: number; right: number; rows: Anchor }[];
  /** Without ranges, a hash of the whole table: the note holds while that is unchanged. */
  table?: number;
}

/** Rows are told apart by at most this many columns from the left. */
const maxIdentity = 8;
/** Those columns are chosen on this many rows from the top. */
const identitySample = 5000;

/** Within one view, cells are followed by key. In another, they are searched for by their rows' identity and values. */
export class Anchors {
  private readonly opening = Math.random().toString(36).slice(2);
  private readonly identities = new WeakMap<Sheet, number[]>();
  private readonly keys = new Map<string, CellKeys[]>();
  private readonly indexes = new WeakMap<Sheet, Map<string, AnchorIndex>>();

  anchor(sheet: Sheet, ranges: Range[]): TableAnchor {
    const inside = ranges.flatMap((range) => clip(range, sheet) ?? []);
    const keys = keysOf(sheet, inside);
    // A note is anchored again after every edit. The same cells get the same id, so that `keys` does not grow.
    const id = `${this.opening} ${hashText(JSON.stringify(keys))}`;
    const identity = this.identities.get(sheet) ?? identityColumns(sheet);
    this.identities.set(sheet, identity);
    const storable = !scatteredId(ranges) && inside.length > 0;
    this.keys.set(id, keys);
    return {
      id,
      values: hashValues(sheet, inside),
      labels: hashLabels(sheet),
      identity,
      ranges: (storable ? inside : []).map(({ top, left, bottom, right }) => ({
        left,
        right,
        rows: this.index(sheet, [...identity, ...span(left, right)]).anchor(top, bottom - top),
      })),
      table: storable ? undefined : hashTable(sheet),
    };
  }

  /** Undefined if a noted cell has changed or gone. */
  find(sheet: Sheet, anchor: TableAnchor): Range[] | undefined {
    const followed = rangesOfKeys(sheet, this.keys.get(anchor.id) ?? []);
    if (followed.length > 0 && hashValues(sheet, followed) === anchor.values) return followed;
    const matching = matchLabels(anchor.labels, hashLabels(sheet), headerRow(sheet) >= 0);
    const moved = (columns: number[]) => columns.map((column) => matching.newIndex(column) ?? -1);
    const found: Range[] = [];
    for (const { left, right, rows } of anchor.ranges) {
      const columns = moved(span(left, right));
      const top = this.index(sheet, [...moved(anchor.identity), ...columns]).find(rows);
      if (top === undefined || columns.includes(-1)) return undefined;
      for (const [start, end] of runs(columns)) found.push({ top, bottom: top + rows.length, left: start, right: end });
    }
    return found.length > 0 ? found : undefined;
  }

  private index(sheet: Sheet, columns: number[]): AnchorIndex {
    const known = this.indexes.get(sheet) ?? new Map<string, AnchorIndex>();
    const index = known.get(columns.join()) ?? new AnchorIndex(joined(columnValues(sheet, columns)));
    this.indexes.set(sheet, known.set(columns.join(), index));
    return index;
  }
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

/** A column of names, or else the fewest columns from the left that differ in nearly every row. */
export function identityColumns(sheet: Sheet): number[] {
  const sample = { ...sheet, rows: sheet.rows.slice(0, identitySample) };
  const values = columnValues(sample, span(0, Math.min(maxIdentity, sheet.columns.length)));
  const name = values.findIndex(isName);
  if (name >= 0) return [name];
  const columns: number[] = [];
  for (const [column, own] of values.entries()) {
    if (isRowNumber(own)) continue;
    columns.push(column);
    if (new Set(joined(columns.map((index) => values[index] ?? []))).size >= 0.9 * own.length) break;
  }
  return columns;
}
