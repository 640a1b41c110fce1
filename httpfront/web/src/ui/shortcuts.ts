/**
 * Tells which shortcut a key press is, on any keyboard layout. A letter goes by its label, so Ctrl+Z is the key marked Z on
 * a German keyboard. A key that gives no ASCII, as on a Russian one, goes by the Latin letter that is also printed on it.
 */

/** The browser's event or React's. */
export interface Press extends Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey"> {
  code?: string;
  keyCode?: number;
  target?: EventTarget | null;
  getModifierState?(modifier: "AltGraph"): boolean;
}

let lastAltWasAltGr = false;

/**
 * On Windows, Ctrl with the left Alt types what AltGr types, and browsers report the character in the same way for both.
 * Only the press of the modifier itself tells them apart. Call once, before any listener that stops key events.
 */
export function watchAltGrKey(): void {
  const remember = ({ key, code }: KeyboardEvent) => {
    if (key === "Alt" || key === "AltGraph") lastAltWasAltGr = key === "AltGraph" || code === "AltRight";
  };
  addEventListener("keydown", remember, { capture: true });
}

/**
 * Names a press as the docs do: "Ctrl+Shift+Z", "Alt+Enter", "J" or "?". Cmd counts as Ctrl.
 *
 * A character that is typed with the AltGr key is only that character. So is one that Ctrl+Alt types while the user
 * `isTyping`. Anywhere else Ctrl+Alt makes a shortcut, whose character must not replace what is selected.
 */
export function shortcutOf(press: Press, isTyping = hasCaret(press.target)): string {
  const asAltGr = typesWithAltGr(press);
  if (asAltGr && (lastAltWasAltGr || isTyping)) return press.key;
  const key = latinKey(press);
  // Layouts differ in which digits and signs need Shift.
  const shiftCounts = !/^[!-@[-`{-~]$/.test(press.key);
  const modifiers = [
    (press.ctrlKey || press.metaKey || asAltGr) && "Ctrl",
    (press.altKey || asAltGr) && "Alt",
    press.shiftKey && shiftCounts && "Shift",
  ];
  return [...modifiers.filter(Boolean), key.length === 1 ? key.toUpperCase() : key].join("+");
}

/** The press's `key` as it would be with a Latin layout, in lower case. */
export function latinKey({ key = "", code = "", keyCode = 0 }: Press): string {
  if (!isCharacter(key)) return key;
  if (/^[ -~]$/.test(key)) return key.toLowerCase();
  // The key code follows the layout's letters, where `code` is only a place on the keyboard.
  const letter = String.fromCharCode(keyCode);
  if (/[A-Z]/.test(letter)) return letter.toLowerCase();
  return code === "Period" ? "." : (/^(?:Key|Digit)(.)$/.exec(code)?.[1]?.toLowerCase() ?? key);
}

/** Whether the press would put a character or an accent into a text field. */
export function typesCharacter(press: Press): boolean {
  return isCharacter(press.key) && !press.metaKey && (!press.ctrlKey || typesWithAltGr(press));
}

/**
 * Chrome and Firefox report such a character with AltGraph alone, and older browsers on Windows with Ctrl and Alt. AltGraph
 * beside Alt is no AltGr: Firefox reports a Mac's Option key that way.
 */
export function typesWithAltGr(press: Press): boolean {
  const { key, ctrlKey, altKey, metaKey } = press;
  if (metaKey || ctrlKey !== altKey || !isCharacter(key)) return false;
  return ctrlKey ? !isPlainKey(key) : press.getModifierState?.("AltGraph") === true;
}

/** Whether this is a letter of an alphabet such as Cyrillic, Greek or Hebrew. The micro sign belongs to none. */
export const isNonLatinLetter = (key: string) => /^(?![\p{sc=Latin}\p{sc=Common}])\p{L}$/u.test(key);

/** Where Ctrl+Alt types nothing, the event has the character that the key gives by itself. */
const isPlainKey = (key: string) => /^[a-z\d ]$/i.test(key) || isNonLatinLetter(key);

const isCharacter = (key: string) => /^(.|Dead)$/u.test(key);

/** Whether the target takes text, and none is selected in it. */
function hasCaret(target: Press["target"]): boolean {
  const element = target as Partial<HTMLInputElement> | null | undefined;
  if (!element?.matches?.(":read-write")) return false;
  return element.isContentEditable
    ? getSelection()?.isCollapsed === true
    : element.selectionStart === element.selectionEnd;
}

/** A shortcut's name with the signs of a Mac's keys, if that is what the user has. */
export const asOnKeyboard = (keys: string) =>
  navigator.userAgent.includes("Mac") ? keys.replace("Ctrl", "⌘").replace("Alt", "⌥") : keys;
