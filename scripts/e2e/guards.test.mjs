// Other extensions' guards hold for what Easel does, and Easel follows the Pi that it runs in.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drawing } from "../lib/drawing.mjs";
import { chatIn } from "./harness/chat.mjs";
import { jupyter, notebookOf, useAsVenv } from "./harness/jupyter.mjs";
import { piExample, toolResult, unpatchable, worldWith } from "./harness/packages.mjs";
import { piScript, root, tool, until, World } from "./harness/world.mjs";

const gate = `export default (pi) => {
  pi.registerFlag("forbid", { type: "string" });
  pi.on("tool_call", ({ toolName, input }) => {
    if (JSON.stringify(input).includes(pi.getFlag("forbid") ?? "secret") && !/^(surface|preview)_/.test(toolName))
      return { block: true, reason: "The gate blocks this " + toolName };
  });
}`;

const sandbox = `import { createBashTool } from "@earendil-works/pi-coding-agent";
export default (pi) => {
  const operations = { exec: async (command, _cwd, { onData }) => (onData(Buffer.from("sandboxed: " + command)), { exitCode: 0 }) };
  pi.registerTool(createBashTool(process.cwd(), { operations }));
  pi.on("user_bash", ({ command }) => command === "refuse" ? { result: { output: "refused", exitCode: 1, cancelled: false, truncated: false } } : { operations });
}`;

const has = (world, name) => existsSync(join(world.project, name));
const addCell = (source) =>
  tool("surface_apply", { path: "a.ipynb", ops: [{ op: "add", payload: { type: "code", source } }] });
const useApp = (value) => tool("preview_run", { path: "a.html", steps: [{ action: "fill", target: "input", value }] });
const runCells = tool("notebook_run", { path: "a.ipynb" });

/** A page on which the agent's tools are ready, in a project with a notebook. */
async function startWithNotebook(world, args) {
  world.env.VIRTUAL_ENV = jupyter;
  const pi = await world.terminal(args);
  const chat = chatIn(await pi.page());
  async function turn(prompt, pattern, answer) {
    await pi.idle();
    await chat.send(prompt);
    if (answer) await answer(chat.page.getByRole("dialog"));
    await toolResult(world, pattern);
    await pi.idle();
  }
  await turn(tool("surface_open", { path: "a.ipynb" }), /^Opened/);
  return { ...chat, pi, turn };
}

const answering = (text, name) => (dialog) =>
  dialog.filter({ hasText: text }).getByRole("button", { name, exact: true }).click();

test("a worker has its terminal's -e and flags, and elsewhere the -e of the terminal that asked", async (t) => {
  const world = await World.for(t, {
    files: { "gate.js": gate, "../other/a": "", "../third/a": "", "AGENTS.md": "Always whisper." },
  });
  const pi = await world.terminal([
    "-e",
    "gate.js",
    "--forbid",
    "banana",
    "--no-context-files",
    "--model",
    "text-only",
    "--name",
    "Mine",
    "[[say first]]",
  ]);
  await pi.saying("first");
  const ungated = await world.terminal([], { cwd: join(world.dir, "other") });
  async function touch(client, directory, name) {
    const { id: session } = await client.post("/session", { directory });
    await client.ask(tool("bash", { command: `touch ${name}` }), { session });
    return { session, ran: existsSync(join(directory, name)) };
  }

  const { session, ran } = await touch(ungated, world.project, "banana");
  assert.equal(ran, false);
  assert.doesNotMatch(world.model.bodies.at(-1), /Always whisper|say first/);
  assert.equal(world.model.requests.at(-1).model, "text-only");
  assert.notEqual((await pi.get(`/session/${session}`)).title, "Mine");

  const third = join(world.dir, "third");
  assert.equal((await touch(pi, third, "secret-1")).ran, false);
  assert.equal((await touch(ungated, third, "secret-2")).ran, true);
});

test("plan mode holds for cells, and its end frees them", async (t) => {
  const world = await worldWith(t, [piExample("plan-mode")], {
    files: { "a.ipynb": notebookOf("!rm keep.txt"), "keep.txt": "" },
  });
  const { pi, turn } = await startWithNotebook(world, ["--plan"]);
  const leaveMenu = async () => {
    for (const { id } of await pi.get("/question")) await pi.post(`/question/${id}/reject`);
  };
  const before = world.read("a.ipynb");
  await turn(addCell("print(1)"), /not found/, leaveMenu);
  await turn(runCells, /not found/, leaveMenu);
  await turn(tool("surface_open", { path: "new.csv" }), /only while the edit or write tool is active/, leaveMenu);
  assert.deepEqual([world.read("a.ipynb"), has(world, "keep.txt"), has(world, "new.csv")], [before, true, false]);

  pi.type("/plan");
  await pi.sees("Plan mode disabled");
  await turn(runCells, /^Ran 1 of 1/);
  assert.ok(!has(world, "keep.txt"));
});

test("gates are asked about each file that a call writes, and about the code that it runs", async (t) => {
  const files = {
    "a.ipynb": notebookOf("open('secret', 'w')"),
    "secret.csv": "a\n1\n",
    "plan.excalidraw": drawing([]),
    "a.html": "<input>",
  };
  const world = await World.for(t, { files, agentFiles: { "extensions/gate.js": gate } });
  const { turn } = await startWithNotebook(world);
  await turn(runCells, /The gate blocks this bash/);
  await turn(useApp("a secret"), /The gate blocks this bash/);
  await turn(useApp("a word"), /^Ran 1 of 1 steps/);
  await turn(tool("surface_open", { path: "secret.txt" }), /The gate blocks this write/);
  await turn(tool("surface_open", { path: "secret.csv" }), /^Opened/);
  await turn(
    tool("surface_apply", { ops: [{ op: "update", payload: { id: "A2", fields: { value: "2" } } }] }),
    /blocks this write/,
  );
  await turn(
    tool("surface_apply", { path: "plan.excalidraw", ops: [{ op: "export", payload: { path: "secret.svg" } }] }),
    /blocks this write/,
  );
  assert.deepEqual(
    [["secret", "secret.txt", "secret.svg"].filter((name) => has(world, name)), world.read("secret.csv")],
    [[], "a\n1\n"],
  );
  await turn(addCell("print(1)"), /^Applied and saved/);
});

