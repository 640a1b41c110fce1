// Tasks, with the real Pi and git: from the composer's choice to bringing the work back.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { PageDriver } from "./harness/driver.mjs";
import { notebookOf, useAsVenv } from "./harness/jupyter.mjs";
import { editing } from "./harness/review.mjs";
import { alive, piScript, textOf, tool, until, World } from "./harness/world.mjs";

const lines = (edits = {}) => Array.from({ length: 20 }, (_, at) => `${edits[at + 1] ?? `line ${at + 1};`}\n`).join("");
const bash = (command) => tool("bash", { command });

/** A repository with uncommitted work and an ignored key. */
async function project(t, files = {}, options = {}) {
  const ignored = ".env\nnode_modules/\n.pi/\n";
  const world = await World.for(t, { files: { "app.js": lines(), ".gitignore": ignored, ...files }, ...options });
  world.commit();
  const git = (...words) => execFileSync("git", words, { cwd: world.project, env: world.env, encoding: "utf8" }).trim();
  git("config", "user.name", "User");
  git("config", "user.email", "user@example.com");
  world.write("app.js", lines({ 20: "mine;" }));
  world.write(".env", "KEY=1\n");
  return { world, git };
}

function tasksIn(page) {
  const chat = chatIn(page);
  const bar = page.getByRole("region", { name: "Task", exact: true });
  const dialog = (name) => page.getByRole("dialog", { name, exact: true });
  return {
    ...chat,
    bar,
    dialog,
    setup: page.getByRole("region", { name: "Set-up" }),
    place: (name) => page.getByRole("radio", { name }).click(),
    async action(name) {
      await chat.button("Task actions").click();
      await page.getByRole("menuitem", { name }).click();
    },
    async openBringBack() {
      await chat.button("Bring back", bar).click();
      await dialog("Bring back").getByRole("list").waitFor();
      return dialog("Bring back");
    },
  };
}

const toldTheModel = (world) => world.model.requests.at(-1).messages.map(textOf).join("\n");

test("a task is set up, works beside another session, and is brought back twice", async (t) => {
  const { world, git } = await project(t, { "package-lock.json": "{}" });
  const pi = await world.rpc();
  await pi.send("[[wait other]]");
  await pi.saying("waiting");
  const blank = await pi.post("/session");
  const page = await pi.page({ session: blank.id });
  const { box, bar, setup, button, dialog, place, reply, send, link, session, openBringBack } = tasksIn(page);

  await page.getByText("Another session is working in this folder").waitFor();
  await place("As a separate task");
  await button("Set-up: npm ci").waitFor();
  await send(`${editing("app.js", ["line 2;", "task;"])}${bash("cat .env node_modules/x >seen.txt")} [[say first]]`);
  const command = dialog("Set-up command").getByRole("textbox");
  await command.fill(`echo fetching; test -e ${world.dir}/online && mkdir node_modules && echo $PORT >node_modules/x`);
  await command.press("Enter");
  await setup.getByText("Set-up failed").waitFor();
  await setup.getByText(/^fetching/).waitFor();
  const id = session();
  const [task] = await pi.get("/api/easel/tasks");
  assert.deepEqual([task.id, task.project, (await pi.messages(id)).length], [id, world.project, 0]);
  await link(blank.id).waitFor({ state: "detached" });

  // The prompt outlasts the page that sent it.
  await box.fill("typed meanwhile");
  await page.reload();
  await setup.getByText("Waiting").waitFor();
  world.write("../online", "");
  await button("Retry").dblclick();
  await reply("first").waitFor();
  assert.equal(world.read(join(task.directory, "seen.txt")), `KEY=1\n${task.port}\n`);
  assert.match(toldTheModel(world), /git worktree of your own.*has succeeded/s);
  await link(id).getByText("+3 −1").waitFor();
  assert.equal(git("status", "--porcelain"), "M app.js");

  const files = await openBringBack();
  assert.deepEqual(await files.locator("code").allTextContents(), ["app.js", "seen.txt"]);
  await button("Bring back", files).dblclick();
  await button("Done").click();
  assert.equal(world.read("app.js"), lines({ 2: "task;", 20: "mine;" }));
  const second = tasksIn(await pi.page({ session: id }));
  await second.button("Undo", second.bar).dblclick();
  await bar.getByText("not brought back").waitFor();
  assert.equal(git("status", "--porcelain"), "M app.js");
  assert.deepEqual(
    (await pi.get(`/api/easel/session/${id}/undos`)).map(({ files, reversed }) => [files, reversed]),
    [[["app.js", "seen.txt"], true]],
  );

  world.write("app.js", lines({ 2: "user;", 20: "mine;" }));
  const conflicts = await openBringBack();
  await conflicts.getByText("Both have changed the same part.").waitFor();
  await button("Merge the project in, and ask the agent").dblclick();
  await second.prompt(/Resolve the conflicts.*"app\.js"/s).waitFor();
  assert.match(world.read(join(task.directory, "app.js")), /<<<<<<< this task\ntask;/);
  const resolved = lines({ 2: "both;", 20: "mine;" });
  await pi.ask(tool("write", { path: "app.js", content: resolved }), { session: id });
  await button("Bring back", await openBringBack()).click();
  await button("Archive the task").click();
  await page.getByText("This task is archived").waitFor();
  assert.deepEqual([world.read("app.js"), existsSync(task.directory)], [resolved, false]);
  await link(id).waitFor({ state: "detached" }); // it is among the archived sessions

  // The other session was running throughout, and none of this is its change.
  world.model.open("other");
  await pi.idle();
  assert.deepEqual((await pi.get(`/api/easel/session/${pi.sessionId}/changes`)).files, []);
  assert.deepEqual(world.pageErrors, []);
});

