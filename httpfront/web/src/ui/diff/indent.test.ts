import { expect, test } from "vitest";
import { indentColumns, splitIndent } from "./indent";

test("a tab reaches to the next stop", () => {
  expect(["a", "  a", "\t\ta", "  \t a\t", ""].map(indentColumns)).toEqual([0, 2, 8, 5, 0]);
});

test("a piece that spans the indent's end keeps its marks on both sides", () => {
  const pieces = [{ text: "\t" }, { text: "  // a", changed: true }, { text: " b" }];
  expect(splitIndent("\t  // a b", pieces)).toEqual([
    [{ text: "\t" }, { text: "  ", changed: true }],
    [{ text: "// a", changed: true }, { text: " b" }],
  ]);
});
