import assert from "node:assert/strict";
import { relative } from "node:path";
import { test } from "node:test";
import { workerFlags } from "../flags.ts";
import { root } from "../sidecar.ts";
import { asPiReads, isPiOlderThan } from "../version.ts";

test("a worker gets every extension but Easel, by a path that holds in any folder", () => {
  const args = ["-e", root, "-e", "npm:sandbox", "-e", relative(".", process.execPath)];
  assert.deepEqual(workerFlags(args).extensions, ["npm:sandbox", process.execPath]);
});

test("a worker gets other extensions' flags, and neither the session nor the prompt", () => {
  const args = ["--continue", "--model", "m", "--no-skills", "--preset=-fast", "hello", "--plan"];
  assert.deepEqual(workerFlags(args), {
    extensions: undefined,
    model: ["--model", "m"],
    other: ["--no-skills", "--preset=-fast", "--plan"],
  });
  assert.deepEqual(workerFlags(["--model", "m", "--api-key", "k"]).other, ["--model", "m", "--api-key", "k"]);
});

test("versions compare by number, and a leading @ is read as the running Pi reads it", () => {
  assert.deepEqual(
    ["1.9.2", "1.10.0", "2.0.0"].map((running) => isPiOlderThan("1.10.0", running)),
    [true, false, false],
  );
  assert.deepEqual([asPiReads("@a", "1.10.3"), asPiReads("@a", "1.11.0")], ["a", "@a"]);
});
