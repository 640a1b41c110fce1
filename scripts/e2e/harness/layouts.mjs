/** Keys of layouts that Playwright does not have, sent to Chromium as the system would. */

async function pressKey(page, held, { key, code, modifiers, text }) {
  const session = await page.context().newCDPSession(page);
  const event = { key, code, modifiers, windowsVirtualKeyCode: code.charCodeAt(code.length - 1) };
  for (const name of held) await page.keyboard.down(name);
  await session.send("Input.dispatchKeyEvent", { type: "keyDown", text, ...event });
  await session.send("Input.dispatchKeyEvent", { type: "keyUp", ...event });
  for (const name of held) await page.keyboard.up(name);
  await session.detach();
}

/** A Russian letter, which is on the key that has `latin`, with "Control" or "Alt" held. */
export function pressRussian(page, key, latin, ...held) {
  const modifiers = Number(held.includes("Alt")) + 2 * Number(held.includes("Control"));
  return pressKey(page, held, { key, code: `Key${latin}`, modifiers });
}

/**
 * Ctrl, `alt` and M on a German keyboard under Windows, where "AltRight" is AltGr. Browsers report the character with
 * AltGraph in place of Ctrl and Alt. The protocol cannot send that modifier, so the page's events are made to have it.
 */
export async function pressGermanM(page, alt) {
  await page.evaluate(() => {
    const prototype = KeyboardEvent.prototype;
    const original = prototype.getModifierState;
    prototype.getModifierState = function (name) {
      return (name === "AltGraph" && this.key === "µ") || original.call(this, name);
    };
  });
  await pressKey(page, ["Control", alt], { key: "µ", code: "KeyM", modifiers: 0, text: "µ" });
}
