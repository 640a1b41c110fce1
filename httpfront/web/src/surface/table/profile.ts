/** What the model is told of columns that are too long to send. */

import { excerpt } from "../kit/excerpt";
import { cellName, columnName } from "./address";
import { type ColumnType, magnitude, spread, typeOf, typeSample } from "./column-type";
import type { Range } from "./range";
import { headerRow, headers, rowValues, type Sheet } from "./sheet";
import { storedMagnitude, storedType } from "./worksheet";

/** A message waits only briefly for its selection. After this, further rows and columns are left out. */
export const profileMs = 250;
/** The clock is read after this many rows. */
const rowsPerStep = 10_000;
const maxColumns = 12;
const maxCommon = 5;
const maxMisfits = 10;

const brief = (text: string) => excerpt(text, 60);

/**
 * One profile for each of the ranges' first columns, without the header and what is above it. It stops at `deadline`,
 * on the clock of `performance.now`.
 */
export function profileColumns(sheet: Sheet, ranges: Range[], deadline: number): Record<string, unknown>[] {
  const [{ left = 0, right = 0 } = {}] = ranges;
  const rows: number[] = [];
  for (const { top, bottom } of ranges.filter((range) => range.left === left && range.right === right)) {
    for (let row = Math.max(top, headerRow(sheet) + 1); row < Math.min(bottom, sheet.rows.length); row++)
      rows.push(row);
  }
  const profiles = [];
  for (let column = left; column < Math.min(right, left + maxColumns) && rows.length > 0; column++) {
    const textAt = (row: number) => rowValues(sheet, row, column + 1)[column]?.trim() ?? "";
    const sample = spread(rows, typeSample);
    const type = { ...typeOf(sample.map(textAt), sheet.separator), ...storedType(sheet.worksheet, sample, column) };
    const profile = new Profile(type, column);
    const read = rows.findIndex((row, at) => {
      const isLate = at % rowsPerStep === rowsPerStep - 1 && performance.now() > deadline;
      if (!isLate) profile.add(textAt(row), row, storedMagnitude(sheet.worksheet, row, column));
      return isLate;
    });
    const header = brief(headers(sheet)[column] ?? "") || undefined;
    profiles.push({
      column: columnName(column),
      header,
      ...(read >= 0 && { onlyFirstRows: read }),
      ...profile.describe(),
    });
    if (performance.now() > deadline) break;
  }
  return profiles;
}

class Profile {
  private readonly counts = new Map<string, number>();
  private readonly odd = new Set<string>();
  private readonly firstMisfits: Record<string, string> = {};
  private blanks = 0;
  private misfits = 0;
  private min = { text: "", size: Number.POSITIVE_INFINITY };
  private max = { text: "", size: Number.NEGATIVE_INFINITY };

  constructor(
    private readonly type: ColumnType,
    private readonly column: number,
  ) {}

  /** `stored` is the size that a workbook has for the cell. */
  add(text: string, row: number, stored?: number): void {
    if (!text) {
      this.blanks++;
      return;
    }
    const count = this.counts.get(text) ?? 0;
    this.counts.set(text, count + 1);
    if (this.type.kind === "text") return;
    if (count === 0) {
      const size = stored ?? magnitude(text, this.type);
      if (Number.isNaN(size)) this.odd.add(text);
      if (size < this.min.size) this.min = { text, size };
      if (size > this.max.size) this.max = { text, size };
    }
    if (this.odd.has(text) && ++this.misfits <= maxMisfits) this.firstMisfits[cellName(row, this.column)] = brief(text);
  }

  describe(): Record<string, unknown> {
    const { type, blanks, counts, misfits, firstMisfits } = this;
    const repeated: [string, number][] = [];
    counts.forEach((count, text) => void (count > 1 && repeated.push([brief(text), count])));
    const common = repeated.sort(([, a], [, b]) => b - a).slice(0, maxCommon);
    return {
      type: type.kind,
      blanks,
      distinct: counts.size,
      ...(type.kind !== "text" && { min: this.min.text, max: this.max.text }),
      ...(common.length > 0 && { common }),
      ...(type.kind === "number" && type.mark === "," && { decimalMark: "," }),
      ...(type.kind === "date" && type.orderIsGuessed && { ambiguous: `read with the ${type.order} first` }),
      ...(misfits > 0 && { misfits, firstMisfits }),
    };
  }
}
