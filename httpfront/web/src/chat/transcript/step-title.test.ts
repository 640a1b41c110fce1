import { expect, test } from "vitest";
import { failureOf, titleOf } from "./step-title";

const step = (tool, input, state = {}) => ({ tool, state: { status: "completed", input, ...state } });
const attached = "/pi/easel/attachments/0198c0de-0000-7000-8000-000000000001/0123456789ab/run.log";

test.each([
  [step("surface_open", { path: attached }), "Opened run.log"],
  [step("read", { path: attached }), "read run.log"],
  [step("bash", { command: `wc ${attached}` }), `bash wc ${attached}`],
  [step("lookup", { limit: 3, term: "zebra" }), "lookup zebra"],
  [step("fetch", { format: "md", url: "http://a.test" }), "fetch http://a.test"],
  [step("surface_apply", {}, { metadata: { document: "/p/plan.excalidraw" } }), "Edited plan.excalidraw"],
  [step("mcp__team_docs__search", { query: "q" }, { metadata: { server: "team-docs" } }), "team-docs · search q"],
])("a step names what it did (%#)", (part, want) => {
  expect(Object.values(titleOf(part)).join(" ").trim()).toBe(want);
});

test("an edit that failed does not read as done", () => {
  expect(titleOf(step("surface_apply", { path: "a.csv" }, { status: "error" })).name).not.toMatch(/Edited/);
});

test.each([
  ["lookup", "\x1b[31mNo entry\x1b[0m\n  at lookup.ts:1", "No entry"],
  ["bash", "much output\n\nCommand timed out after 5 seconds", "Command timed out after 5 seconds"],
  ["codemode", "Script failed\nTypeError: x is not a function", "TypeError: x is not a function"],
])("a failed %s step gives its reason", (tool, error, want) => {
  expect(failureOf(step(tool, {}, { status: "error", error }))).toBe(want);
});