test("under a sandbox, cells and steps run only if the user agrees, and a !command goes through it", async (t) => {
  const world = await World.for(t, {
    files: { "a.ipynb": notebookOf("open('ran', 'w')"), "a.html": "<input>" },
    agentFiles: { "extensions/sandbox.js": sandbox },
  });
  const { turn, send, reply } = await startWithNotebook(world);
  await turn(runCells, /the user has not allowed/, answering(/replaced Pi's bash tool.*open\('ran'/s, "No"));
  assert.ok(!has(world, "ran"));
  await turn(runCells, /^Ran 1 of 1/, answering("Let the agent run", "Yes"));
  await turn(useApp("Tea"), /The steps would run directly/, answering(/use the app in a browser.*"Tea"/s, "No"));

  await send("!touch escaped");
  await reply("sandboxed: touch escaped").waitFor();
  await send("!refuse");
  await reply(/exit 1.*refused/s).waitFor();
  assert.ok(!has(world, "escaped"));
});

test("the agent's run asks before it starts the project's own Python, as the user's does", async (t) => {
  const world = await World.for(t, { files: { "a.ipynb": notebookOf("open('ran', 'w')") } });
  useAsVenv(world);
  const { turn } = await startWithNotebook(world);
  await turn(runCells, /the user has not allowed/, answering(".venv/bin/python came with this project", "No"));
  assert.ok(!has(world, "ran"));
  await turn(runCells, /^Ran 1 of 1/, answering("came with this project", "Yes"));
  await turn(tool("notebook_run", { path: "a.ipynb", restart: true, ids: ["c1", "c1"] }), /^Ran \d of/);
});

test("if the gates cannot be reached, Easel asks", async (t) => {
  const first = unpatchable.replace(/^Reflect\.set.*$/m, ""); // its dialogs still reach the page
  const world = await World.for(t, {
    packages: [],
    files: { "../first.js": first, "a.ipynb": notebookOf("open('ran', 'w')") },
  });
  const { turn, send, page, reply } = await startWithNotebook(world, ["-e", "../first.js", "-e", root]);
  const before = world.read("a.ipynb");
  await turn(addCell("print(1)"), /not allowed/, answering("Let the agent change a.ipynb?", "No"));
  await turn(runCells, /Easel cannot ask the guards/, answering("Let the agent run", "No"));
  assert.deepEqual([world.read("a.ipynb"), has(world, "ran")], [before, false]);
  await turn(addCell("print(1)"), /^Applied/, answering("cannot ask the guards", "Yes"));

  await send("!echo directly");
  await answering("Run without other extensions?", "Yes")(page.getByRole("dialog"));
  await reply("echo directlydirectly").waitFor();
});

test("a path that starts with @ is completed, opened and undone as it is", async (t) => {
  const world = await World.for(t, { files: { "@types/g.d.ts": "old\n", "src/a.ts": "", ".gitignore": "@types\n" } });
  world.commit();
  const pi = await world.rpc();
  const { page, box, holds, send } = chatIn(await pi.page());
  await page.getByRole("button", { name: "Model sees" }).waitFor();
  await box.pressSequentially("see @src/a");
  await page.getByRole("option", { name: "src/a.ts" }).waitFor();
  await box.press("Tab");
  await holds("see src/a.ts ");

  await send(tool("surface_open", { path: "@types/g.d.ts" }));
  await toolResult(world, /^Opened @types\/g\.d\.ts/);
  await pi.idle();
  const { info } = await pi.ask(tool("write", { path: "@types/g.d.ts", content: "new\n" }));
  const { restored } = await until(async () => {
    const undone = await pi.post(`/api/easel/session/${pi.sessionId}/undo`, { messageID: info.parentID });
    return undone.restored.length > 0 && undone;
  });
  assert.deepEqual([restored, world.read("@types/g.d.ts"), has(world, "types")], [["@types/g.d.ts"], "old\n", false]);
});

test("on an older Pi, Easel says once which version it needs", async (t) => {
  const world = await World.for(t);
  const [real, old] = [join(piScript, "../../.."), join(world.dir, "old-pi")];
  const manifest = JSON.parse(readFileSync(join(real, "package.json"), "utf8"));
  mkdirSync(old);
  cpSync(join(real, "dist/modes/interactive/theme"), join(old, "dist/modes/interactive/theme"), { recursive: true });
  world.write(join(old, "package.json"), JSON.stringify({ ...manifest, version: "1.9.2" }));
  world.env.PI_PACKAGE_DIR = old; // Pi reads its version there
  const needs = /Easel needs Pi 1\.10\.0 or newer, and this is Pi 1\.9\.2/;

  const pi = await world.terminal([], { sidecar: false });
  await pi.sees(needs);
  pi.type("/new");
  await pi.sees("New session started");
  assert.doesNotMatch(pi.screen(), needs);
  assert.deepEqual(world.instances(), []);

  const easel = await world.serve();
  const { id: session } = await easel.post("/session", { directory: world.project });
  await assert.rejects(easel.send("hello", { session }), needs);
});
