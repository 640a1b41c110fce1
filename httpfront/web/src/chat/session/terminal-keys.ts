/** What a terminal sends for the keys that the user presses in the page. */

import { latinKey, type Press } from "../../ui/shortcuts";

export const keys = {
  Escape: "\x1b",
  Tab: "\t",
  Enter: "\r",
  Backspace: "\x7f",
  ArrowUp: "\x1b[A",
  ArrowDown: "\x1b[B",
  ArrowRight: "\x1b[C",
  ArrowLeft: "\x1b[D",
  Home: "\x1b[H",
  End: "\x1b[F",
  Delete: "\x1b[3~",
  PageUp: "\x1b[5~",
  PageDown: "\x1b[6~",
};

/** Undefined for a key that is the browser's or the page's: pasting, going to the composer, and all with Cmd. */
export function encodeKey(press: Press): string | undefined {
  const { key, shiftKey, altKey, ctrlKey, metaKey } = press;
  if (metaKey) return undefined;
  if (Object.hasOwn(keys, key)) {
    return withModifiers(
      keys[key as keyof typeof keys],
      1 + Number(shiftKey) + 2 * Number(altKey) + 4 * Number(ctrlKey),
    );
  }
  if ([...key].length !== 1) return undefined;
  // AltGr comes as Ctrl and Alt, and a Mac's Option key makes characters of its own.
  if (ctrlKey && !altKey) return shiftKey ? undefined : controlCharacter(latinKey(press));
  return altKey && !ctrlKey && /^[a-z]$/.test(key) ? `\x1b${key}` : key;
}

function controlCharacter(key: string): string | undefined {
  return /^[a-hj-uw-z[\]\\]$/.test(key) ? String.fromCharCode(key.charCodeAt(0) & 0x1f) : undefined;
}

/** `modifiers` is in xterm's form, in which 1 means none. */
function withModifiers(sequence: string, modifiers: number): string {
  if (modifiers === 1) return sequence;
  if (sequence === keys.Tab && modifiers === 2) return "\x1b[Z";
  if (sequence.length === 1) return `\x1b[${sequence.charCodeAt(0)};${modifiers}u`;
  return `\x1b[${sequence.slice(2, -1) || 1};${modifiers}${sequence.at(-1)}`;
}

/** A paste is one piece of input. Its text loses any escape, with which it could end the paste and press keys. */
export const encodePaste = (text: string) => `\x1b[200~${text.replaceAll("\x1b", "")}\x1b[201~`;
