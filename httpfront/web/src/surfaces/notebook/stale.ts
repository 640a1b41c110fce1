/** The file has no place to say that an output is stale, so the browser remembers it across reopenings. */

import { type Cell, isStale } from "./cell";

/** Running the cell again gives it another count, which ends the mark. */
function fingerprint({ source, stored }: Cell): string {
  return `${stored.json.execution_count} ${source}`;
}

const storageKey = (path: string) => `easel.notebook.stale:${path}`;

export function rememberStale(path: string, cells: readonly Cell[]): void {
  const stale = cells.filter(isStale).map(fingerprint);
  try {
    if (stale.length > 0) localStorage.setItem(storageKey(path), JSON.stringify(stale));
    else localStorage.removeItem(storageKey(path));
  } catch {
    // Full storage costs a mark, and must not cost the save.
  }
}

export function recallStale(path: string, cells: readonly Cell[]): readonly Cell[] {
  const stale = new Set(JSON.parse(localStorage.getItem(storageKey(path)) ?? "[]"));
  if (stale.size === 0) return cells;
  return cells.map((cell) =>
    stale.has(fingerprint(cell)) ? { ...cell, stored: { ...cell.stored, stale: true } } : cell,
  );
}
