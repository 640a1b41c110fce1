// Notebooks that run in a real ipykernel, for the user and for the agent.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { applying, PageDriver } from "./harness/driver.mjs";
import { compareWithNbclient, jupyter, notebookOf, useAsVenv } from "./harness/jupyter.mjs";
import { alive, tool, until, World } from "./harness/world.mjs";

const plot = "import matplotlib.pyplot as plt\nplt.plot([1, 4, 9])\nplt.show()";
/** Code that goes on once the test has made a file. */
const waitFor = (name) => `import os, time\nwhile not os.path.exists("${name}"): time.sleep(0.02)`;

const ticksUntil = (name) => `${waitFor(name)}; print(end=".", flush=True)`;

const trustFile = (world) => join(world.agentDir, "trust.json");
const trust = (world, folder) => world.write(trustFile(world), JSON.stringify({ [folder]: true }));

let driver;
before(async () => {
  driver = await PageDriver.create({
    "all.ipynb": notebookOf(
      'import sys\nprint("héllo", flush=True)\nprint("careful", file=sys.stderr, flush=True)\n{"a": 1.0}',
      { cell_type: "markdown", source: "# Notes", outputs: undefined, execution_count: undefined },
      'for i in range(3): print(f"\\r{i}/2", end="", flush=True)',
      'from IPython.display import *\nprint("gone", flush=True)\nclear_output(wait=True)\nhandle = display("old", display_id=True)\nclear_output(wait=True)',
      'handle.update(HTML("<b>new</b>\\n<i>text</i>"))\ndisplay(JSON({"n": [1, "x"]}))',
      plot,
      { source: "1 / 0", metadata: { tags: ["raises-exception"] } },
      " ",
      "len(In)",
    ),
    "keys.ipynb": notebookOf(
      "total = 20",
      "total + 1",
      'name = input("Who? ")\nprint("Hello", name)',
      waitFor("never"),
    ),
    "fix.ipynb": notebookOf("values = [1, 4, 9]", "print(valus)", "print('later')"),
    "agent.ipynb": notebookOf("input()", `print("begun", flush=True)\n${waitFor("never")}`, "'after'"),
    "moved.ipynb": notebookOf(`print("first", flush=True)\n${waitFor("moved")}\nprint("second")`, "'other'"),
    "typed.ipynb": notebookOf(`print("begun", flush=True)\n${waitFor("typed")}\n"done"`, "x = 1"),
    "old.ipynb": JSON.stringify({
      cells: ["len?", "%load part.py", `print("first", flush=True)\n${ticksUntil("old")}\nprint("last")`].map(
        (source) => ({ cell_type: "code", execution_count: null, metadata: {}, outputs: [], source }),
      ),
      metadata: {},
      nbformat: 4,
      nbformat_minor: 4,
    }),
    "part.py": "loaded = 1\n",
    "huge.ipynb": notebookOf(
      'print("before")\nprint("x" * 40 * 2**20)\nprint("after", flush=True)\ndisplay("y" * 30 * 2**20)\nkept = 42\n"result"',
      "kept",
    ),
    "crash.ipynb": notebookOf("import os\nos._exit(3)", "while True: print('x' * 999)"),
  });
  useAsVenv(driver.world);
  trust(driver.world, driver.world.project);
});
after(() => driver.world.close());

const cell = (pane, number) => pane.getByRole("region", { name: `Cell ${number}`, exact: true });
const select = (pane, number) => cell(pane, number).click({ position: { x: 20, y: 12 } });
const output = (pane, number, text) =>
  cell(pane, number).locator(".notebook-outputs").getByText(text).first().waitFor();
const cellsOf = (name, world = driver.world) => JSON.parse(world.read(name)).cells;
const printed = ({ outputs }) => outputs.flatMap(({ text, data }) => text ?? data?.["text/plain"] ?? []).join("");
async function press(...keys) {
  for (const key of keys) await driver.page.keyboard.press(key);
}

test("Run all asks before using the project's Python, and saves what nbclient makes of the same cells", async () => {
  rmSync(trustFile(driver.world));
  const pane = await driver.open("all.ipynb");
  await pane.getByRole("button", { name: "Python (.venv) Not started" }).waitFor();
  await pane.getByRole("button", { name: "Run all cells" }).click();
  await pane.getByRole("alert").getByText(".venv/bin/python").waitFor();
  assert.deepEqual(await driver.violations(pane), []);
  await pane.getByRole("button", { name: "Allow and run" }).click();
  await until(() => cellsOf("all.ipynb").at(-1).execution_count === 7);
  await output(pane, 3, /^2\/2$/);
  await output(pane, 4, "new");
  const { saved, expected } = await compareWithNbclient(driver.world, "all.ipynb");
  assert.deepEqual(saved, expected);
  assert.ok(saved[5].outputs[0].data["image/png"]);

  const withOutputs = driver.world.read("all.ipynb");
  await pane.getByRole("button", { name: "More ways to run" }).click();
  await driver.page.getByRole("menuitem", { name: "Clear all outputs" }).click();
  await until(() =>
    cellsOf("all.ipynb").every(({ outputs = [], execution_count }) => !outputs.length && !execution_count),
  );
  await pane.getByRole("button", { name: "Undo", exact: true }).click();
  await driver.saved("all.ipynb", withOutputs);
});

