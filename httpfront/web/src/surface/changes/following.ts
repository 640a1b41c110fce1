/** Changes goes on to each new turn, unless the user has chosen an earlier one. */

import { formatChangesAddress } from "../../ui/diff/address";
import type { SurfaceBridge } from "../contract";
import type { Changes } from "./changes";

/** Has the address that was the newest turn's when it was last shown, so that following outlasts a reload. */
const storageKey = "easel.changes-following.1";

/** Returns a function that stops it. */
export function followNewestTurn(changes: Changes, path: string, bridge: SurfaceBridge): () => void {
  const { address } = changes.routes;
  function follow(): void {
    const newest = changes.get().turns.at(-1)?.messageID;
    if (address.extent !== "turn" || !newest) return;
    const next = formatChangesAddress({ ...address, turn: newest });
    if (next !== path && sessionStorage.getItem(storageKey) !== path) return;
    sessionStorage.setItem(storageKey, next);
    if (next !== path) setTimeout(() => bridge.replace(path, next)); // the view may still be mounting
  }
  follow();
  const unsubscribe = changes.subscribe(follow);
  return () => {
    unsubscribe();
    if (sessionStorage.getItem(storageKey) === path) sessionStorage.removeItem(storageKey);
  };
}

/** The turn that a view opened by itself, as it followed, is not one that the user has looked at. */
export const wasFollowedTo = (path: string): boolean => sessionStorage.getItem(storageKey) === path;
