/** A cell's value as Excel shows it. */

import { type Cell, type CellValue, dateToSerial } from "hucre";
import { format } from "numfmt";

/** For a date whose format the file leaves to the reader's country, such as Japan's eras. */
const plainDate = "yyyy-mm-dd";
/** Hours, minutes or seconds in brackets count a duration. */
const duration = /\[(h+|m+|s+)\]/i;

export function shownText(value: CellValue, cell: Cell | undefined, countsFrom1904: boolean): string {
  const pattern = cell?.style?.numFmt;
  if (value === null) return "";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value === "string")
    return pattern?.includes("@") && cell?.type !== "error" ? padless(pattern, value) : value;
  if (typeof value === "number") return padless(pattern ?? "General", value);
  // The formatter counts days from 1900, whatever the workbook does.
  return padless(pattern ?? plainDate, dateToSerial(value, countsFrom1904 && duration.test(pattern ?? "")));
}

/** A format pads with spaces to line up digits, which the grid does by itself. A broken one counts as none. */
function padless(pattern: string, value: string | number): string {
  try {
    return pattern === "@" && typeof value === "string" ? value : format(pattern, value).trim();
  } catch {
    return format("General", value);
  }
}