test("Jupyter's keys run, complete, answer, interrupt and restart", async () => {
  const pane = await driver.open("keys.ipynb");
  await select(pane, 1);
  await press("Shift+Enter", "Shift+Enter", "Shift+Enter");
  await output(pane, 2, "21");
  await until(() => pane.getByRole("textbox", { name: "Who?" }).evaluate((field) => field === document.activeElement));
  await driver.page.keyboard.type("Ada\n");
  await output(pane, 3, "Who? Ada\nHello Ada");

  await press("Control+Enter");
  await cell(pane, 4).getByText("[*]").waitFor();
  await press("i", "i");
  await output(pane, 4, "KeyboardInterrupt");

  await press("b");
  await driver.page.keyboard.type('"😀" and tot');
  await press("Tab");
  await cell(pane, 5).getByText('"😀" and total').waitFor();
  await driver.page.keyboard.type(".bit_");
  await press("Tab");
  await driver.page.getByRole("option", { name: "bit_length" }).click();
  await driver.page.keyboard.type("()");
  await press("Control+Enter");
  await output(pane, 5, /^5$/);

  await press("0", "0");
  await driver.page.getByRole("dialog").getByRole("button", { name: "Restart" }).click();
  await driver.page.getByRole("dialog").waitFor({ state: "detached" });
  await select(pane, 2);
  await press("Control+Enter");
  await output(pane, 2, "NameError");
  await until(() => cellsOf("keys.ipynb")[1].execution_count === 1);
});

test("undoing the agent's run takes back its outputs, and keeps what the user typed meanwhile", async () => {
  const { pi, world } = driver;
  const pane = await driver.open("typed.ipynb");
  await pi.send(tool("notebook_run", { path: "typed.ipynb", ids: ["#1"] }));
  await output(pane, 1, "begun");
  await cell(pane, 2).getByText("x").click();
  await press("End");
  await driver.page.keyboard.type(" # mine");
  await until(() => world.read("typed.ipynb").includes("x = 1 # mine"));
  world.write("typed", "");
  await pi.idle();
  assert.match(printed(cellsOf("typed.ipynb")[0]), /done/);
  const { messageID } = (await pi.get(`/api/easel/session/${pi.sessionId}/turns`)).at(-1);
  const { restored } = await pi.post(`/api/easel/session/${pi.sessionId}/undo`, { messageID, files: ["typed.ipynb"] });
  const [ran, typed] = cellsOf("typed.ipynb");
  assert.deepEqual([restored, [typed.source].flat().join("")], [["typed.ipynb"], "x = 1 # mine"]);
  assert.doesNotMatch(printed(ran), /done/);
});

