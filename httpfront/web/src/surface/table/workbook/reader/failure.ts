/** Why a workbook cannot be read. The worker has no words, so the page turns a cause into a sentence. */

export type Cause = "protected" | "oldFormat" | "damaged" | "tooMuchXml" | "tooManyCells";

export class Unreadable extends Error {
  constructor(override readonly cause: Cause) {
    super(cause);
  }
}

/** What a workbook may expand to. Its cells are counted from A1 to the last row and column of each sheet. */
export const limits = { xmlBytes: 160 * 2 ** 20, cells: 20_000_000 };
