import { expect, test } from "vitest";
import { toRows } from "./rows";

const tokens = { input: 100, output: 6, reasoning: 4, cache: { read: 5, write: 0 } };
const message = (id, info, ...parts) => ({
  info: { id, role: "assistant", time: { created: 1, completed: 2 }, tokens, cost: 1, finish: "tool-calls", ...info },
  parts: parts.map((part, at) => ({ id: `${id}.${at}`, messageID: id, ...part })),
});
const text = (text) => ({ type: "text", text });
const tool = { type: "tool", tool: "read" };

const turn = [
  message("1", { role: "user" }, text("go")),
  message("2", {}, text("Looking."), tool),
  message("3", {}, { type: "reasoning", text: "hm" }, text("\n"), tool),
  message("4", { finish: "stop" }, text("Done.")),
];

test("steps gather across messages, up to what the model says next", () => {
  const [prompt, first, second, ...rest] = toRows(turn);
  expect(prompt.type).toBe("prompt");
  expect(first).toMatchObject({ steps: [], said: text("Looking.") });
  expect(second.steps.map(({ id }) => id)).toEqual(["2.1", "3.0", "3.2"]);
  expect(second).toMatchObject({ said: text("Done."), lastID: "4", end: { tokens: 345, cost: 3 } });
  expect(rest).toEqual([]);
});

test("rows keep their keys as a turn grows", () => {
  const keys = (count) => toRows(turn.slice(0, count)).map(({ key }) => key);
  for (const count of [1, 2, 3]) expect(keys(4).slice(0, keys(count).length)).toEqual(keys(count));
});

test("each failed attempt has a row, even with no content", () => {
  const failed = (id) => message(id, { finish: "error", error: { name: "APIError" } });
  expect(toRows([failed("1"), failed("2")]).map(({ end }) => end.info.id)).toEqual(["1", "2"]);
});

test("a compaction's two messages make one row", () => {
  const rows = toRows([
    message("1", { role: "user", kind: "compaction" }),
    message("2", { kind: "compaction" }, text("summary")),
  ]);
  expect(rows).toMatchObject([{ type: "aside", key: "2" }]);
});

test("another extension's entry follows its message, or comes first if it has none", () => {
  const entries = [
    { id: "late", messageID: "4" },
    { id: "early", messageID: "" },
  ];
  expect(toRows(turn, entries).map(({ type, key }) => (type === "entry" ? key : type))).toEqual([
    "early",
    "prompt",
    "reply",
    "reply",
    "late",
  ]);
});
