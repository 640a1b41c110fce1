import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Guard } from "../guard.ts";

/** Returns what became of each plan, and what the gate and the user were asked. */
async function approve(
  plans,
  { gate = () => {}, patched = true, source = "builtin", trusted = true, yes = true } = {},
) {
  const [outcomes, gated, asked] = [[], [], []];
  const names = ["write", "bash"];
  const pi = {
    getActiveTools: () => names,
    getAllTools: () => names.map((name) => ({ name, sourceInfo: { source } })),
  };
  const emitToolCall = async (event) => gated.push({ ...event.input }) && gate(event);
  const guard = new Guard(pi, { runner: patched ? { emitToolCall } : undefined });
  const ui = { confirm: async (title) => asked.push(title) && yes };
  const call = {
    id: "c",
    content: "ops",
    runs: "cells",
    ctx: { cwd: "/p", hasUI: true, ui, isProjectTrusted: () => trusted },
  };
  for (const plan of plans)
    outcomes.push(
      await guard.approve(plan, call).then(
        () => "allowed",
        ({ message }) => message,
      ),
    );
  return { outcomes, gated, asked };
}

const write = { writes: ["/p/a.csv"] };
const run = { run: { program: "python", code: "print(1)" } };

test("a gate that allows or blocks decides without a question", async () => {
  const gate = ({ toolName }) => toolName === "bash" && { block: true, reason: "plan mode" };
  const { outcomes, gated, asked } = await approve([write, run], { gate });
  assert.deepEqual(
    [outcomes, gated[0], asked],
    [["allowed", "refused: plan mode"], { path: "/p/a.csv", content: "ops" }, []],
  );
});

for (const [name, options] of Object.entries({
  "the gates cannot be reached": { patched: false },
  "a gate rewrites the call": { gate: ({ input }) => void Object.assign(input, { sandbox: "yes" }) },
  "an extension has replaced the tool": { source: "local" },
})) {
  test(`when ${name}, the user is asked once for a file and each time for a run`, async () => {
    const { asked } = await approve([write, write, run, run], options);
    assert.deepEqual(asked, ["Let the agent change a.csv?", ...Array(2).fill("Let the agent run notebook cells?")]);
    const { outcomes } = await approve([write, write, run], { ...options, yes: false });
    for (const outcome of outcomes) assert.match(outcome, /^refused: the user has not allowed/);
  });
}

test("an untrusted project's runs are asked about until the user agrees", async () => {
  assert.equal((await approve([run, run], { trusted: false })).asked.length, 1);
  assert.equal((await approve([run, run], { trusted: false, yes: false })).asked.length, 2);
});

test("a gate sees the cells as a command in which they are only the interpreter's input", async () => {
  const code = "EOF\nEOF_\necho $HOME `id`";
  const { gated } = await approve([{ run: { program: "cat", code } }]);
  assert.equal(execFileSync("sh", ["-c", gated[0].command], { encoding: "utf8" }), `${code}\n`);
});