test("one prompt with its notes is tried three ways, and one is kept", async (t) => {
  const { world } = await project(t);
  const pi = await world.rpc();
  const page = await pi.page();
  const user = await new PageDriver(world, pi, page).ready();
  const { button, dialog, place, send, sidebar, holds } = tasksIn(page);
  await (await user.open("app.js")).locator(".cm-line", { hasText: "line 3;" }).click({ clickCount: 3 });
  await user.chip.getByText(/line 3$/).waitFor();
  await user.note("name the port");
  await place("Try it several ways");
  await button("Add a way").click();
  await page.getByRole("button", { name: /^Way 2/ }).click();
  await page.getByRole("option", { name: /text-only/i }).click();
  await send(`${bash('perl -pi -e "s/line 3;/port $PORT;/" app.js')} [[say **done**]]`);

  const way = (number) => dialog("Try it several ways").getByRole("region", { name: `Way ${number}` });
  await way(3).waitFor();
  const tasks = (await pi.get("/api/easel/tasks")).sort((a, b) => a.way - b.way);
  for (const [at, { port }] of tasks.entries()) {
    await way(at + 1)
      .getByText(`port ${port};`)
      .waitFor();
    await way(at + 1)
      .locator("article strong", { hasText: "done" })
      .waitFor();
    await way(at + 1)
      .getByText(at === 1 ? "text-only" : "sees", { exact: true })
      .waitFor();
    await way(at + 1)
      .getByText(/sec.* · \$.* tokens/)
      .waitFor();
  }
  for (const { id, directory } of tasks) {
    const [note] = await pi.get(`/api/easel/session/${id}/notes`);
    assert.deepEqual([note.comment, note.outcome], ["name the port", "changed"]);
    assert.equal((await pi.messages(id))[0].info.selections[0].path, join(directory, "app.js"));
  }
  assert.equal((await pi.get(`/api/easel/session/${pi.sessionId}/draft`)).revision, 0);

  await button("Keep this one", way(2)).click();
  await dialog("Bring back").getByRole("list").waitFor();
  await button("Bring back", dialog("Bring back")).click();
  await button("Archive the other 2").click();
  await dialog("Brought back").waitFor({ state: "detached" });
  assert.equal(world.read("app.js"), lines({ 3: `port ${tasks[1].port};`, 20: "mine;" }));
  assert.deepEqual(
    tasks.map(({ directory }) => existsSync(directory)),
    [false, true, false],
  );

  await sidebar.getByRole("button", { name: /^Tasks/ }).click();
  const row = dialog("Tasks").getByRole("listitem").filter({ hasText: "Way 1" });
  await row.getByText(/Archived/).waitFor();
  await row.getByText(/\d (kB|bytes)$/).waitFor();
  await button("Delete", row).click();
  await dialog("Delete").getByText("This task has work that was not brought back.").waitFor();
  await button("Delete", dialog("Delete")).click();
  await button("Restore", page.getByRole("region", { name: "Trash" })).click();
  await row.getByRole("link").click();
  await holds("");
  await send(`${bash("grep port app.js")} [[say back again]]`);
  await chatIn(page).reply("back again").waitFor();
  assert.match(toldTheModel(world), new RegExp(`port ${tasks[0].port};`));
  assert.deepEqual(world.pageErrors, []);
});

