import { expect, test } from "vitest";
import { outline } from "./branches";

test("each branch is listed whole, indented from where it forks", () => {
  const nodes = ["a", "ba", "ca", "db", "ec"].map(([id, parentID]) => ({ id, parentID }));
  expect(outline(nodes).map(({ node, indent }) => node.id + indent)).toEqual(["a0", "b1", "d1", "c1", "e1"]);
});

test("a chain of 20,000 stays flat", () => {
  const nodes = Array.from({ length: 20_000 }, (_, at) => ({ id: `${at + 1}`, parentID: at ? `${at}` : "" }));
  expect(outline(nodes).at(-1)).toMatchObject({ node: { id: "20000" }, indent: 0 });
});
