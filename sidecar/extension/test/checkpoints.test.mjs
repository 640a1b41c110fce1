import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { startPi } from "./fake-pi.mjs";

/** A Pi whose sidecar answers about tools only when the test says so. */
async function startWaiting(t) {
  const asked = [];
  const hold = (params) => new Promise((resolve, reject) => asked.push({ params, resolve, reject }));
  const pi = await startPi(t, { answers: { "agent/before-tool": hold, "agent/after-tool": hold } });
  function callTool(toolName = "bash", input = {}) {
    const call = { runs: false };
    pi.emit("tool_call", { toolName, input }).then((result) => Object.assign(call, { runs: !result?.block }));
    return call;
  }
  return { pi, asked, callTool };
}

test("a tool waits for the sidecar, which is told of the file that it is about to write", async (t) => {
  const { asked, callTool } = await startWaiting(t);
  const calls = [callTool("write", { path: "a.txt" }), callTool("search", { path: "b.txt" })];
  await settle();
  assert.deepEqual(
    asked.map(({ params }) => [params.tool, params.path, params.readOnly]),
    [
      ["write", "a.txt", undefined],
      ["search", undefined, true],
    ],
  );
  assert.deepEqual(calls, [{ runs: false }, { runs: false }]);
  asked[0].resolve({});
  asked[1].reject(new Error("the disk is full"));
  await settle();
  assert.deepEqual(calls, [{ runs: true }, { runs: true }]);
});

test("a sidecar that hangs holds up one tool, and no other until it has answered", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { asked, callTool } = await startWaiting(t);
  const first = callTool();
  await settle();
  t.mock.timers.tick(3500);
  await settle();
  const second = callTool();
  await settle();
  assert.deepEqual([first.runs, second.runs], [true, true]);
  assert.equal(asked[1].params.asked, 0, "the sidecar is told that the second tool did not wait");

  for (const { resolve } of asked) resolve({});
  await settle();
  const third = callTool();
  await settle();
  assert.equal(third.runs, false);
});

test("Pi goes on after a tool once the sidecar has seen what it changed", async (t) => {
  const { pi, asked } = await startWaiting(t);
  let goesOn = false;
  pi.emit("tool_execution_end", { toolCallId: "c1" }).then(() => (goesOn = true));
  await settle();
  assert.deepEqual([asked[0].params.callId, goesOn], ["c1", false]);
  asked[0].resolve(null);
  await settle();
  assert.equal(goesOn, true);
});

test("Stop ends the wait", async (t) => {
  const { pi, callTool } = await startWaiting(t);
  const run = new AbortController();
  pi.ctx.signal = run.signal;
  const call = callTool();
  await settle();
  run.abort();
  await settle();
  assert.equal(call.runs, true);
});
