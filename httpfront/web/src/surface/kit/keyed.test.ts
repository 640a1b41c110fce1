import { expect, test } from "vitest";
import { inheritKeys, revertOrder } from "./keyed";

const list = (letters: string) => [...letters].map((name) => ({ key: name.charCodeAt(0), name }));

test.each([
  ["an insertion", "abc", "abXc", "uabXc", "uabc"],
  ["a deletion", "abc", "ac", "acu", "abcu"],
  ["a move", "abc", "cab", "caub", "aubc"],
  ["an insertion, after the user reordered", "abc", "abXc", "cabX", "cab"],
  ["a deletion, after the user deleted its neighbour", "abc", "ac", "c", "bc"],
  ["nothing, when the user has undone it already", "abc", "acX", "abc", "abc"],
])("reverting %s keeps what the user did since", (_, before, after, current, expected) => {
  expect(revertOrder(list(before), list(after), list(current))).toEqual(list(expected));
});

test("reloaded items keep their keys when they move or change in place", () => {
  const old = list("abc");
  const [added, ...rest] = inheritKeys(old, list("ncaXb"), ({ name }) => name);
  expect(old.map(({ key }) => key)).not.toContain(added.key);
  expect([rest[0].key, rest[1].key, rest[3].key]).toEqual([old[2].key, old[0].key, old[1].key]);
  expect(inheritKeys(old, list("aXc"), ({ name }) => name).map(({ key }) => key)).toEqual(old.map(({ key }) => key));
});
