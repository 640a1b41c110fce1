/** What kind of device shows the page. */

import { useSyncExternalStore } from "react";

/** A finger is the main pointer. Such a device has an on-screen keyboard, and nothing hovers. */
export const isTouchScreen = globalThis.matchMedia?.("(pointer: coarse)").matches ?? false;

/** A narrow window, or a phone on its side. */
const phone = globalThis.matchMedia?.(
  "(max-width: 760px), (pointer: coarse) and (max-width: 960px) and (max-height: 500px)",
);

/** Whether the page has room for only one column. */
export const isPhone = (): boolean => phone.matches;

function onChange(listener: () => void): () => void {
  phone.addEventListener("change", listener);
  return () => phone.removeEventListener("change", listener);
}

export const usePhone = (): boolean => useSyncExternalStore(onChange, isPhone);

/** Keeps `data-phone` on the root element, so that style sheets need not repeat the query. Call once. */
export function markPhone(): void {
  const mark = () => document.documentElement.toggleAttribute("data-phone", isPhone());
  mark();
  onChange(mark);
}
