import { EditorSelection, Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { compareText } from "./compare";
import { anchorRange } from "./follow";

test("Markdown differs by whole blocks, which know their lines, whatever the line ends", () => {
  const before = "# Plan\r\n\r\n```\r\na\r\n\r\nb\r\n```\r\n\r\nKeep.\r\n\r\nDrop.\r\n";
  const after = "# Plan\n\n```\na\n\nc\n```\n\nKeep.\n";
  const { differences, describe } = compareText({ path: "a.md", before, after });
  expect(differences.map(describe)).toMatchObject([
    { text: "Line 3: changed", elementIds: ["L3-L7"], before: "```\na\n\nb\n```", after: "```\na\n\nc\n```" },
    { before: "Drop.", after: "" },
  ]);
});

test.each([
  ["moved up", "bob\ncid\ndee\n", ["L2"]],
  ["reworded below a new line", "new\nann\nbob\nCID\ndee\n", ["L4"]],
  ["reworded with its neighbour", "ann\nBOB\nCID\ndee\n", ["L3"]],
  ["split in two", "ann\nbob\nc\nid\ndee\n", ["L3-L4"]],
  ["deleted", "ann\nbob\ndee\n", []],
  ["deleted above an edited line", "ann\nbob\ndee!\n", []],
  ["edited below a deleted line", "ann\ncid!\ndee\n", ["L2"]],
])("a line that was %s is followed", (_, after, ids) => {
  const { follow } = compareText({ path: "a.txt", before: "ann\r\nbob\r\ncid\r\ndee\r\n", after });
  expect(follow(["L3"]).elementIds).toEqual(ids);
  const earlier = Text.of(["gone", "ann", "bob", "cid", "dee", ""]);
  expect(follow(["L4"], [anchorRange(EditorSelection.range(13, 16), earlier)]).elementIds).toEqual(ids);
});

test("the items of a list that is numbered anew go by their words", () => {
  const { follow } = compareText({ path: "a.md", before: "1. Ann\n2. Bob\n3. Cid\n", after: "1. Bob\n2. Cid\n" });
  expect([follow(["L1"]).elementIds, follow(["L3"]).elementIds]).toEqual([[], ["L2"]]);
});
