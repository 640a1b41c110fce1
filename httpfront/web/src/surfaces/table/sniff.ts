/** What a file does not declare: its separator, and which row is its header. */

import { OpenQuoteError, type Separator, scanLines, separators } from "./csv";

export const sampleRows = 50;

/** The separator that splits the first rows most evenly, or `usual` if none splits a fair share of them. */
export function sniffSeparator(text: string, usual: Separator): Separator {
  const declared = separators.find((separator) => text.startsWith(`sep=${separator}`));
  if (declared) return declared;
  let best = { separator: usual, score: 0 };
  for (const separator of separators) {
    const widths = sampleWidths(text, separator);
    const split = widths.filter((width) => width > 1);
    const even = split.filter((width) => width === commonest(split));
    const score = split.length + even.length;
    const plausible =
      separator === usual || (split.length * 3 > widths.length && even.length >= Math.min(2, widths.length));
    if (plausible && score > best.score) best = { separator, score };
  }
  return best.separator;
}

function sampleWidths(text: string, separator: Separator): number[] {
  const widths = [];
  try {
    for (const { raw, width } of scanLines(text, { separator, quotes: true })) {
      if (raw !== "" && widths.push(width) === sampleRows) break;
    }
  } catch (error) {
    // The rows up to a broken quote still count; reading the file reports it.
    if (!(error instanceof OpenQuoteError)) throw error;
  }
  return widths;
}

/** The index of the header among the first rows, past any title and notes; -1 if the data starts without one. */
export function sniffHeader(rows: string[][]): number {
  const filled = rows.map((values) => values.filter((value) => value.trim() !== ""));
  const usual = commonest(filled.map(({ length }) => length).filter((count) => count > 1)) ?? 1;
  const index = filled.findIndex(({ length }, row) => {
    const first = rows[row]?.[0] ?? "";
    if (/^#\s/.test(first) && length !== usual) return false;
    // A data frame leaves the header of its index column empty.
    return length * 2 > usual || (length > 0 && length === usual - 1 && first === "");
  });
  return filled[index]?.some((value) => !/^[-+\d.,\s]+$/.test(value)) ? index : -1;
}

/** The larger wins a tie. */
function commonest(counts: number[]): number | undefined {
  const groups = [...Map.groupBy(counts, (count) => count)];
  return groups.sort(([a, as], [b, bs]) => bs.length - as.length || b - a)[0]?.[0];
}
