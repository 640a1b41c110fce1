import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startPi } from "./fake-pi.mjs";

async function startShell(t) {
  const pi = await startPi(t);
  const stored = [];
  pi.api.sendMessage = (message) => stored.push({ role: "custom", ...message });
  return { pi, stored };
}

test("a command runs with Pi's prefix, and only the output of a single ! is for the model", async (t) => {
  const { pi, stored } = await startShell(t);
  pi.settings = { shellCommandPrefix: "word=prefixed" };
  const result = await pi.serve("shell/run", { command: "printf '\\033[31m%s' $word; exit 3" });
  assert.deepEqual([result.output, result.exitCode, result.cancelled], ["prefixed", 3, false]);
  assert.match(stored[0].content[0].text, /prefixed.*code 3/s);

  await pi.serve("shell/run", { command: "echo private", excludeFromContext: true });
  assert.deepEqual([stored[1].content, stored[1].details.output.trim()], [[], "private"]);
  assert.deepEqual(await pi.emit("context_with_system", { messages: stored }), { messages: [stored[0]] });
});

for (const [name, stop] of Object.entries({
  "an abort": (pi) => pi.serve("shell/abort"),
  "the end of the session": (pi) => pi.emit("session_shutdown", { reason: "new" }),
  "the loss of the sidecar": (pi) => Object.assign(pi.link, { connected: false }),
})) {
  test(`${name} kills a command, which is stored with its output so far`, async (t) => {
    const { pi, stored } = await startShell(t);
    const running = pi.serve("shell/run", { command: "printf begun; sleep 600" });
    while (pi.told("shell/output").length === 0) await sleep(10);
    assert.equal(pi.told("shell/output")[0].delta, "begun");
    await stop(pi);
    await running;
    assert.deepEqual([stored[0].details.output, stored[0].details.cancelled], ["begun", true]);
  });
}

test("only the end of a long output is stored, and the whole is in a file", async (t) => {
  const { pi, stored } = await startShell(t);
  await pi.serve("shell/run", { command: "seq 100000" });
  const { output, truncated, fullOutputPath } = stored[0].details;
  t.after(() => rmSync(fullOutputPath));
  assert.ok(truncated && output.length < 60_000 && output.trim().endsWith("\n100000"));
  assert.equal(readFileSync(fullOutputPath, "utf8").trim().split("\n").length, 100_000);
});
