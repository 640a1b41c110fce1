/** The file has no place to say that an output is stale, so the browser remembers it across reopenings. */

import { outputsDigest } from "./anchors";
import { type Cell, countOf, isStale, metadataOf } from "./cell";

/** A run that leaves the same count, outputs and recorded times cannot be told from none. */
function fingerprint(cell: Cell): string {
  return JSON.stringify([2, countOf(cell), cell.source, outputsDigest(cell), metadataOf(cell).execution]);
}

/** What release 0.1.0 stored. */
const oldFingerprint = (cell: Cell) => `${countOf(cell)} ${cell.source}`;

const storageKey = (path: string) => `easel.notebook.stale:${path}`;

export function rememberStale(path: string, cells: readonly Cell[]): void {
  const stale = cells.filter(isStale).map(fingerprint);
  try {
    if (stale.length > 0) localStorage.setItem(storageKey(path), JSON.stringify(stale));
    else localStorage.removeItem(storageKey(path));
  } catch {
    // If storage is full the mark is lost, but the save must still succeed.
  }
}

export function recallStale(path: string, cells: readonly Cell[]): readonly Cell[] {
  const stored: string[] = JSON.parse(localStorage.getItem(storageKey(path)) ?? "[]");
  if (stored.length === 0) return cells;
  const stale = new Set(stored);
  // Digests of outputs are costly, so only the cells with a remembered source get one.
  const sources = new Set(stored.map((entry) => (entry.startsWith("[") ? JSON.parse(entry)[2] : undefined)));
  const wasStale = (cell: Cell) =>
    stale.has(oldFingerprint(cell)) || (sources.has(cell.source) && stale.has(fingerprint(cell)));
  const marked = cells.map((cell) => (wasStale(cell) ? { ...cell, stored: { ...cell.stored, stale: true } } : cell));
  if (sources.has(undefined)) rememberStale(path, marked);
  return marked;
}
