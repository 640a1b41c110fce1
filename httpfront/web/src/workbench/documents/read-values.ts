import type { ReadValues } from "../../surface/contract";
import { updateSeen } from "../files/api";

interface SessionValues {
  /** The host's, as of `revision`. */
  stored: Map<string, string>;
  revision: string;
  /** Not sent yet. Undefined means that the element is to be removed. */
  pending: Map<string, string | undefined>;
}

/**
 * The value of each element of a document when the agent last read it, separately for each session. The host keeps
 * them, because the user may change an element after a reload, or in another browser.
 */
export class ReadValueStore implements ReadValues {
  private readonly bySession = new Map<string, SessionValues>();
  private lastSync: Promise<void> = Promise.resolve();
  private timer?: ReturnType<typeof setTimeout>;

  /** `place` names the document and the session that it is used in now. */
  constructor(private readonly place: () => { sessionId: string; path: string }) {}

  remember(id: string, value: string): void {
    this.values().pending.set(id, value);
  }

  recall(id: string): string | undefined {
    const { stored, pending } = this.values();
    return (pending.has(id) ? pending : stored).get(id);
  }

  isStale(id: string, value: string): boolean {
    return (this.recall(id) ?? value) !== value;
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

  /** Sends what this tab has recorded, and learns what other pages have. */
  sync(): Promise<void> {
    return this.exchange(this.place().sessionId, this.values());
  }

  /** Sends what this tab has recorded, if anything. */
  flush(): void {
    for (const [sessionId, values] of this.bySession)
      if (values.pending.size > 0) void this.exchange(sessionId, values);
  }

  /** Flushes once reads have paused. Sending a large selection takes a while, and no answer may queue behind it. */
  flushSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), 100);
  }

  private exchange(sessionId: string, values: SessionValues): Promise<void> {
    // While the host cannot be reached, everything stays pending, and still protects this tab.
    this.lastSync = this.lastSync.then(() => exchange(sessionId, this.place().path, values)).catch(() => {});
    return this.lastSync;
  }

  private values(): SessionValues {
    const values = this.bySession.get(this.place().sessionId) ?? {
      stored: new Map(),
      revision: "",
      pending: new Map(),
    };
    this.bySession.set(this.place().sessionId, values);
    return values;
  }
}

async function exchange(sessionId: string, path: string, values: SessionValues): Promise<void> {
  const sent = [...values.pending];
  const seen = await updateSeen(sessionId, path, {
    known: values.revision,
    set: Object.fromEntries(sent.flatMap(([id, value]) => (value === undefined ? [] : [[id, value]]))),
    forget: sent.flatMap(([id, value]) => (value === undefined ? id : [])),
  });
  values.revision = seen.revision;
  if (seen.values) values.stored = new Map(Object.entries(seen.values));
  for (const [id, value] of sent) {
    if (value === undefined) values.stored.delete(id);
    else values.stored.set(id, value);
    if (values.pending.get(id) === value) values.pending.delete(id);
  }
}
