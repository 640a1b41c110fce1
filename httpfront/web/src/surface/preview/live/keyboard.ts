/** Passes on what the user types. A field that cannot be seen has the keyboard, since an input method needs one. */

import type { LiveRequest } from "../../../api/wire";
import { shortcutOf, typesCharacter, typesWithAltGr } from "../../../ui/shortcuts";
import { easelKeyOf } from "../protocol";
import { modifiersOf } from "./pointer";

/** The key code of a key that an input method or a phone's keyboard has taken. */
const composingCode = 229;
/** The host takes no larger message. */
const maxPasteLength = 500_000;

interface Target {
  send(request: LiveRequest): void;
  selectedText(): Promise<string>;
  onPickKey(): void;
}

export function passKeyboard(field: HTMLInputElement, { send, selectedText, onPickKey }: Target): void {
  const onKey = (event: KeyboardEvent) => {
    const { key, code, keyCode, type } = event;
    const [down, easelKey, shortcut] = [type === "keydown", easelKeyOf(event), shortcutOf(event)];
    if (easelKey === "pick" && down) {
      event.preventDefault(); // on some layouts it would type a character
      onPickKey();
    }
    // Easel's own keys go on to Easel, so that the keyboard can leave. A paste has its own event.
    if (easelKey || /^Ctrl\+(Shift\+)?V$/.test(shortcut)) return;
    event.stopPropagation();
    if (event.isComposing || keyCode === composingCode || key === "Dead" || key === "Unidentified") return;
    event.preventDefault();
    if (down && /^Ctrl\+[CX]$/.test(shortcut)) void copy(selectedText());
    const isNewLine = key === "Enter" && !event.ctrlKey && !event.metaKey;
    const text = isNewLine ? "\r" : typesCharacter(event) ? key : undefined;
    // With AltGr a key types, although Windows may report Control and Alt as held.
    const modifiers = typesWithAltGr(event) ? 0 : modifiersOf(event);
    send({ key: { down, key, code, keyCode, modifiers, text } });
  };
  field.addEventListener("keydown", onKey);
  field.addEventListener("keyup", onKey);

  // Browsers differ in whether a composition's last input comes before its end or after.
  let isComposing = false;
  field.addEventListener("compositionstart", () => (isComposing = true));
  field.addEventListener("compositionupdate", ({ data }) => send({ text: { text: data, composing: true } }));
  field.addEventListener("compositionend", ({ data }) => {
    send({ text: { text: data, composing: data === "" } });
    [isComposing, field.value] = [false, ""];
  });
  field.addEventListener("input", () => {
    if (isComposing || field.value === "") return;
    send({ text: { text: field.value } });
    field.value = "";
  });
  field.addEventListener("beforeinput", ({ inputType }) => {
    if (isComposing || inputType !== "deleteContentBackward") return;
    for (const down of [true, false]) send({ key: { down, key: "Backspace", code: "Backspace", keyCode: 8 } });
  });
  field.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain").slice(0, maxPasteLength);
    if (text) send({ text: { text } });
  });
}

/** The host's browser has a clipboard of its own, which the user cannot reach. */
async function copy(selected: Promise<string>): Promise<void> {
  const text = await selected;
  if (text) await navigator.clipboard?.writeText(text);
}
