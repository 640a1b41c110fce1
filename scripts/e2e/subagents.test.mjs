// The subagents of the two popular packages and of Pi's example, and what else keeps a worker awake.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { gone, inTerminalAndWorker, piExample, piPackage, worldWith } from "./harness/packages.mjs";
import { outlastAnIdleWorker } from "./harness/workers.mjs";
import { alive, delegate, tool, until, World } from "./harness/world.mjs";

const helper = {
  "agents/helper.md": "---\nname: helper\ndescription: Helps\ntools: read, write, bash\n---\nYou help.",
};

/** A child's task: it waits in a command until the test writes a file beside the project, and then writes one in it. */
const task = (name) =>
  `${tool("bash", { command: `until [ -e ../go-${name} ]; do sleep 0.05; done; echo made > ${name}.txt` })} [[say ${name} is finished]]`;

const agent = (name, more) =>
  delegate("Agent", { subagent_type: "general-purpose", description: name, prompt: task(name), ...more });

function rowsIn(page) {
  const row = (hasText) => page.getByRole("list", { name: "Subagents" }).getByRole("listitem").filter({ hasText });
  return { row, working: page.getByRole("button", { name: /^Working in the background/ }) };
}

async function opensTranscript({ box, reply, button }, row, text) {
  await row.getByRole("link").click();
  await reply(text).waitFor();
  assert.equal(await box.count(), 0);
  await button("Back to its parent").click();
  await row.waitFor();
}

/** Starts a background child, and follows it to its end and its undo. */
async function followBackground(pi, chat, start) {
  const { page, send, reply, button, session, where, sidebar } = chat;
  const { world } = pi;
  const { row, working } = rowsIn(page);
  const name = `${where}-work`;
  await send(`${start(name)} [[say started ${name}]]`);
  await reply(`started ${name}`).waitFor();
  await row(/Running.*bash until.*\$0\.000/).waitFor();
  await working.waitFor();
  const { background, status } = await pi.state(session);
  assert.deepEqual([status.type, background.map(({ state }) => state)], ["busy", ["running"]]);
  assert.equal((await pi.get(`/session/${session}`)).status, "running");
  assert.doesNotMatch(await page.getByRole("main").textContent(), /PI_SUBAGENT/);
  const [{ sessionID: child }] = background;
  await assert.rejects(pi.send("hello", { session: child }), { status: 409 });

  await row("Running").getByRole("link").click();
  await page.getByRole("button", { name: /^bash until/ }).waitFor();
  world.write(`../go-${name}`, "");
  await reply(`${name} is finished`).waitFor();
  await button("Back to its parent").click();
  await row("Done").waitFor();
  await gone(working);
  await pi.idle(session);
  assert.ok(!(await pi.get("/session")).some(({ id }) => id === child));
  assert.equal(await sidebar.locator(`a[href="#session=${child}"]`).count(), 0);
  assert.deepEqual(
    (await pi.get(`/session/${session}/children`)).map(({ id, parentID }) => [id, parentID]),
    [[child, session]],
  );

  await page.getByRole("button", { name: /1 file.*in the background/ }).click();
  await page.getByRole("button", { name: /^Undo/ }).last().click();
  await button("Undo", page.getByRole("dialog").filter({ hasText: "only background work was running" })).click();
  await until(() => !existsSync(join(world.project, `${name}.txt`)), "the child's file to be undone");

  await send(start(`${where}-endless`));
  await row(/Running.*bash until/)
    .getByRole("button", { name: /^Stop/ })
    .click();
  await row("Stopped").waitFor();
  await pi.idle(session);
}

test("@tintinweb/pi-subagents", async (t) => {
  const world = await worldWith(t, [piPackage("@tintinweb/pi-subagents")], { files: { a: "" } });
  world.commit();
  const pi = await world.terminal();
  await inTerminalAndWorker(t, pi, (chat) => followBackground(pi, chat, agent));

  await t.test("a child leaves its parent's link alone", async () => {
    const chat = chatIn(await pi.page());
    await chat.send(`${agent("waited", { run_in_background: false })} [[say it has returned]]`);
    const row = rowsIn(chat.page).row("waited");
    await row.getByText("bash until").waitFor();
    const { holder } = await pi.get(`/session/${pi.sessionId}`);
    assert.deepEqual([holder, (await pi.state()).background], [{ kind: "terminal", pid: pi.pid, here: true }, []]);
    world.write("../go-waited", "");
    await chat.reply("it has returned").waitFor();
    await opensTranscript(chat, row, "waited is finished");
    await chat.send("[[say still in the terminal]]");
    await pi.sees(/still in the terminal[^\]]/);
    assert.equal((await pi.get(`/api/easel/session/${pi.sessionId}/subagents`)).length, 3);
    assert.equal((await pi.get("/session")).length, 2);
  });
});

