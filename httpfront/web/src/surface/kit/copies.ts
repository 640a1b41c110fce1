/**
 * How every surface's anchors tell content from its copies. Each way gives nothing where it cannot be sure, so that a
 * note or a mention never slides onto a copy.
 */

/** Finds the items that have no copy, by any of their signatures. */
export function uniqueBySignature<T>(
  items: Iterable<T>,
  signaturesOf: (item: T) => string[],
): ReadonlyMap<string, T | undefined> {
  const unique = new Map<string, T | undefined>();
  for (const item of items) {
    for (const signature of signaturesOf(item)) unique.set(signature, unique.has(signature) ? undefined : item);
  }
  return unique;
}

/** Which of several equal items one is. */
export interface Rank {
  index: number;
  copies: number;
}

export const rankAmong = <T>(equal: readonly T[], item: T): Rank => ({
  index: equal.indexOf(item),
  copies: equal.length,
});

/** A rank holds only while no copy has come or gone. */
export const findByRank = <T>(equal: readonly T[], { index, copies }: Rank): T | undefined =>
  equal.length === copies ? equal[index] : undefined;

/** Counts the neighbours on one side that are as they were, from the nearest up to the first that is not. */
export function countSameNeighbours(reach: number, isSame: (distance: number) => boolean): number {
  let distance = 0;
  while (distance < reach && isSame(distance)) distance++;
  return distance;
}

/** A copy by where it starts, with the number of an anchor's neighbours that it has. */
export interface ScoredCopy {
  start: number;
  score: number;
}

/** -1 if there are no copies. */
export const bestScore = (copies: ScoredCopy[]): number =>
  copies.reduce((best, { score }) => Math.max(best, score), -1);

/** Where the one copy starts that has the most neighbours, if it has more than another copy had when the anchor was made. */
export function findByNeighbours(copies: ScoredCopy[], copyScore: number): number | undefined {
  const best = bestScore(copies);
  const [first, second] = copies.filter(({ score }) => score === best);
  return best > copyScore && !second ? first?.start : undefined;
}

/** Finds all the parts of an anchor, or gives nothing. */
export function findAll<Part, Found>(
  parts: readonly Part[],
  find: (part: Part) => Found | undefined,
): Found[] | undefined {
  const found = parts.map((part) => find(part));
  return found.every((each) => each !== undefined) ? found : undefined;
}

/** An anchor as a note or a message has stored it. Undefined if there is none of that version. */
export function storedAnchor<Anchor extends { version: number }>(
  stored: unknown,
  version: Anchor["version"],
): Anchor | undefined {
  return Object(stored).version === version ? (stored as Anchor) : undefined;
}
