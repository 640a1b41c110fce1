import type { SeenLedger } from "../surface/contract";

/** An entry of the ledger: an address, and what stands there. */
export type Entry = [id: string, value: string];

/** Differs from every value. */
const outdated = "\0";

export function hasSeen(ledger: SeenLedger, id: string): boolean {
  return ledger.isStale(id, outdated) || ledger.isStale(id, "");
}

/**
 * The agent knows what its own insertions, deletions and moves do to addresses, so what it has seen moves along.
 * What the user had changed stays marked as changed. A move without `to` is a deletion.
 */
export function carry(ledger: SeenLedger, moves: { from: Entry; to?: Entry }[]): void {
  const seen = moves.filter(({ from: [id] }) => hasSeen(ledger, id));
  const moved = seen.flatMap(({ from, to }): Entry[] =>
    to ? [[to[0], ledger.isStale(...from) ? outdated : to[1]]] : [],
  );
  for (const { from } of seen) ledger.forget(from[0]);
  for (const entry of moved) ledger.remember(...entry);
}
