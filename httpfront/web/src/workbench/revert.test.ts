import { expect, test } from "vitest";
import { revertEdit } from "./revert";

const lines = (text) => text.replaceAll(" ", "\n");

test.each([
  ["nothing has changed", "a b c", "a B c", "a B c", "a b c"],
  ["lines were inserted above", "a b c", "a B c", "x y a B c", "x y a b c"],
  ["the lines beside it changed", "a b c", "a B c", "A B C", "A b C"],
  ["it deleted a line", "a b c d", "a c d", "a c D", "a b c D"],
  ["it added a line", "a c", "a b c", "a b c d", "a c d"],
])("an edit is undone when %s", (_, before, after, current, expected) => {
  expect(revertEdit({ before: lines(before), after: lines(after) }, lines(current))).toBe(lines(expected));
});

test.each([
  ["its line changed again", "a b c", "a B c", "a X c"],
  ["its line is gone", "a b c", "a B c", "a c"],
  ["a line took the place of one that it deleted", "a b c", "a c", "a x c"],
])("an edit stays when %s", (_, before, after, current) => {
  expect(revertEdit({ before: lines(before), after: lines(after) }, lines(current))).toBeUndefined();
});

test("an edit stays when undoing it would break JSON", () => {
  expect(revertEdit({ before: lines("[ 1, 2 ]"), after: lines("[ 2 ]") }, lines("[ ]"))).toBeUndefined();
});
