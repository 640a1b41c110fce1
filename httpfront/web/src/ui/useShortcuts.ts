import { useEffect, useEffectEvent } from "react";
import { shortcutOf } from "./shortcuts";

/** Runs an action on its shortcut, such as "Ctrl+K", unless a surface has already taken that key. */
export function useShortcuts(actions: Record<string, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[shortcutOf(event)];
    if (!action || event.defaultPrevented) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
