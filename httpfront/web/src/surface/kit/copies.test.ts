import { expect, test } from "vitest";
import {
  bestScore,
  countSameNeighbours,
  findAll,
  findByNeighbours,
  findByRank,
  rankAmong,
  storedAnchor,
  uniqueBySignature,
} from "./copies";

test("a signature names an item only if no other has it, however many do", () => {
  const unique = uniqueBySignature(["ax", "ay", "az", "bz"], (item) => [...item]);
  expect([..."abxyzq"].map((letter) => unique.get(letter))).toEqual([
    undefined,
    "bz",
    "ax",
    "ay",
    undefined,
    undefined,
  ]);
});

test("a rank holds only among as many copies", () => {
  const rank = rankAmong(["a", "b", "c"], "b");
  expect(findByRank(["A", "B", "C"], rank)).toBe("B");
  expect(findByRank(["B", "C"], rank)).toBeUndefined();
  expect(findByRank(["new", "A", "B", "C"], rank)).toBeUndefined();
});

test("neighbours count up to the first that differs, and no further than the reach", () => {
  expect(countSameNeighbours(8, (distance) => distance !== 2)).toBe(2);
  expect(countSameNeighbours(3, () => true)).toBe(3);
});

test.each([
  ["the only one, which never had a copy", [0], bestScore([]), 0],
  ["the one with the most neighbours", [1, 5, 2], 2, 10],
  ["none of two that are as good", [5, 5, 1], 2, undefined],
  ["none that is no better than a copy was", [2], 2, undefined],
  ["none of none", [], -1, undefined],
])("of some copies, neighbours find %s", (_, scores, copyScore, start) => {
  const copies = scores.map((score, index) => ({ start: 10 * index, score }));
  expect(findByNeighbours(copies, copyScore)).toBe(start);
});

test("the parts of an anchor are found together or not at all", () => {
  const find = (name) => ({ first: 0, second: 4 })[name];
  expect(findAll(["first", "second"], find)).toEqual([0, 4]);
  expect(findAll(["first", "gone"], find)).toBeUndefined();
});

test("only a stored anchor of the known version is read", () => {
  expect(storedAnchor({ version: 1, id: "a" }, 1)).toEqual({ version: 1, id: "a" });
  for (const other of [{ version: 2 }, {}, [], "1", null, undefined]) expect(storedAnchor(other, 1)).toBeUndefined();
});
