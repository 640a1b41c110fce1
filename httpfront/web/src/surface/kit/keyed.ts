/** A row, column or cell. Its key stays with it when it is edited or moved, and is never saved. */
export interface Keyed {
  readonly key: number;
}

// Items read from a file are keyed by their index, which stays below this.
let lastKey = 2 ** 24;

export function freshKey(): number {
  return ++lastKey;
}

export function byKey<T extends Keyed>(items: readonly T[]): Map<number, T> {
  return new Map(items.map((item) => [item.key, item]));
}

/** Gives the items of a reloaded file the keys that they had: by equal content, or else by place. */
export function inheritKeys<T extends Keyed>(
  old: readonly T[],
  loaded: readonly T[],
  content: (item: T) => string,
): T[] {
  const candidates = Map.groupBy(old.toReversed(), content);
  const matches = loaded.map((item) => candidates.get(content(item))?.pop());
  const unmatched = new Set([...candidates.values()].flat());
  const indexes = new Map(old.map((item, index) => [item, index]));
  let place = -1;
  return loaded.map((item, index) => {
    const next = old[place + 1];
    const match = matches[index] ?? (next && unmatched.delete(next) ? next : undefined);
    if (match) place = indexes.get(match) ?? place;
    return { ...item, key: match?.key ?? freshKey() };
  });
}

/**
 * Takes back the insertions, deletions and moves that led from `before` to `after`, in a list that has been
 * edited since. Items that are still in `current` keep their current content.
 */
export function revertOrder<T extends Keyed>(before: readonly T[], after: readonly T[], current: readonly T[]): T[] {
  const [was, became, is] = [byKey(before), byKey(after), byKey(current)];
  const kept = current.filter(({ key }) => was.has(key) || !became.has(key));
  const restored = before.filter(({ key }) => is.has(key) || !became.has(key)).map((item) => is.get(item.key) ?? item);
  const shared = (items: readonly T[]) => items.filter(({ key }) => became.has(key) && is.has(key));
  // An order that has been changed since is the user's, and wins.
  return sameKeys(shared(after), shared(current)) ? mergeInOrder(restored, kept) : mergeInOrder(kept, restored);
}

/** `current` with the chosen items where `target` has them, and without those that it lacks. */
export function placeAsIn<T extends Keyed>(
  target: readonly T[],
  current: readonly T[],
  chosen: ReadonlySet<number>,
): T[] {
  const is = byKey(current);
  const placed = target.filter(({ key }) => chosen.has(key) || is.has(key)).map((item) => is.get(item.key) ?? item);
  return mergeInOrder(
    current.filter(({ key }) => !chosen.has(key)),
    placed,
  );
}

/** `current` in the order of `target`, as far as that has its items. */
export function orderAsIn<T extends Keyed>(target: readonly T[], current: readonly T[]): T[] {
  const is = byKey(current);
  return mergeInOrder(
    target.flatMap(({ key }) => is.get(key) ?? []),
    current,
  );
}

/**
 * Takes one list as it was keyed by each of two versions. An item that the later version lacks gets the key that it has in
 * the earlier one, as when its deletion has been undone.
 */
export function withEitherKey<T extends Keyed>(
  byLater: readonly T[],
  byEarlier: readonly T[],
  later: readonly T[],
): T[] {
  const [known, taken] = [byKey(later), byKey(byLater)];
  return byLater.map((item, index) => {
    const other = byEarlier[index] ?? item;
    return known.has(item.key) || taken.has(other.key) ? item : other;
  });
}

/** The fewest items that must have moved for `before` to have the order of `after`. */
export function movedKeys(before: readonly Keyed[], after: readonly Keyed[]): Set<number> {
  const places = new Map(before.map(({ key }, index) => [key, index]));
  // For each length, the ascending run of old places that ends lowest.
  type Run = { key: number; place: number; previous?: Run };
  const runs: Run[] = [];
  const moved = new Set<number>();
  for (const { key } of after) {
    const place = places.get(key);
    if (place === undefined) continue;
    let [low, high] = [0, runs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((runs[middle]?.place ?? 0) < place) low = middle + 1;
      else high = middle;
    }
    runs[low] = { key, place, previous: runs[low - 1] };
    moved.add(key);
  }
  for (let run = runs.at(-1); run; run = run.previous) moved.delete(run.key);
  return moved;
}

/** The items of both versions, each removed one after the item that it followed. */
export function withRemoved<T extends Keyed>(before: readonly T[], after: readonly T[]): T[] {
  return mergeInOrder(after, before);
}

export function sameKeys(a: readonly Keyed[], b: readonly Keyed[]): boolean {
  return a.length === b.length && a.every(({ key }, index) => key === b[index]?.key);
}

/** `base`, with each item that only `other` has placed after its predecessor there. */
function mergeInOrder<T extends Keyed>(base: readonly T[], other: readonly T[]): T[] {
  const present = byKey(base);
  let anchor: number | undefined;
  const followers = Map.groupBy(other, ({ key }) => {
    if (!present.has(key)) return anchor;
    anchor = key;
    return null;
  });
  return [...(followers.get(undefined) ?? []), ...base.flatMap((item) => [item, ...(followers.get(item.key) ?? [])])];
}
