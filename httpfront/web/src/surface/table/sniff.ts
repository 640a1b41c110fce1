/** Finds the separator, which a file does not declare. */

import { type Line, OpenQuoteError, type Separator, scanLines, separators } from "./csv";
import { bodyRows, headerRows } from "./header";
import { isNumber } from "./numbers";

export const sampleRows = headerRows + bodyRows;

/** The separator that splits the first rows most evenly, or `usual` if none splits a fair share of them. */
export function sniffSeparator(text: string, usual: Separator): Separator {
  const declared = separators.find((separator) => text.startsWith(`sep=${separator}`));
  if (declared) return declared;
  let best = { separator: usual, score: 0 };
  for (const separator of separators) {
    const widths = sampleLines(text, separator).map(({ width }) => width);
    const split = widths.filter((width) => width > 1);
    const usualWidth = commonest(split);
    const even = split.filter((width) => width === usualWidth);
    // The table comes last, and may be shorter than the lines above it.
    const endsInTable = widths.length >= 3 && widths.slice(-3).every((width) => width > 1);
    const score = split.length + even.length + (endsInTable ? 2 * sampleRows : 0);
    const plausible =
      separator === usual ||
      endsInTable ||
      (split.length * 3 > widths.length && even.length >= Math.min(2, widths.length));
    if (plausible && score > best.score) best = { separator, score };
  }
  return best.separator === "," && isColumnOfNumbers(sampleLines(text, ",")) ? ";" : best.separator;
}

/** Under one name, every comma is inside a number, as in 1,50. */
function isColumnOfNumbers(lines: Line[]): boolean {
  const split = lines.filter(({ width }) => width > 1);
  return split.length > 0 && !isNumber(lines[0]?.raw.trim() ?? "") && split.every(({ raw }) => isNumber(raw.trim()));
}

function sampleLines(text: string, separator: Separator): Line[] {
  const lines = [];
  try {
    for (const line of scanLines(text, { separator, quotes: true })) {
      if (line.raw !== "" && lines.push(line) === sampleRows) break;
    }
  } catch (error) {
    // The rows up to a broken quote still count; reading the file reports it.
    if (!(error instanceof OpenQuoteError)) throw error;
  }
  return lines;
}

/** The larger wins a tie. */
function commonest(counts: number[]): number | undefined {
  const groups = [...Map.groupBy(counts, (count) => count)];
  return groups.sort(([a, as], [b, bs]) => bs.length - as.length || b - a)[0]?.[0];
}