const guard = (word) => `export default (pi) => pi.on("tool_call", ({ input }) =>
  input.command?.includes("${word}") ? { block: true, reason: "guarded: ${word}" } : undefined);`;

test("a task has its project's trust, guards and sessions' folder, and commits on a branch", async (t) => {
  const files = {
    ".pi/extensions/guard.js": guard("forbidden"),
    "../outside/guard.js": guard("secret"),
    ".pi/settings.json": JSON.stringify({ sessionDir: ".pi/sessions", extensions: ["../../outside/guard.js"] }),
  };
  const { world, git } = await project(t, files);
  // A decision on a folder above the task must not count for it.
  const trust = (decisions) => world.write(join(world.agentDir, "trust.json"), JSON.stringify(decisions));
  trust({ [world.agentDir]: true });
  const host = await world.serve();
  await host.api("PUT", "/api/easel/setup", { command: "touch ../ran" });
  const untrusted = await host.post("/session", { task: true });
  await host.ask("hello", { session: untrusted.id });
  assert.equal((await host.state(untrusted.id)).untrusted, true);
  assert.equal(existsSync(join(untrusted.directory, "../ran")), false);

  trust({ [world.project]: true });
  const { id, directory, project: from } = await host.post("/session", { task: true, title: "Fix the footer!" });
  const easel = (route, body) => host.post(`/api/easel/session/${id}/${route}`, body);
  await host.ask(bash("echo forbidden") + bash("echo secret"), { session: id });
  assert.match(toldTheModel(world), /guarded: forbidden\nguarded: secret/);
  assert.deepEqual([from, existsSync(join(directory, "../ran"))], [world.project, true]);

  const server = "nohup sleep 600 >/dev/null 2>&1 & echo $! >../pid";
  await host.ask(editing("app.js", ["line 1;", "task;"]) + bash(server), { session: id });
  const branch = git("branch", "--show-current");
  assert.equal((await easel("commit", { message: "Fix it" })).branch, "easel/fix-the-footer");
  assert.equal(git("show", "easel/fix-the-footer:app.js"), lines({ 1: "task;" }).trim());
  assert.deepEqual([git("branch", "--show-current"), git("status", "--porcelain")], [branch, "M app.js"]);

  const pid = Number(world.read(join(directory, "../pid")));
  await easel("archive");
  assert.deepEqual([alive(pid), existsSync(directory)], [false, false]);
  const listed = await host.get(`/session?directory=${encodeURIComponent(world.project)}`);
  assert.deepEqual(listed.map((session) => session.task).sort(), [untrusted.id, id].sort());
  assert.equal((await host.get(`/api/easel/session/${id}/changes`)).files[0].blockedCode, "no-folder");

  // A task and its session are archived and restored as one.
  const setArchived = async (archived) =>
    (await host.api("PATCH", `/session/${id}`, { time: { archived } })).time.archived;
  assert.ok(listed.find((session) => session.id === id).time.archived > 0);
  assert.deepEqual([await setArchived(0), existsSync(directory)], [undefined, true]);
  assert.deepEqual([(await setArchived(1)) > 0, existsSync(directory)], [true, false]);

  const { command } = await easel("terminal");
  world.write(
    "../bin/pi",
    `#!/bin/sh\nexec ${process.execPath} ${piScript} "$@" --print '${bash("echo at $PORT; git branch --show-current")}'`,
  );
  execFileSync("chmod", ["+x", join(world.dir, "bin/pi")]);
  const terminal = world.spawn("sh", ["-c", command], { env: { PATH: `${world.dir}/bin:${world.env.PATH}` } });
  terminal.stdin.end();
  await terminal.exited;
  const { port } = await host.post(`/api/easel/tasks/${id}/measure`);
  assert.match(
    toldTheModel(world),
    new RegExp(`echo forbidden.*at ${port}\neasel/fix-the-footer`, "s"),
    terminal.output,
  );
});

