import { expect, test } from "vitest";
import { complete, enterCompletes, triggerAt } from "./completion";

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

test.each([
  ["install @types/node", "src/types/node-helpers.ts", false],
  ["ask @ann", "src/scanner.ts", false],
  ["/tid", "skill:tidy", true],
  ["@plan", "notes/my plan.md", true],
  ["@src/ma", "src/main.go", true],
  ["@readme", "docs/README.md", true],
])("Enter after %j takes %j: %s", (text, suggestion, takes) => {
  expect(enterCompletes(triggerAt(text, text.length), suggestion)).toBe(takes);
});

test("completing keeps the text around it and quotes a path with spaces", () => {
  const text = "read @my please";
  expect(complete(text, triggerAt(text, 8), "my notes.md")).toEqual({ text: 'read "my notes.md" please', caret: 19 });
});
