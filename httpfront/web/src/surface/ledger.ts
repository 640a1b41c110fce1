import type { SeenLedger } from "./contract";

/** What an agent last saw of one document. Each session has an agent of its own, so each has its own record. */
export class Ledger implements SeenLedger {
  private readonly bySession = new Map<string, Map<string, string>>();

  constructor(private readonly sessionId: () => string) {}

  remember(id: string, value: string): void {
    this.values().set(id, value);
  }

  isStale(id: string, value: string): boolean {
    return (this.values().get(id) ?? value) !== value;
  }

  forget(id: string): void {
    this.values().delete(id);
  }

  /** Returns a function that puts the record back as it is now. */
  checkpoint(): () => void {
    const sessionId = this.sessionId();
    const copy = new Map(this.values());
    return () => this.bySession.set(sessionId, copy);
  }

  private values(): Map<string, string> {
    const values = this.bySession.get(this.sessionId()) ?? new Map<string, string>();
    this.bySession.set(this.sessionId(), values);
    return values;
  }
}
