import type { MouseEvent } from "react";

const running = new WeakSet<EventTarget>();

/**
 * A button's click handler that ignores clicks until its action has ended. It also ignores the second click of a
 * double click, which may land on another button that has taken the first one's place.
 */
export function singleClick(action: () => unknown): (event: MouseEvent) => Promise<void> {
  return async ({ currentTarget: button, detail }) => {
    if (detail > 1 || running.has(button)) return;
    running.add(button);
    try {
      await action();
    } finally {
      running.delete(button);
    }
  };
}
