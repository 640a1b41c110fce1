import type { KeyboardEvent } from "react";

/**
 * Keeps the keys with which an input method is worked from every text field's handlers, a surface's too. Safari ends a
 * composition before the Enter that confirms it, which then shows only by its key code. Call once.
 */
export function leaveKeysToIME(): void {
  const guard = (event: globalThis.KeyboardEvent) => {
    const isField = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
    const isCommand = /^(Enter|Escape|Tab|Arrow)/.test(event.key);
    if (isField && isCommand && (event.isComposing || event.keyCode === 229)) event.stopImmediatePropagation();
  };
  addEventListener("keydown", guard, { capture: true });
}

/** Where an arrow key moves in a list that wraps around; undefined for other keys. */
export function arrowTarget({ key }: KeyboardEvent, at: number, count: number): number | undefined {
  if (count === 0 || (key !== "ArrowDown" && key !== "ArrowUp")) return undefined;
  return (at + (key === "ArrowDown" ? 1 : -1) + count) % count;
}
