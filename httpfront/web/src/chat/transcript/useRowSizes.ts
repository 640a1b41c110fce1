import { type RefObject, useLayoutEffect, useState } from "react";
import type { CacheSnapshot, VirtualizerHandle } from "virtua";
import type { ShownSession } from "../../state/shown";

/** About what a row is high on average, in pixels. The list's own guess is so low that it would draw a whole page of rows. */
const typicalRow = 300;

/** The heights of each session's rows when it was last on screen, from the row with the key `first` on. */
const measured = new WeakMap<ShownSession, { first?: string; sizes: CacheSnapshot }>();

/** What the list should know of its rows as it mounts. With their heights, its first frame is already scrolled to the end. */
export function useRowSizes(
  session: ShownSession,
  list: RefObject<VirtualizerHandle | null>,
  first: string | undefined,
) {
  const [cache] = useState<CacheSnapshot>(() => {
    const before = measured.get(session);
    return before && before.first === first ? before.sizes : [[], typicalRow];
  });
  useLayoutEffect(() => {
    const handle = list.current;
    return () => void (handle && measured.set(session, { first, sizes: handle.cache }));
  }, [session, list, first]);
  return cache;
}
