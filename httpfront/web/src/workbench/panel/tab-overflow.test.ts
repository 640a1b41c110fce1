import { expect, test } from "vitest";
import { byLastUse, overflowing } from "./tab-overflow";

// Each letter is a tab. A bar of 500 px has room for four tabs, or for three and the menu.
test.each([
  ["all fit", { earlier: "", tabs: "abcd", front: "d", width: 500 }, ""],
  ["a new tab pushes the oldest out", { earlier: "dcba", tabs: "abcde", front: "e", width: 500 }, "ba"],
  ["one that opens behind is in the bar", { earlier: "abcde", tabs: "abcdef", front: "a", width: 500 }, "cde"],
  ["a click on a tab moves none", { earlier: "edcba", tabs: "abcde", front: "c", width: 500 }, "ba"],
  ["one from the menu comes into the bar", { earlier: "edcba", tabs: "abcde", front: "a", width: 500 }, "cb"],
  ["closing a tab makes room", { earlier: "fedcba", tabs: "abcde", front: "e", width: 500 }, "ba"],
  ["the narrowest bar shows the tab in front", { earlier: "", tabs: "abc", front: "b", width: 0 }, "ca"],
])("%s", (_, { earlier, tabs, front, width }, inMenu) => {
  expect(overflowing(byLastUse([...earlier], [...tabs], front), width)).toEqual([...inMenu]);
});
