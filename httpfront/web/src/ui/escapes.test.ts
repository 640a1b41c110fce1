import { expect, test } from "vitest";
import { keepStyles, plainText } from "./escapes";

test.each([
  ["a link", "\x1b]8;;https://example.com\x1b\\docs\x1b]8;;\x07", "docs"],
  ["cursor movement", "\x1b[2K\x1b[1A\x1b[?25lup\x1b7\x1b8", "up"],
  ["a character set", "a\x1b(Bb", "ab"],
  ["Pi's cursor marker", "a\x1b_pi:c\x07b", "ab"],
  ["an underline style with colons", "\x1b[4:3mwavy", "wavy"],
  ["a bell", "a\x07\tb\r\n", "a\tb\r\n"],
  ["a colour that was cut short", "a\x1b[38;2;1…", "a…"],
  ["an image that was cut short", "\x1b_Ga=T;AAAA…\nnext", "\nnext"],
])("%s leaves no trace", (_name, text, wanted) => {
  expect([keepStyles(text), plainText(text)]).toEqual([wanted, wanted]);
});

test("colours are kept for display, and dropped from plain text", () => {
  const text = "\x1b[1;38;2;1;2;3mred\x1b[m";
  expect([keepStyles(text), plainText(text)]).toEqual([text, "red"]);
});
