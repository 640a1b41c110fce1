import { expect, test } from "vitest";
import { parseHunks, sideBySide } from "./patch";
import { describeSpans, parseSpan, spansBetween } from "./pointing";
import { changedRanges } from "./tokens";

const body = "@@ -9,4 +9,4 @@\n keep\n-let total = 1;\n-gone\n+let sum = 1;\n same\n+added";
const [{ lines }] = parseHunks(
  `diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n${body}\n\\ No newline at end of file\n`,
);
const at = (side, number) => ({ file: "src/a.js", side, number });

test("a replaced line stands beside its replacement, with the changed word marked", () => {
  expect(sideBySide(lines).map((row) => [row.old?.old, row.new?.new])).toEqual([
    [9, 9],
    [10, 10],
    [11, undefined],
    [12, 11],
    [undefined, 12],
  ]);
  expect(changedRanges(lines[1], "old")).toEqual([[4, 9]]);
  expect(changedRanges(lines[3], "new")).toEqual([[4, 7]]);
  expect(lines.at(-1).lacksNewline).toBe(true);
});

test("a patch without hunks, or in another form, has none", () => {
  expect(parseHunks("diff --git a/a b/a\nold mode 100644\nnew mode 100755\n")).toEqual([]);
  expect(parseHunks("- 1 old\n+ 1 new")).toEqual([]);
});

test("the model gets the path, the side, the numbers and the hunk", () => {
  const { display, elements } = describeSpans(spansBetween(lines, at("old", 11), at("old", 10)), [lines]);
  expect(display).toBe("a.js:10-11 (old)");
  expect(elements).toEqual([
    {
      id: "src/a.js:old:10-11",
      type: "diff",
      file: "src/a.js",
      side: "old",
      lines: "10-11",
      text: "let total = 1;\ngone",
      hunk: body,
    },
  ]);
  expect(parseSpan(elements[0].id)).toEqual([{ file: "src/a.js", side: "old", first: 10, last: 11 }]);
});

test("a selection from one side to the other has a row for each", () => {
  const { elements } = describeSpans(spansBetween(lines, at("old", 11), at("new", 11)), [lines]);
  expect(elements.map(({ id }) => id)).toEqual(["src/a.js:old:11", "src/a.js:new:10-11"]);
});
