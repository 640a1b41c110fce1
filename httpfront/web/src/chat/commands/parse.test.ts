import { expect, test, vi } from "vitest";
import { parseCommand } from "./parse";

vi.mock("../../state/drafts", () => ({}));

test.each([
  ["!ls -l", "!", "ls -l"],
  [" !! cat a\ncat b\n", "!!", "cat a\ncat b"],
  ["/new\nsome text", "new", "some text"],
  [" /scoped-models ", "scoped-models", ""],
])("%j is a command", (text, name, argument) => {
  expect(parseCommand(text)).toEqual({ name, argument });
});

test.each(["hello!", "/skill:new x", "/newer", "/export/data.csv is empty", "/!", "see /new"])(
  "%j is a prompt",
  (text) => {
    expect(parseCommand(text)).toBeUndefined();
  },
);
