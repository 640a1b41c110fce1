import { expect, test } from "vitest";
import { phrasePattern, renderedPattern } from "./phrase";

test("a phrase is found in any case and with any white space, and its marks count", () => {
  expect("İİ A*b\n (c) ab (c)".match(phrasePattern("a*B \t(c)"))).toEqual(["A*b\n (c)"]);
});

test.each([
  ["call `load_all()` **now", "call load_all() now"],
  ["un**believ**able", "unbelievable"],
  ["docs](http://x.y/z) first", "docs first"],
  ["## Plan 1. one - [x] two", "Plan\none\n☑ two"],
  ["| a | b<br>c |", "a\nb\nc"],
  ["caf&eacute; &#38; \\*tea", "café & *tea"],
])("what the page shows for %s is found", (markdown, shown) => {
  expect(renderedPattern(markdown)?.exec(`so ${shown} then`)?.[0]).toBe(shown);
});

test("markup alone shows nothing", () => {
  expect(renderedPattern("** |")).toBeUndefined();
});
