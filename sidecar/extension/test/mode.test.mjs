import assert from "node:assert/strict";
import { test } from "node:test";
import { reportTerminalMode } from "../internals/mode.ts";

/** The mode that a function sees in a worker, as a command's handler and as an event's. */
function modesSeenBy(handler) {
  const handlers = [handler];
  const runner = {
    getCommand: () => ({ handler }),
    createToolContext() {},
    extensions: [{ handlers: new Map([["input", handlers]]) }],
  };
  reportTerminalMode(runner, () => undefined);
  const ctx = { mode: "rpc", ui: { select: () => "rpc" } };
  return [runner.getCommand("any").handler("", ctx), handlers[0]({}, ctx)];
}

test("a worker is a terminal to code that has nothing for RPC mode", () => {
  assert.deepEqual(
    modesSeenBy((_, { mode }) => (mode === "tui" ? mode : "refused")),
    ["tui", "tui"],
  );
  assert.deepEqual(
    modesSeenBy((_, ctx) => ({ ...ctx }).mode),
    ["tui", "rpc"],
  );
});

test("code that has its own way for RPC mode keeps it", () => {
  assert.deepEqual(
    modesSeenBy((_, { mode }) => (mode === "rpc" ? mode : "tui")),
    ["rpc", "rpc"],
  );
  assert.deepEqual(
    modesSeenBy((_, { mode, ui }) => (mode !== "tui" ? ui.select() : mode)),
    ["rpc", "rpc"],
  );
});
