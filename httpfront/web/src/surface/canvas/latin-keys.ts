import { isNonLatinLetter, latinKey } from "../../ui/shortcuts";

/**
 * Excalidraw knows most of its shortcuts by their Latin letter alone. This gives it that letter for a key of another
 * alphabet, outside its text fields. Call it before the event reaches Excalidraw.
 */
export function giveLatinKey(event: KeyboardEvent): void {
  if (!isNonLatinLetter(event.key) || (event.target as Element).matches(":read-write")) return;
  const key = latinKey(event);
  Object.defineProperty(event, "key", { value: event.shiftKey ? key.toUpperCase() : key });
}
