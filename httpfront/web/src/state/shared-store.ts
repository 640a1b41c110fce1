import { create } from "zustand";
import { persist } from "zustand/middleware";

/** A store that outlasts a reload, and follows what the browser's other tabs write to it. */
export function sharedStore<T extends object>(name: string, version: number, initial: T) {
  const store = create<T>()(persist(() => initial, { name, version }));
  addEventListener("storage", ({ key }) => key === name && store.persist.rehydrate());
  if (localStorage.getItem(name) === null) store.setState(initial);
  return store;
}
