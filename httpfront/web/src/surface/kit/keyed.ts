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
