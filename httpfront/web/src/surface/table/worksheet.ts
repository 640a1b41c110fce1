/** What a sheet of a workbook has besides the values that it shows. */

import type { ColumnType } from "./column-type";
import type { Range } from "./range";

export interface Worksheet {
  readonly name: string;
  /** Its place among the workbook's sheets. */
  readonly index: number;
  readonly isHidden: boolean;
  readonly hiddenRows: ReadonlySet<number>;
  readonly merges: readonly Range[];
  /** By row, and then by column. Each starts with "=". */
  readonly formulas: ReadonlyMap<number, ReadonlyMap<number, string>>;
  /** A script has written formulas without their results, so their cells show the formulas. */
  readonly lacksResults: boolean;
  /** For each column that has any, each row's number before it is formatted, or NaN. */
  readonly numbers: ReadonlyMap<number, Float64Array>;
  /** The same for dates, in milliseconds since 1970. */
  readonly times: ReadonlyMap<number, Float64Array>;
}

function storedIn(columns: Worksheet["numbers"] | undefined, row: number, column: number): number | undefined {
  const value = columns?.get(column)?.[row];
  return Number.isNaN(value) ? undefined : value;
}

export const storedNumber = (worksheet: Worksheet | undefined, row: number, column: number): number | undefined =>
  storedIn(worksheet?.numbers, row, column);

/** What a cell sorts by, however it is formatted. */
export const storedMagnitude = (worksheet: Worksheet | undefined, row: number, column: number): number | undefined =>
  storedIn(worksheet?.numbers, row, column) ?? storedIn(worksheet?.times, row, column);

/** A format can make a number or a date look like anything, so what most of some rows store counts above their text. */
export function storedType(
  worksheet: Worksheet | undefined,
  rows: readonly number[],
  column: number,
): Partial<ColumnType> {
  const isMost = (columns: Worksheet["numbers"] | undefined) =>
    2 * rows.filter((row) => storedIn(columns, row, column) !== undefined).length > rows.length;
  if (isMost(worksheet?.times)) return { kind: "date", orderIsGuessed: false };
  return isMost(worksheet?.numbers) ? { kind: "number", mark: "." } : {};
}

/** For the model. */
export const remarksOn = ({ lacksResults }: Worksheet): string[] =>
  lacksResults
    ? ["the file stores no result for some formulas, so their cells show the formula; nothing is evaluated"]
    : [];
