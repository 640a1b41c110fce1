import { EditorSelection, EditorState, Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { seeded } from "../kit/testing";
import { anchorRange, findRange, rewrite } from "./follow";
import { describe, selectionOf } from "./lines";

const doc = (text) => Text.of(text.split("\n"));
const rangeOf = (text, part) => EditorSelection.range(text.indexOf(part), text.indexOf(part) + part.length);

function after(old, part, next) {
  const { changes, selection } = rewrite(doc(old), doc(next), [rangeOf(old, part)]);
  expect(EditorState.create({ doc: old }).update({ changes }).newDoc.toString()).toBe(next);
  return selection && describe(selection.main, doc(next));
}

test.each([
  ["two\n", "x\ny\none\ntwo\nTHREE 3", { id: "L4", text: "two" }],
  ["one\ntwo\n", "three 3\none\ntwo", { id: "L2-L3", text: "one\ntwo" }],
  ["three", "x\none\ntwo\nthree 4", { id: "L4", selected: "three" }],
  ["two\n", "one\ntwo!\nthree 3", undefined],
  ["one\ntwo\n", "one\ntwo!\nthree 3", undefined],
  ["two\n", "one\nthree 3", undefined],
])("the selection %j in the rewritten file %j", (part, next, expected) => {
  expect(after("one\ntwo\nthree 3", part, next)).toEqual(expected && expect.objectContaining(expected));
});

test("any rewrite gives the new text, and a selection that survives it has the same text", () => {
  const { below, pick } = seeded(3);
  const file = () => Array.from({ length: 1 + below(9) }, () => pick(["a", "b", "", "c", `${below(9)}`])).join("\n");
  for (let round = 0; round < 500; round++) {
    expect(after(`z\n${file()}`, "z\n", `${file()}\nz\n${file()}`).text).toBe("z");
    expect(after(`${file()}\nz`, "z", file())).toBeUndefined();
  }
});

test("a note finds its words in another version, unless their line has changed", () => {
  const anchor = JSON.parse(JSON.stringify(anchorRange(rangeOf("a\nb c\nd", "c"), doc("a\nb c\nd"))));
  expect(findRange(anchor, doc("x\ny\nb c\nz"))).toMatchObject({ from: 6, to: 7 });
  expect(findRange(anchor, doc("a\nb d\nd"))).toBeUndefined();
});

test.each([
  [["b\nc\n"], "stream.go:2-3", "lines 2-3"],
  [["b"], "stream.go:2", "line 2"],
  [["a", "c\nd"], "stream.go:1,3-4", "lines 1, 3-4"],
])("the selection %j is named %s", (parts, display, summary) => {
  const ranges = parts.map((part) => rangeOf("a\nb\nc\nd", part));
  expect(selectionOf("/p/stream.go", ranges, doc("a\nb\nc\nd"))).toMatchObject({ resource: { display }, summary });
});