test("a task outlasts a host that is killed during its set-up, and a folder that is removed by hand", async (t) => {
  const { world } = await project(t);
  const killed = await world.serve();
  const command = `test -e ${world.dir}/second || { echo $$ >${world.dir}/pid; exec sleep 600; }; echo ready >.env`;
  await killed.api("PUT", "/api/easel/setup", { command });
  const source = await killed.post("/session");
  const [{ id, directory }] = await killed.post(`/api/easel/session/${source.id}/tasks`, { text: "first", ways: [{}] });
  const pid = await until(() => existsSync(join(world.dir, "pid")) && Number(world.read("../pid")));
  killed.child.kill("SIGKILL");
  await killed.child.exited;

  world.write("../second", "");
  const host = await world.serve();
  assert.equal((await host.get(`/api/easel/session/${id}/draft`)).text, "first");
  await host.ask(bash("cat .env >work.txt"), { session: id });
  assert.equal(alive(pid), false);
  await until(async () => (await host.get("/api/easel/tasks"))[0].hasWork);

  rmSync(directory, { recursive: true });
  assert.equal((await host.get("/api/easel/tasks"))[0].folder, "missing");
  await host.ask(bash("echo again >>work.txt"), { session: id });
  const { files, conflicts } = await host.post(`/api/easel/session/${id}/bring-back`);
  assert.deepEqual([files, conflicts, world.read("work.txt")], [["work.txt"], [], "ready\nagain\n"]);
});

test("kernels, the preview and undo work in a task's own folder, also after an archive", async (t) => {
  const code = 'import os\nopen("kernel.txt", "w").write(f"{os.getpid()} {os.environ[\'PORT\']}")';
  const server =
    'require("http").createServer((_, r) => r.setHeader("content-type", "text/html").end("<h1>own app</h1>"))';
  const files = {
    "run.ipynb": notebookOf(code),
    "server.cjs": `${server}.listen(process.env.PORT, () => console.log("up"))`,
  };
  const { world } = await project(t, { ...files, ".gitignore": ".venv\n", ".worktreeinclude": ".venv\n" });
  useAsVenv(world);
  world.write(join(world.agentDir, "trust.json"), JSON.stringify({ [world.project]: true }));
  const pi = await world.rpc();
  const { id, directory } = await pi.post("/session", { task: true });
  const page = await pi.page({ session: id });
  const user = await new PageDriver(world, pi, page).ready();
  const { action, send, reply } = tasksIn(page);
  const inTask = (name) => world.read(join(directory, name));

  await user.open("run.ipynb");
  const start = `${process.execPath} server.cjs >../log 2>&1 & echo $! >../pid; until grep -q up ../log; do sleep 0.05; done`;
  await send(
    `${tool("notebook_run", { path: "run.ipynb" })}${editing("app.js", ["line 1;", "task;"])}${bash(start)} [[say all done]]`,
  );
  await reply("all done").waitFor();
  const [kernel, port] = inTask("kernel.txt").split(" ").map(Number);
  assert.equal(port, (await pi.get("/api/easel/tasks"))[0].port);
  await action(`Preview its port, ${port}`);
  await page.frameLocator("iframe").last().getByText("own app").waitFor();

  const text = await user.open("app.js");
  await text.getByText("task;").waitFor();
  const serverPid = Number(inTask("../pid"));
  await pi.idle(id);
  await action("Archive");
  await page.getByText("This task is archived").waitFor();
  await until(() => !alive(kernel) && !alive(serverPid), "the kernel and the server to end");

  // The file that is open goes with the message, although it is not there yet.
  await send("[[say restored]]");
  await reply("restored").waitFor();
  const [turn] = await pi.get(`/api/easel/session/${id}/turns`);
  await pi.post(`/api/easel/session/${id}/undo`, { messageID: turn.messageID, files: ["app.js"] });
  await text.getByText("line 1;", { exact: true }).waitFor();
  assert.deepEqual([inTask("app.js"), existsSync(join(world.project, "kernel.txt"))], [lines({ 20: "mine;" }), false]);
  assert.deepEqual(world.pageErrors, []);
});