test("pi-subagents", async (t) => {
  const world = await worldWith(t, [piPackage("pi-subagents")], { agentFiles: helper, files: { a: "" } });
  world.commit();
  world.env.PI_SUBAGENTS_TEMP_ROOT = join(world.dir, "runs");
  const start = (name, async = true) => delegate("subagent", { agent: "helper", task: task(name), async });
  const pi = await world.terminal();
  await inTerminalAndWorker(t, pi, (chat) => followBackground(pi, chat, start));

  await t.test("a foreground child, which is still there for the next host", async () => {
    world.write("../go-waited", "");
    await pi.ask(start("waited", false));
    process.kill(pi.pid);
    await until(() => !alive(pi.pid));
    const chat = chatIn(await (await world.serve()).page({ session: pi.sessionId }));
    await opensTranscript(chat, rowsIn(chat.page).row(/waited.*Done/), "waited is finished");
  });
});

test("Pi's example", async (t) => {
  const world = await worldWith(t, [piExample("subagent/index.ts")], { agentFiles: helper });
  const pi = await world.rpc();
  const chat = chatIn(await pi.page());
  const { row } = rowsIn(chat.page);
  await chat.send(
    delegate("subagent", {
      tasks: ["first", "second"].map((name) => ({ agent: "helper", task: `${name} ${task(name)}` })),
    }),
  );
  await row(/helper: first.*Running.*bash until/).waitFor();
  world.write("../go-first", "");
  await opensTranscript(chat, row(/helper: first.*Done.*\$/), "first is finished");
  assert.equal(await row("helper: second").getByRole("button").count(), 0, "it cannot be stopped alone");
  await chat.button("Stop").click();
  await row(/helper: second.*Stopped/).waitFor();
});

const unknownPackage = `import { createAgentSession } from "@earendil-works/pi-coding-agent";
export default (pi) => pi.registerTool({
  name: "spawn", label: "Spawn", description: "Spawns", parameters: { type: "object", properties: {} },
  async execute(_id, { prompt }, _signal, _update, { cwd }) {
    const { session } = await createAgentSession({ cwd });
    await session.bindExtensions({});
    await new Promise((started) => {
      session.subscribe(({ type }) => type === "agent_start" && started());
      session.prompt(prompt);
    });
    return { content: [{ type: "text", text: "started" }], details: {} };
  },
})`;

test("any package's child in Pi's process keeps its worker awake, and is no session of its own", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/unknown.js": unknownPackage } });
  const easel = await world.serve(["--worker-idle", "1s"]);
  const { id: session } = await easel.post("/session", { directory: world.project });
  await easel.ask(delegate("spawn", { prompt: task("slow") }), { session });
  const { holder } = await easel.get(`/session/${session}`);
  await outlastAnIdleWorker(easel);
  assert.ok(alive(holder.pid), "it outlives a worker that became idle later");
  world.write("../go-slow", "");
  await until(() => !alive(holder.pid), "the worker to sleep once its child has ended");
  assert.equal(world.read("slow.txt"), "made\n");
  const [child] = await easel.get(`/api/easel/session/${session}/subagents`);
  assert.deepEqual([child.state, (await easel.get("/session")).map(({ id }) => id)], ["done", [session]]);
  assert.deepEqual(
    (await easel.get(`/api/easel/session/${session}/changes`)).files.map(({ file }) => file),
    ["slow.txt"],
  );
});

test("a worker whose tool has started a process stays awake, and makes room only after asking", async (t) => {
  const world = await worldWith(t, [piPackage("@aliou/pi-processes")]);
  const easel = await world.serve(["--worker-idle", "1s", "--max-workers", "1"]);
  const create = async (title) => (await easel.post("/session", { directory: world.project, title })).id;
  const [serving, next] = [await create("Dev server"), await create("Next")];
  await easel.ask(tool("process", { action: "start", name: "dev", command: "echo $$ > pid; exec sleep 600" }), {
    session: serving,
  });
  const pid = await until(() => Number(world.read("pid")));
  await outlastAnIdleWorker(await world.serve(["--worker-idle", "1s"])); // the first host has no room for it
  assert.ok(alive(pid), "it outlives a worker that became idle later");
  assert.equal((await easel.state(serving)).status.type, "idle");
  await assert.rejects(easel.send("nobody can be asked", { session: next }), { status: 429 });

  const { page, send, button, reply, holds, box } = chatIn(await easel.page({ session: next }));
  const question = page
    .getByRole("dialog", { name: "End another session's background work?" })
    .filter({ hasText: "Dev server" });
  await send("[[say room]]");
  await button("No", question).click();
  await holds("[[say room]]");
  assert.ok(alive(pid));
  await box.press("Enter");
  await button("Yes", question).click();
  await reply("room").waitFor();
  await until(() => !alive(pid), "the process to end with its worker");
});

test("a command that leaves a process behind keeps its worker awake until that has ended", async (t) => {
  const world = await World.for(t);
  const easel = await world.serve(["--worker-idle", "1s"]);
  const { id: session } = await easel.post("/session", { directory: world.project });
  const command = "(while [ ! -e go ] && [ -e ../agent ]; do sleep 0.05; done) >/dev/null 2>&1 &";
  await easel.ask(tool("bash", { command }), { session });
  const { holder } = await easel.get(`/session/${session}`);
  await outlastAnIdleWorker(easel);
  assert.ok(alive(holder.pid), "it outlives a worker that became idle later");
  world.write("go", "");
  await until(() => !alive(holder.pid), "the worker to sleep");
});
