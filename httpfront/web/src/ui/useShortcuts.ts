import { useEffect, useEffectEvent } from "react";

/** Runs an action on Ctrl (or Cmd) and its key, unless a surface has already taken that key. */
export function useShortcuts(actions: Record<string, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[`${event.shiftKey ? "Shift+" : ""}${event.key?.toUpperCase()}`];
    if (!action || !(event.ctrlKey || event.metaKey) || event.altKey || event.defaultPrevented) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
