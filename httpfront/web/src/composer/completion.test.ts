import { expect, test } from "vitest";
import { complete, triggerAt } from "./completion";

test.each([
  ["/com", "/", "com"],
  ["look at\n@src/a", "@", "src/a"],
  ["@", "@", ""],
])("%j asks for completion", (text, sign, query) => {
  expect(triggerAt(text, text.length)).toMatchObject({ sign, query });
});

test.each(["", "see /etc", "me@example.com", "/name x", "@a "])("%j does not", (text) => {
  expect(triggerAt(text, text.length)).toBeUndefined();
});

test("completing keeps the text around it and quotes a path with spaces", () => {
  const text = "read @my please";
  expect(complete(text, triggerAt(text, 8), "my notes.md")).toEqual({ text: 'read @"my notes.md" please', caret: 20 });
});
