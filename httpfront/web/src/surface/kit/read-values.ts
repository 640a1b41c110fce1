import type { ReadValues } from "../contract";

/** An element's address, and its value. */
export type Entry = [id: string, value: string];

/** Differs from every value. */
const outdated = "\0";

export const wasRead = (readValues: ReadValues, id: string): boolean => readValues.recall(id) !== undefined;

/**
 * Moves recorded values to their new addresses after the agent's own insertions, deletions and moves.
 * What the user had changed stays marked as changed. A move without `to` is a deletion.
 */
export function moveReadValues(readValues: ReadValues, moves: { from: Entry; to?: Entry }[]): void {
  const read = moves.filter(({ from: [id] }) => wasRead(readValues, id));
  const moved = read.flatMap(({ from, to }): Entry[] =>
    to ? [[to[0], readValues.isStale(...from) ? outdated : to[1]]] : [],
  );
  for (const { from } of read) readValues.forget(from[0]);
  for (const entry of moved) readValues.remember(...entry);
}

/** For where no edit of the agent's has to be guarded, as in a read-only view. */
export const unkept: ReadValues = { remember() {}, recall: () => undefined, isStale: () => false, forget() {} };
