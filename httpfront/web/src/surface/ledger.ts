import { createStore, delMany, update } from "idb-keyval";
import type { SeenLedger } from "./contract";

interface Memory {
  stored: Map<string, string>;
  /** Not stored yet. Undefined stands for an element to forget. */
  pending: Map<string, string | undefined>;
}

const database = createStore("easel-seen", "ledgers");
const recentKey = "recent";
const keptLedgers = 100;

/**
 * What an agent last saw of one document. Each session has an agent of its own, and so a memory of its own. It is kept
 * in the browser's database, because the user may change an element after a reload, or in another tab.
 */
export class Ledger implements SeenLedger {
  private readonly memories = new Map<string, Memory>();
  private timer?: ReturnType<typeof setTimeout>;

  /** `key` names the document and the session that it is used in now. */
  constructor(private readonly key: () => string) {}

  remember(id: string, value: string): void {
    this.memory().pending.set(id, value);
  }

  isStale(id: string, value: string): boolean {
    const { stored, pending } = this.memory();
    return ((pending.has(id) ? pending : stored).get(id) ?? value) !== value;
  }

  forget(id: string): void {
    this.memory().pending.set(id, undefined);
  }

  /** Returns a function that takes back what has been recorded since. */
  checkpoint(): () => void {
    const memory = this.memory();
    const pending = new Map(memory.pending);
    return () => {
      memory.pending = pending;
    };
  }

  /** Stores what this tab has recorded, and learns what other tabs have. */
  async sync(): Promise<void> {
    const key = this.key();
    const memory = this.memory();
    try {
      await update<Memory["stored"]>(key, (stored = new Map()) => absorb(memory, stored), database);
      markRecent(key).catch(reportError);
    } catch {
      // Where the browser refuses storage, everything stays pending, and still protects this tab.
    }
  }

  /** Syncs once reads have paused. Storing a large selection takes a while, and no answer may queue behind it. */
  syncSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), 100);
  }

  private memory(): Memory {
    const memory = this.memories.get(this.key()) ?? { stored: new Map(), pending: new Map() };
    this.memories.set(this.key(), memory);
    return memory;
  }
}

function absorb(memory: Memory, stored: Memory["stored"]): Memory["stored"] {
  for (const [id, value] of memory.pending) {
    if (value === undefined) stored.delete(id);
    else stored.set(id, value);
  }
  memory.pending = new Map();
  memory.stored = stored;
  return stored;
}

async function markRecent(key: string): Promise<void> {
  let dropped: string[] = [];
  const reorder = (keys: string[] = []) => {
    const recent = [key, ...keys.filter((other) => other !== key)];
    dropped = recent.splice(keptLedgers);
    return recent;
  };
  await update(recentKey, reorder, database);
  if (dropped.length > 0) await delMany(dropped, database);
}
