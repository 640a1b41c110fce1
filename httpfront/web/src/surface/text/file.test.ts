import { expect, test } from "vitest";
import { TextFile } from "./file";

const edited = (content, edit) => {
  const file = new TextFile(content);
  return file.serialize(edit(file.text).split("\n"));
};

test.each(["", "a", "a\n", "\uFEFFa\r\nb\r\n", "a\rb", "a\r\n\n\r\n\nb\n\r\n", "a\u2028b\n"])(
  "%j is saved as it was",
  (content) => {
    expect(edited(content, (text) => text)).toBe(content);
  },
);

test.each([
  ["a\r\nb\r\n", "a\r\nB\r\nnew\r\n"],
  ["\uFEFFa\r\nb", "\uFEFFa\r\nB\r\nnew"],
  ["a\nb\r\nc\nd\r\ne\n", "a\nB\r\nnew\nc\nd\r\ne\n"],
])("an edit of %j keeps its line ends", (content, wanted) => {
  expect(edited(content, (text) => text.replace("b", "B\nnew"))).toBe(wanted);
});