test("the agent fixes the failed cell, runs it in the user's kernel and sees its plot", async () => {
  const pane = await driver.open("fix.ipynb");
  await pane.getByRole("button", { name: "Run all cells" }).click();
  await output(pane, 2, "NameError");
  await select(pane, 2);
  const fix = applying("fix.ipynb", ["update", { id: "c2", fields: { source: `print(sum(values))\n${plot}` } }]);
  const { text, images } = await driver.ask(
    `fix this ${fix} [[then notebook_run {"path": "fix.ipynb", "ids": ["c2"] } ]]`,
  );
  assert.match(text, /name 'valus' is not defined/);
  assert.match(text, /Ran 1 of 1 code cells of fix\.ipynb\.\n[\s\S]*"status":"ok","outputs":\[\{"stdout":"14\\n"\}/);
  assert.match(images.at(-1), /^data:image\/png/);
  assert.deepEqual(
    cellsOf("fix.ipynb").map(({ execution_count }) => execution_count),
    [1, 3, null],
  );
  await cell(pane, 2).getByRole("img").waitFor();
  assert.equal(await pane.getByText("Stale output").count(), 0);
});

test("the agent needs no open tab, gets no input, and is interrupted by its timeout and by Stop", async () => {
  const run = (args) => tool("notebook_run", { path: "agent.ipynb", ...args });
  const asked = await driver.ask(run());
  assert.match(asked.text, /Ran 1 of 3 code cells.*failed[\s\S]*StdinNotImplementedError/);
  const timed = await driver.ask(run({ ids: ["c2", "c3"], timeout: 0.5 }));
  assert.match(timed.text, /Ran 1 of 2 .*timeout of 500ms[\s\S]*KeyboardInterrupt/);

  const pane = await driver.open("agent.ipynb");
  await driver.composer.fill(run({ ids: ["c2", "c3"] }));
  await driver.composer.press("Enter");
  await cell(pane, 3).getByText("[*]").waitFor();
  await cell(pane, 2).getByText("KeyboardInterrupt").first().waitFor({ state: "detached" });
  await output(pane, 2, "begun");
  await driver.page.getByRole("button", { name: "Stop", exact: true }).click();
  await until(() => cellsOf("agent.ipynb")[1].execution_count === 3 && cellsOf("agent.ipynb")[1].outputs.at(-1).ename);
  assert.deepEqual(cellsOf("agent.ipynb")[2].outputs, []);
  await driver.pi.idle();
});

test("outputs follow their cell through a move, a change on disk and a reload, and a second tab sees them", async () => {
  let pane = await driver.open("moved.ipynb");
  await select(pane, 1);
  await press("Control+Enter");
  await output(pane, 1, "first");
  await press("Alt+ArrowDown");
  await until(() => cellsOf("moved.ipynb")[1].id === "c1");
  const rewritten = JSON.parse(driver.world.read("moved.ipynb"));
  rewritten.cells.unshift({ cell_type: "markdown", id: "new", metadata: {}, source: "On top" });
  driver.world.write("moved.ipynb", JSON.stringify(rewritten));
  await output(pane, 3, "first");
  await driver.page.reload();
  pane = driver.pane("moved.ipynb");
  await cell(pane, 3).getByText("[*]").waitFor();
  const second = new PageDriver(driver.world, driver.pi, await driver.pi.page());
  const otherPane = await (await second.ready()).open("moved.ipynb");
  await output(otherPane, 3, "first");

  driver.world.write("moved", "");
  for (const each of [pane, otherPane]) await output(each, 3, "second");
  await until(() => printed(cellsOf("moved.ipynb")[2]) === "first\nsecond\n");
  for (const each of [pane, otherPane]) assert.equal(await each.getByRole("alert").count(), 0);
  await second.page.close();
});

test("help and loaded code show, and a notebook that names no kernel gets the one that ran it", async () => {
  const { text } = await driver.ask(tool("notebook_run", { path: "old.ipynb", ids: ["#1", "#2"] }));
  assert.match(text, /The kernel is Python \(\.venv\) at \S+\.venv\/bin\/python\. It put code into the notebook/);
  assert.match(text, /Return the number of items in a container/);
  const { cells, metadata } = JSON.parse(driver.world.read("old.ipynb"));
  assert.equal(cells[1].source, "# %load part.py\nloaded = 1\n");
  assert.deepEqual(metadata.kernelspec, { display_name: "Python (.venv)", language: "python", name: "python3" });
});

test("a running cell without an id keeps its outputs through typing, a move and a reload, with no conflict", async () => {
  const { page, world } = driver;
  const pane = await driver.open("old.ipynb");
  await select(pane, 3);
  await press("Control+Enter");
  await output(pane, 3, "first");
  await press("Alt+ArrowUp", "Enter", "Control+End");
  const anchored = page.waitForResponse(/kernel\/anchor/);
  await page.keyboard.type(" # one");
  await anchored;
  await page.keyboard.type(" two");
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await cell(pane, 2).getByText("[*]").waitFor();
  world.write("old", "");
  await until(() => /^first\n\.+last\n$/.test(printed(cellsOf("old.ipynb")[1])));
  assert.match(cellsOf("old.ipynb")[1].source, /# one two$/);
  assert.equal(await pane.getByRole("alert").count(), 0);
});

test("a kernel that dies says so, and endless output is cut", async () => {
  const pane = await driver.open("crash.ipynb");
  await cell(pane, 1).locator(".cm-content").click();
  await press("Control+End");
  await driver.page.keyboard.type(" # edited");
  await press("Shift+Enter");
  await pane.getByRole("alert").getByText("The kernel died (exit status 3").waitFor();
  await until(() => cellsOf("crash.ipynb")[0].source.endsWith("# edited"));

  await press("Control+Enter");
  await output(pane, 2, "Easel cut the output here");
  assert.equal(await pane.getByRole("alert").count(), 0);
  await pane.getByRole("button", { name: "Interrupt" }).click();
  await until(() => cellsOf("crash.ipynb")[1].outputs.at(-1)?.ename === "KeyboardInterrupt");
  assert.ok(statSync(join(driver.world.project, "crash.ipynb")).size < 4.5 * 2 ** 20);
  assert.deepEqual(driver.world.pageErrors, []);
});

test("an output that is too large is left out, and the rest of the cell and the next one still run", async () => {
  const pane = await driver.open("huge.ipynb");
  await cell(pane, 1).locator(".cm-content").click();
  await press("Shift+Enter");
  await press("Shift+Enter");
  await output(pane, 1, "An output of 40 MB was too large");
  await output(pane, 2, "42");
  await until(() => cellsOf("huge.ipynb")[1].outputs.length > 0);
  const shown = cellsOf("huge.ipynb")[0].outputs.flatMap(({ text, data }) => text ?? data["text/plain"]);
  assert.match(shown.join(""), /^before\n\[An output of 40 MB.*\]\n+after\n\[An output of 30 MB.*\]\n'result'$/);
});

test("an environment without ipykernel is named with its fix, and another kernel can be picked", async (t) => {
  const world = await World.for(t, { files: { "a.ipynb": notebookOf("6 * 7") } });
  trust(world, world.dir);
  world.env.JUPYTER_PATH = join(jupyter, "share/jupyter");
  execFileSync(join(jupyter, "bin/python"), ["-m", "venv", "--without-pip", ".venv"], { cwd: world.project });
  const pi = await world.rpc();
  const own = await new PageDriver(world, pi, await pi.page()).ready();
  const pane = await own.open("a.ipynb");
  await pane.getByRole("button", { name: "Run all cells" }).click();
  const fix = `${world.project}/.venv/bin/python -m pip install ipykernel`;
  await pane.getByRole("alert").getByText(fix).waitFor();
  assert.ok((await own.ask(tool("notebook_run", { path: "a.ipynb" }))).text.includes(fix));

  await pane.getByRole("alert").getByRole("button", { name: "Choose a kernel" }).click();
  await own.page.getByRole("option", { name: "Python 3 (ipykernel)" }).click();
  await pane.getByRole("button", { name: "Python 3 (ipykernel) Not started" }).waitFor();
  await pane.getByRole("button", { name: "Run all cells" }).click();
  await output(pane, 1, "42");
});

test("in an untrusted project the agent asks first", async (t) => {
  const world = await World.for(t, { files: { "a.ipynb": notebookOf("6 * 7"), ".pi/settings.json": "{}" } });
  useAsVenv(world);
  const pi = await world.terminal(["--no-approve"]);
  const own = await new PageDriver(world, pi, await pi.page()).ready();
  for (const [answer, result] of [
    ["No", /has not allowed/],
    ["Yes", /"result":"42"/],
  ]) {
    const asked = own.ask(tool("notebook_run", { path: "a.ipynb" }));
    await pi.sees("Let the agent run notebook cells?");
    await own.page.getByRole("button", { name: answer, exact: true }).click();
    assert.match((await asked).text, result);
  }
});

test("outputs that arrive with no page outlast a killed host, which takes its kernel with it", async (t) => {
  const describe =
    "import subprocess, ipykernel\nprint(os.getpid(), subprocess.Popen(['sleep', '600']).pid, ipykernel.get_connection_file())";
  const world = await World.for(t, { files: { "a.ipynb": notebookOf(`${waitFor("go")}\n${describe}`), "b.txt": "b" } });
  trust(world, world.project);
  useAsVenv(world);
  const pi = await world.rpc();
  const own = await new PageDriver(world, pi, await pi.page()).ready();
  await own.ask("hello");
  const pane = await own.open("a.ipynb");
  await pane.getByRole("button", { name: "Run all cells" }).click();
  await pane.getByRole("button", { name: "Busy" }).waitFor();
  await own.page.context().close();

  world.write("go", "");
  const store = join(world.agentDir, "easel/kernels/outputs");
  const stored = await until(() => existsSync(store) && readdirSync(store).find((name) => name.endsWith(".json")));
  const line = printed(JSON.parse(world.read(join(store, stored))).runs[0]);
  const [kernel, child, connectionFile] = line.trim().split(" ");
  assert.equal(statSync(dirname(connectionFile)).mode & 0o777, 0o700);
  assert.equal(statSync(connectionFile).mode & 0o077, 0);
  assert.equal(JSON.parse(world.read(connectionFile)).transport, "ipc");

  const killed = world.host().pid;
  process.kill(killed, "SIGKILL");
  await until(() => !alive(Number(kernel)) && !alive(Number(child)) && !existsSync(dirname(connectionFile)));
  await until(() => world.instances().some(({ pid, sessionId }) => pid !== killed && sessionId));
  await pi.page(); // a new browser, which has no tab for the notebook
  await until(() => printed(cellsOf("a.ipynb", world)[0]) === line && readdirSync(store).length === 0);
});
