/** Joins a header of several rows, such as seasons above "sold" and "returned", into one name for each column. */

import { kindOf } from "./column-type";
import { bodyRows, isYear } from "./header";

const maxHeight = 4;

export interface Header {
  /** Its first and its last row. Both are -1 if there is no header. */
  top: number;
  row: number;
  names: string[];
}

/**
 * Takes a table's first rows, and the one of them that is a header. Rows next to it count if they name more columns.
 * Empty rows between them make no difference.
 */
export function stackedHeader(rows: string[][], found: number): Header {
  if (found < 0) return { top: -1, row: -1, names: [] };
  const filled = [...rows.entries()].filter(([, values]) => values.some((value) => value.trim()));
  const indexes = filled.map(([index]) => index);
  const { top, row, names } = bestStack(
    filled.map(([, values]) => values),
    indexes.indexOf(found),
  );
  return { top: indexes[top] ?? found, row: indexes[row] ?? found, names };
}

function bestStack(rows: string[][], found: number): Header {
  let best = { top: found, row: found, names: rows[found] ?? [] };
  const lines = rows.map((values) => values.map((value) => value.trim()));
  const alone = countNames(best.names);
  let [highest, lowest] = [found, found];
  while (found - highest + 1 < maxHeight && isLabelRow(lines[highest - 1])) highest--;
  while (lowest - found + 1 < maxHeight && continuesHeader(lines, found, lowest + 1)) lowest++;
  for (let row = found; row <= lowest; row++) {
    for (let top = found; top >= highest && row - top < maxHeight; top--) {
      if (top < found && isTitle(lines[top])) continue;
      const stack = lines.slice(top, row + 1);
      const names = namesOf(stack);
      // One more name may be chance, as with a line of units or a key and its value.
      const isClear = countNames(names) >= alone + (stack.some(hasRepeats) ? 1 : 2);
      if (isClear && countNames(names) > countNames(best.names)) best = { top, row, names };
    }
  }
  return best;
}

const countNames = (names: string[]) => new Set(names.map((name) => name.trim()).filter(Boolean)).size;

const hasRepeats = (line: string[]) => countNames(line) < line.filter(Boolean).length;

const isLabelRow = (line: string[] = []) =>
  line.some(Boolean) && line.every((value) => !value || kindOf(value) === "text" || isYear(value));

/** A title, or a key and its value, starts in the first column. */
const isTitle = (line: string[] = []) =>
  line[0] !== "" && line.filter(Boolean).length <= 2 && !line.slice(2).some(Boolean);

/**
 * A row of data has values both in the columns of words and in those of numbers or dates. A header's further row has
 * words above the numbers or dates.
 */
function continuesHeader(lines: string[][], found: number, row: number): boolean {
  const [line = [], body] = [lines[row], lines.slice(row + 1, row + 1 + bodyRows)];
  if (!isLabelRow(line)) return false;
  const holdsFigures = (column: number) => {
    const values = body.flatMap((values) => values[column] || []);
    return 2 * values.filter((value) => kindOf(value) !== "text").length >= Math.max(1, values.length);
  };
  const columns = [...line.keys()];
  const filled = columns.filter((column) => line[column]);
  if (filled.every(holdsFigures)) return !filled.some((column) => isYear(line[column]) && isYear(body[0]?.[column]));
  // Under a row of groups, it may also name the columns of words that have no name yet.
  const needsName = (column: number) => holdsFigures(column) || !lines[found]?.[column];
  const isStack = row > found + 1 || hasRepeats(lines[found] ?? []);
  return columns.some(holdsFigures) && filled.every(needsName) && isStack;
}

/** A label that has others below it also stands over the unlabelled columns to its right, as a merged cell does. */
function namesOf(stack: string[][]): string[] {
  const width = Math.max(...stack.map(({ length }) => length));
  const filled = stack.map((line, level) => {
    const hasLower = (column: number) => stack.slice(level + 1).some((lower) => lower[column]);
    let group = "";
    return Array.from({ length: width }, (_, column) => {
      const own = line[column] ?? "";
      group = hasLower(column) ? own || group : "";
      return own || group;
    });
  });
  return Array.from({ length: width }, (_, column) =>
    [...new Set(filled.flatMap((line) => line[column] || []))].join(" "),
  );
}
