import { expect, test } from "vitest";
import { merge } from "./draft-merge";

const texts = (...all) => all.map((text) => ({ text, images: [] }));

test.each([
  ["both start from nothing", "", "mine", "theirs", "theirs\n\nmine"],
  ["both make the same change", "a", "a b", "a b", "a b"],
  ["both type at the end", "go", "go left", "go now", "go now left"],
  ["both type Chinese at the end", "你好", "你好世界", "你好朋友", "你好朋友世界"],
  ["a prompt is handed back in the middle of a word", "hel", "hello", "back\n\nhel", "back\n\nhello"],
  ["a prompt that contains the draft is handed back", "a", "b", "a cat\n\na", "a cat\n\nb"],
  ["a prompt is handed back as the draft is emptied", "old", "", "back\n\nold", "back"],
  ["each edits another word", "one two three", "one two 3", "1 two three", "1 two 3"],
  ["both edit the same word", "a red car", "a blue car", "a green car", "a green\n\nblue car"],
  ["both edit the same emoji", "😀", "😁", "😂", "😂\n\n😁"],
  ["the draft is sent while more is typed", "sent", "sent\n\nnext", "", "next"],
  ["the draft is sent while it is rewritten", "say a now", "say b now", "", "say b now"],
  ["the draft is sent while a word grows", "go", "good", "", "good"],
])("%s", (_, base, mine, theirs, merged) => {
  expect(merge(...texts(base, mine, theirs)).text).toBe(merged);
});

test("images that either side added stay, once, and those that either removed go", () => {
  const drafts = ["abc", "bcmx", "actx"].map((urls) => ({ text: "", images: [...urls].map((url) => ({ url })) }));
  expect(merge(...drafts).images.map(({ url }) => url)).toEqual([..."ctxm"]);
});
