import type { KeyboardEvent } from "react";

/** Safari ends a composition before the Enter that confirms it, which then shows only by its key code. */
export function belongsToIME({ nativeEvent }: KeyboardEvent): boolean {
  return nativeEvent.isComposing || nativeEvent.keyCode === 229;
}

/** Where an arrow key moves in a list that wraps around; undefined for other keys. */
export function arrowTarget({ key }: KeyboardEvent, at: number, count: number): number | undefined {
  if (count === 0 || (key !== "ArrowDown" && key !== "ArrowUp")) return undefined;
  return (at + (key === "ArrowDown" ? 1 : -1) + count) % count;
}
