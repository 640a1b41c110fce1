import { expect, test } from "vitest";
import { encodeKey, encodePaste } from "./terminal-keys";

test.each([
  [{ key: "a" }, "a"],
  [{ key: "😀" }, "😀"],
  [{ key: "ArrowDown" }, "\x1b[B"],
  [{ key: "ArrowLeft", ctrlKey: true }, "\x1b[1;5D"],
  [{ key: "Delete", altKey: true }, "\x1b[3;3~"],
  [{ key: "Tab", shiftKey: true }, "\x1b[Z"],
  [{ key: "Enter", shiftKey: true }, "\x1b[13;2u"],
  [{ key: "s", ctrlKey: true }, "\x13"],
  [{ key: "ы", code: "KeyS", ctrlKey: true }, "\x13"],
  [{ key: "b", altKey: true }, "\x1bb"],
  [{ key: "@", ctrlKey: true, altKey: true }, "@"],
  [{ key: "v", ctrlKey: true }, undefined],
  [{ key: "i", ctrlKey: true }, undefined],
  [{ key: "c", metaKey: true }, undefined],
  [{ key: "Shift", shiftKey: true }, undefined],
])("%j is sent as %j", (press, sequence) => {
  expect(encodeKey({ shiftKey: false, altKey: false, ctrlKey: false, ...press })).toBe(sequence);
});

test("pasted text cannot end its paste", () => {
  expect(encodePaste("a\x1b[201~\r")).toBe("\x1b[200~a[201~\r\x1b[201~");
});
