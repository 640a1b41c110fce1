/** What tells a table's rows apart, and the indexes in which anchors look for them. */

import { AnchorIndex, hashText } from "../kit/anchor";
import { cached } from "../kit/cached";
import { findByRank } from "../kit/copies";
import { span } from "./address";
import { columnValues, isName, isRowNumber, joined } from "./match-versions";
import type { Sheet } from "./sheet";

/** Rows are told apart by at most this many columns from the left. */
const maxIdentity = 8;
/** Those columns are chosen on this many rows from the top. */
const identitySample = 5000;

/** A column of names, or else the fewest columns from the left that differ in nearly every row. */
export const identityColumns = cached((sheet: Sheet): number[] => {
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
});

/** Tells a sheet's rows apart by some of their columns, and equal rows by their rank. */
export class RowIndex {
  private readonly hashes: Uint32Array;
  private readonly ranks: Uint32Array;
  private readonly equalRows = new Map<number, number[]>();

  constructor(texts: string[]) {
    this.hashes = Uint32Array.from(texts, hashText);
    this.ranks = this.hashes.map((hash, row) => {
      const equal = this.equalRows.get(hash) ?? [];
      this.equalRows.set(hash, equal);
      return equal.push(row) - 1;
    });
  }

  /** A hash, and for a row that has copies its rank and their number. */
  signatureOf(row: number): string {
    const hash = this.hashes[row] ?? 0;
    const copies = this.equalRows.get(hash)?.length ?? 1;
    return (copies > 1 ? [hash, this.ranks[row] ?? 0, copies] : [hash]).map((part) => part.toString(36)).join(".");
  }

  find(signature: string): number | undefined {
    const [hash = 0, index = 0, copies = 1] = signature.split(".").map((part) => Number.parseInt(part, 36));
    return findByRank(this.equalRows.get(hash) ?? [], { index, copies });
  }
}

/** Builds an index once for each version of a sheet and list of columns. */
function indexing<Index>(build: (texts: string[]) => Index): (sheet: Sheet, columns: number[]) => Index {
  const indexesOf = cached((_: Sheet) => new Map<string, Index>());
  return (sheet, columns) => {
    const texts = () => (columns.length > 0 ? joined(columnValues(sheet, columns)) : sheet.rows.map(() => ""));
    const index = indexesOf(sheet).get(columns.join()) ?? build(texts());
    indexesOf(sheet).set(columns.join(), index);
    return index;
  };
}

export const stretchIndex = indexing((texts) => new AnchorIndex(texts));
export const rowIndex = indexing((texts) => new RowIndex(texts));
