/** A file has no place to say which row is its header, so the browser remembers a choice across reopenings. */

import { headerRow, type Sheet, withHeader } from "./sheet";
import { sampleRows } from "./sniff";

interface Choice {
  /** -1 for none. */
  row: number;
  raw?: string;
}

const storageKey = (path: string) => `easel.table.header.1:${path}`;

export function rememberHeader(path: string, sheet: Sheet): void {
  const row = headerRow(sheet);
  try {
    if (sheet.chosenHeader === undefined) localStorage.removeItem(storageKey(path));
    else localStorage.setItem(storageKey(path), JSON.stringify({ row, raw: sheet.rows[row]?.raw }));
  } catch {
    // If storage is full, the choice holds until the file is closed.
  }
}

/** The chosen row is found by its text, since lines may have come or gone above it, or else by its place. */
export function recallHeader(path: string, sheet: Sheet): Sheet {
  const choice: Choice | null = JSON.parse(localStorage.getItem(storageKey(path)) ?? "null");
  if (!choice || choice.row >= sheet.rows.length) return sheet;
  const isSame = ({ raw }: Sheet["rows"][number]) => raw === choice.raw;
  const moved = sheet.rows.slice(0, choice.row + sampleRows).findIndex(isSame);
  return withHeader(sheet, moved < 0 || sheet.rows[choice.row]?.raw === choice.raw ? choice.row : moved);
}
