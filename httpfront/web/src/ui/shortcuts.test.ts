import { beforeEach, expect, test, vi } from "vitest";
import { shortcutOf, typesCharacter, watchAltGrKey } from "./shortcuts";

/** `held` names the modifiers that the browser reports. */
const press = (key, code, held = "", fields = {}) => ({
  key,
  code,
  ctrlKey: held.includes("Ctrl"),
  metaKey: held.includes("Cmd"),
  altKey: /Alt\b/.test(held),
  shiftKey: held.includes("Shift"),
  getModifierState: () => held.includes("AltGraph"),
  ...fields,
});

let keyDown: (event: object) => void;
beforeEach(() => {
  vi.stubGlobal("addEventListener", (_, listener) => (keyDown = listener));
  watchAltGrKey();
  keyDown({ key: "Alt", code: "AltLeft" });
});

test.each([
  ["English", press("z", "KeyZ", "Ctrl"), "Ctrl+Z"],
  ["English with Caps Lock", press("P", "KeyP", "Ctrl"), "Ctrl+P"],
  ["English", press("?", "Slash", "Shift"), "?"],
  ["English", press("Enter", "Enter", "Shift"), "Shift+Enter"],
  ["German", press("z", "KeyY", "Ctrl"), "Ctrl+Z"],
  ["German", press("y", "KeyZ", "Ctrl"), "Ctrl+Y"],
  ["German", press("-", "Slash", "Ctrl"), "Ctrl+-"],
  ["German on Linux", press("m", "KeyM", "Ctrl Alt"), "Ctrl+Alt+M"],
  ["German on Linux", press("\\", "Minus", "Ctrl AltGraph"), "Ctrl+\\"],
  ["Russian", press("Я", "KeyZ", "Ctrl Shift"), "Ctrl+Shift+Z"],
  ["Russian", press("ь", "KeyM", "Ctrl Alt"), "Ctrl+Alt+M"],
  ["Russian", press("ю", "Period", "Ctrl"), "Ctrl+."],
  ["Russian", press("о", "KeyJ"), "J"],
  ["French", press(".", "Comma", "Ctrl Shift"), "Ctrl+."],
  ["French", press("à", "Digit0"), "0"],
  ["Dvorak", press("p", "KeyR", "Ctrl"), "Ctrl+P"],
  ["a Mac", press("µ", "KeyM", "Cmd Alt"), "Ctrl+Alt+M"],
  ["a Mac's Firefox", press("π", "KeyP", "Cmd Alt AltGraph"), "Ctrl+Alt+P"],
  ["a French Mac", press("µ", "Semicolon", "Cmd Alt", { keyCode: 77 }), "Ctrl+Alt+M"],
  ["a Mac's Firefox", press("µ", "KeyM", "Alt AltGraph"), "Alt+M"],
])("on %s, a press is the same shortcut in a text field and outside one (%#)", (_, event, expected) => {
  expect([shortcutOf(event, true), shortcutOf(event, false)]).toEqual([expected, expected]);
});

test.each(["AltGraph", "Ctrl Alt", "Ctrl Alt AltGraph"])("µ that comes with %s is told from Ctrl+Alt+M", (held) => {
  const micro = press("µ", "KeyM", held);
  expect([shortcutOf(micro, true), shortcutOf(micro, false)]).toEqual(["µ", "Ctrl+Alt+M"]);
  keyDown({ key: "AltGraph", code: "AltRight" });
  expect([shortcutOf(micro, true), shortcutOf(micro, false)]).toEqual(["µ", "µ"]);
});

test("only a press that gives a character types", () => {
  const typing = [press("@", "KeyQ", "Ctrl Alt"), press("€", "KeyE", "AltGraph"), press("[", "Digit5", "Alt")];
  const others = [press("g", "KeyG", "Ctrl Alt"), press("п", "KeyG", "Ctrl Alt"), press("я", "KeyZ", "Ctrl")];
  expect([...typing, ...others, press("F2", "F2")].filter(typesCharacter)).toEqual(typing);
});
