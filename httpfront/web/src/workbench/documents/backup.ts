/** What a document had not saved when its page was reloaded, and the revision that those edits were based on. */
export interface Backup {
  text: string;
  revision: string;
  encoding?: string;
  /** Digests of the texts whose saves had no answer yet. The file may hold one, in place of that revision. */
  sent?: string[];
}

// Only synchronous storage is sure to finish while a page unloads.
const keyOf = (path: string) => `easel.unsaved.1:${path}`;

/** Does nothing if the text does not fit. The browser has asked by then whether to leave with unsaved edits. */
export function storeBackup(path: string, backup: Backup): void {
  withStorage((storage) => storage.setItem(keyOf(path), JSON.stringify(backup)));
}

export function readBackup(path: string): Backup | undefined {
  return withStorage((storage) => JSON.parse(storage.getItem(keyOf(path)) ?? "null") ?? undefined);
}

export function dropBackup(path: string): void {
  withStorage((storage) => storage.removeItem(keyOf(path)));
}

function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
