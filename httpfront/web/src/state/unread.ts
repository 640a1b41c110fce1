import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Session } from "../api/chat";

interface Seen {
  /** The first visit. History from before it is not news. */
  since: number;
  /** Each session's `time.updated` when it was last on screen. */
  times: Record<string, number>;
}

const name = "easel.seen";

export const useSeen = create<Seen>()(persist(() => ({ since: Date.now(), times: {} }), { name }));

addEventListener("storage", ({ key }) => key === name && useSeen.persist.rehydrate());

export function isUnread({ id, time }: Session, seen: Seen): boolean {
  return time.updated > (seen.times[id] ?? Math.max(seen.since, time.created));
}

export function markSeen({ id, time }: Session): void {
  useSeen.setState(({ times }) => ({ times: { ...times, [id]: time.updated } }));
}
