import { createStore, delMany, update } from "idb-keyval";
import type { ReadValues } from "../surface/contract";

interface SessionValues {
  stored: Map<string, string>;
  /** Not stored yet. Undefined means that the element is to be removed. */
  pending: Map<string, string | undefined>;
}

const database = createStore("easel-seen", "ledgers");
const recentKey = "recent";
const maxStoredDocuments = 100;

/**
 * The value of each element of a document when the agent last read it, separately for each session. They are kept
 * in the browser's database, because the user may change an element after a reload, or in another tab.
 */
export class ReadValueStore implements ReadValues {
  private readonly bySession = new Map<string, SessionValues>();
  private timer?: ReturnType<typeof setTimeout>;

  /** `key` names the document and the session that it is used in now. */
  constructor(private readonly key: () => string) {}

  remember(id: string, value: string): void {
    this.values().pending.set(id, value);
  }

  isStale(id: string, value: string): boolean {
    const { stored, pending } = this.values();
    return ((pending.has(id) ? pending : stored).get(id) ?? value) !== value;
  }

  forget(id: string): void {
    this.values().pending.set(id, undefined);
  }

  /** Returns a function that takes back what has been recorded since. */
  checkpoint(): () => void {
    const values = this.values();
    const pending = new Map(values.pending);
    return () => {
      values.pending = pending;
    };
  }

  /** Stores what this tab has recorded, and learns what other tabs have. */
  async sync(): Promise<void> {
    const key = this.key();
    const values = this.values();
    try {
      await update<SessionValues["stored"]>(key, (stored = new Map()) => mergePending(values, stored), database);
      markRecent(key).catch(console.error);
    } catch {
      // Where the browser refuses storage, everything stays pending, and still protects this tab.
    }
  }

  /** Syncs once reads have paused. Storing a large selection takes a while, and no answer may queue behind it. */
  syncSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), 100);
  }

  private values(): SessionValues {
    const values = this.bySession.get(this.key()) ?? { stored: new Map(), pending: new Map() };
    this.bySession.set(this.key(), values);
    return values;
  }
}

function mergePending(values: SessionValues, stored: SessionValues["stored"]): SessionValues["stored"] {
  for (const [id, value] of values.pending) {
    if (value === undefined) stored.delete(id);
    else stored.set(id, value);
  }
  values.pending = new Map();
  values.stored = stored;
  return stored;
}

async function markRecent(key: string): Promise<void> {
  let dropped: string[] = [];
  const reorder = (keys: string[] = []) => {
    const recent = [key, ...keys.filter((other) => other !== key)];
    dropped = recent.splice(maxStoredDocuments);
    return recent;
  };
  await update(recentKey, reorder, database);
  if (dropped.length > 0) await delMany(dropped, database);
}
