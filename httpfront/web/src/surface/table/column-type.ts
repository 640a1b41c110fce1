/** What a column holds, by the majority of its values. Sorting, the status bar and the model's profile agree on it. */

import type { Separator } from "./csv";
import { type DateOrder, dateOrderOf, isDate, parseDate } from "./dates";
import { type DecimalMark, decimalMarkOf, isNumber, parseNumber } from "./numbers";

export type Kind = "number" | "date" | "text";

export interface ColumnType {
  kind: Kind;
  mark: DecimalMark;
  order: DateOrder;
  /** No value shows whether the day or the month comes first, so the order is the browser's. */
  orderIsGuessed: boolean;
}

/** A column's type is judged on this many of its values. */
export const typeSample = 2000;

export const kindOf = (text: string): Kind => (isNumber(text) ? "number" : isDate(text) ? "date" : "text");

/** `count` items at most, evenly spread. */
export function spread<T>(items: readonly T[], count: number): readonly T[] {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, at) => items[Math.floor((at * items.length) / count)] as T);
}

/** The texts are trimmed. */
export function typeOf(texts: readonly string[], separator: Separator): ColumnType {
  const sample = spread(texts.filter(Boolean), typeSample);
  const { number = [], date = [], text = [] } = Object.groupBy(sample, kindOf);
  const typed = number.length >= date.length ? number : date;
  const { order, guessed } = dateOrderOf(date);
  return {
    kind: typed.length === 0 || text.length > typed.length ? "text" : typed === number ? "number" : "date",
    // Files have semicolons where the comma is the decimal mark.
    mark: decimalMarkOf(number) ?? (separator === ";" ? "," : "."),
    order,
    orderIsGuessed: guessed,
  };
}

/** What a text sorts by in its column: a date's time, or else a number's size. NaN if it is neither. */
export function magnitude(text: string, { kind, mark, order }: ColumnType): number {
  return kind === "date" ? parseDate(text, order) : parseNumber(text, mark);
}
