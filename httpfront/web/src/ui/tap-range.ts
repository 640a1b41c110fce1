/**
 * A finger has no Shift key, and its drag scrolls. So one tap selects a line or a cell, a second selects up to another,
 * and a third starts anew. A touch elsewhere, as on the composer, also starts anew.
 */

import { create } from "zustand";

/** Whether the next tap would end a range. */
export const useAwaitsSecondTap = create(() => false);

let first: { area: Element; place: unknown } | undefined;
let lastPointer = "";
let wasCancelled = false;

function setFirst(tap: typeof first): void {
  first = tap;
  useAwaitsSecondTap.setState(tap !== undefined);
}

/** Call once. */
export function watchTaps(): void {
  const onPress = ({ pointerType, target }: Pick<PointerEvent, "pointerType" | "target">) => {
    lastPointer = pointerType;
    wasCancelled = false;
    if (first && !(isTap() && first.area.contains(target as Node))) setFirst(undefined);
  };
  addEventListener("pointerdown", onPress, { capture: true });
  addEventListener("pointercancel", () => (wasCancelled = true), { capture: true });
  // What a keyboard selects after a tap is no tap.
  addEventListener("keydown", () => onPress({ pointerType: "", target: null }), { capture: true });
}

/** Whether the latest press was a finger's. The mouse events that a browser makes of a tap do not say so. */
export const isTap = (): boolean => lastPointer === "touch";

/** Whether the browser has taken the latest press for scrolling, even if there was nothing left to scroll. */
export const isSwipe = (): boolean => wasCancelled;

/**
 * Takes a tap on a place in `area`, and gives the place where its range starts. That is the place itself, unless the
 * tap is a second one and `canJoin` accepts the first.
 */
export function rangeStart<Place>(area: Element, place: Place, canJoin = (_first: Place) => true): Place {
  const earlier = first?.area === area ? (first.place as Place) : undefined;
  const joins = earlier !== undefined && canJoin(earlier);
  setFirst(joins ? undefined : { area, place });
  return joins ? earlier : place;
}
