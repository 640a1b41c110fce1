import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { ChangedFile } from "../../api/wire";
import { hashText } from "../kit/anchor";

const maxSeen = 10_000;

interface Preferences {
  split: boolean;
  /** Hashes of the changes that the user has ticked, oldest first. */
  seen: number[];
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ split: false, seen: [] }), { name: "easel.changes", version: 1 }),
);

/** A file that changes again is no longer seen. */
export const seenKey = (session: string, { file, before, after }: ChangedFile): number =>
  hashText(JSON.stringify([session, file, before, after]));

export function setSeen(key: number, isSeen: boolean): void {
  void usePreferences.persist.rehydrate(); // another tab may have ticked files
  const others = usePreferences.getState().seen.filter((other) => other !== key);
  usePreferences.setState({ seen: isSeen ? [...others, key].slice(-maxSeen) : others });
}
