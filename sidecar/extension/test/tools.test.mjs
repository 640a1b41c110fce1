import assert from "node:assert/strict";
import { test } from "node:test";
import { registerTools } from "../tools.ts";
import { startPi } from "./fake-pi.mjs";

const shownInPage = { answers: { "agent/pre-step": () => ({ tools: true }) } };

async function toolsAtPrompt(pi) {
  await pi.emit("input", { text: "hello" });
  return pi.tools.join(" ");
}

test("the last entry of defaultTools for a tool decides, even if Pi has restored that tool", async (t) => {
  const pi = await startPi(t, shownInPage);
  pi.settings = { defaultTools: ["-surface_open", "-surface_apply", "+surface_open"] };
  pi.tools = ["read", "surface_apply"];
  assert.equal(await toolsAtPrompt(pi), "read surface_open surface_read");
});

test("a tool that was turned off stays off, and the others return after a move in the tree", async (t) => {
  const pi = await startPi(t, shownInPage);
  pi.tools = ["edit"];
  assert.equal(await toolsAtPrompt(pi), "edit surface_open surface_read surface_apply");
  pi.tools = ["edit", "surface_read"];
  assert.equal(await toolsAtPrompt(pi), "edit surface_read");
  await pi.emit("session_before_tree");
  pi.tools = ["edit"];
  assert.equal(await toolsAtPrompt(pi), "edit surface_read");
});

test("a tool that writes or runs is active only while one of Pi's does the same", async (t) => {
  const pi = await startPi(t, shownInPage);
  for (const [pis, ours] of [
    [["read"], []],
    [["write"], ["surface_apply"]],
    [
      ["write", "bash"],
      ["surface_apply", "notebook_run", "preview_run"],
    ],
    [["bash"], ["preview_run"]],
    [
      ["edit", "powershell"],
      ["preview_run", "surface_apply", "notebook_run"],
    ],
  ]) {
    pi.tools = [...pis, ...pi.tools.filter((name) => name.includes("_"))];
    assert.equal(await toolsAtPrompt(pi), [...pis, "surface_open", "surface_read", ...ours].join(" "));
  }
});

test("only surface_read is marked as read-only", () => {
  const marks = {};
  registerTools({
    registerTool: ({ name, annotations }) => Object.assign(marks, { [name]: annotations.readOnlyHint }),
  });
  assert.deepEqual(marks, {
    surface_open: false,
    surface_read: true,
    surface_apply: false,
    notebook_run: false,
    preview_run: false,
  });
});
