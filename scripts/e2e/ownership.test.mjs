// One writer for each session, across terminals, workers and sidecars.
import assert from "node:assert/strict";
import { test } from "node:test";
import { alive, piScript, textIn, textOf, until, World } from "./harness/world.mjs";

const seenByModel = (world) =>
  world.model.requests
    .at(-1)
    .messages.filter(({ role }) => role === "user")
    .map(textOf);

function assertOneBranch(world, session) {
  const [, ...entries] = world.entries(session);
  assert.deepEqual(
    entries.slice(1).map(({ parentId }) => parentId),
    entries.slice(0, -1).map(({ id }) => id),
  );
}

async function resumeNewest(pi, title) {
  pi.type("/resume");
  await pi.sees(new RegExp(`${title}[^\\n]*\\d+ now`));
  pi.keys("Enter");
}

test("prompts alternate between terminal, page and a Pi without Easel, and the model sees them all", async (t) => {
  const world = await World.for(t);
  const pi = await world.terminal();
  const events = await pi.events();
  const typed = async (text) => {
    pi.type(text);
    await events.next("message.part.updated", (part) => part.text === text);
    await pi.idle();
  };
  await typed("terminal 1");
  await pi.ask("page 2");
  await pi.sees("page 2");
  await typed("terminal 3");
  const file = world.sessionFile(pi.sessionId);
  await world.spawn(process.execPath, [piScript, "--no-extensions", "--session", file, "-p", "print 4"], {
    stdio: "ignore",
  }).exited;
  await typed("terminal 5");
  await pi.ask("page 6");
  assert.deepEqual(seenByModel(world), ["terminal 1", "page 2", "terminal 3", "print 4", "terminal 5", "page 6"]);
  assertOneBranch(world, pi.sessionId);
});

test("two terminals of one host contend for one file", async (t) => {
  const world = await World.for(t);
  const first = await world.terminal();
  const session = first.sessionId;
  await first.ask("owned");
  const bytes = world.read(world.sessionFile(session));

  const second = await world.terminal(["-c"]);
  await second.sees(`open in another Pi terminal (pid ${first.pid}`);
  assert.notEqual(second.sessionId, session);
  await resumeNewest(second, "owned");
  await second.sees("not resumed");
  assert.equal(world.read(world.sessionFile(session)), bytes);

  assert.deepEqual((await second.get(`/session/${session}`)).holder, { kind: "terminal", pid: first.pid, here: true });
  await second.ask("with the other token", { session });
  await first.sees("with the other token");
  assertOneBranch(world, session);
});

test("two terminals that stand alone contend for one file", async (t) => {
  const world = await World.for(t, { easel: { record: "script.jsonl" } });
  const first = await world.terminal();
  const session = first.sessionId;
  await first.ask("owned");
  const bytes = world.read(world.sessionFile(session));

  const second = await world.terminal(["-c"]);
  await second.sees(`open in another Pi terminal (pid ${first.pid}`);
  assert.notEqual(second.sessionId, session);
  await resumeNewest(second, "owned");
  await second.sees("not resumed");
  await assert.rejects(second.send("wrong door", { session }), {
    status: 409,
    message: new RegExp(`pid ${first.pid}`),
  });
  await assert.rejects(second.post(`/session/${session}/abort`), { status: 409 });
  await assert.rejects(second.api("DELETE", `/session/${session}`), { status: 409 });
  assert.equal(world.read(world.sessionFile(session)), bytes);

  // Each page lists the other's session as live, follows it, and leads to its owner.
  const listed = async (page, id) => (await page.get("/session")).find((each) => each.id === id).holder;
  assert.deepEqual(await listed(second, session), { kind: "terminal", pid: first.pid, here: false });
  assert.deepEqual(await listed(first, second.sessionId), { kind: "terminal", pid: second.pid, here: false });
  assert.deepEqual(await second.post(`/api/easel/session/${session}/owner`), { link: first.link() });
  const events = await second.events();
  await first.send("[[wait gate]] [[say followed]]");
  await events.next("session.status", ({ sessionID, status }) => sessionID === session && status.type === "busy");
  world.model.open("gate");
  await events.next("message.part.updated", ({ text }) => text === "waiting followed");
  await events.next("session.idle");

  // Ownership outlasts the owner's sidecar, and ends with its Pi.
  process.kill(first.pid, "SIGSTOP");
  process.kill(first.sidecarPid, "SIGKILL");
  await assert.rejects(second.send("still wrong", { session }), { status: 409 });
  process.kill(first.pid, "SIGKILL");
  await until(() => !alive(first.pid));
  assert.equal(textIn(await second.ask("[[say inherited]]", { session })), "inherited");
  assertOneBranch(world, session);
});

test("/resume and pi -c take a session over from an idle worker, with every turn, and not from a running one", async (t) => {
  const world = await World.for(t);
  const pi = await world.terminal();
  const events = await pi.events();
  const { id: session } = await pi.post("/session", { title: "handover" });
  const holder = async (client) => (await client.get(`/session/${session}`)).holder;
  await pi.send("[[wait gate]]", { session });
  await pi.saying("waiting", session);
  await resumeNewest(pi, "handover");
  await pi.sees("running in an Easel worker");

  world.model.open("gate");
  await pi.idle(session);
  const worker = await holder(pi);
  await resumeNewest(pi, "handover");
  await events.next("easel.terminal", ({ sessionID }) => sessionID === session);
  assert.equal(alive(worker.pid), false);
  await pi.ask("in the terminal", { session });
  assert.equal((await holder(pi)).pid, pi.pid);

  pi.type("/new");
  await events.next("easel.terminal");
  await pi.ask("in a worker again", { session });
  world.write(`${world.agentDir}/easel/settings.json`, JSON.stringify({ port: 0, record: "script.jsonl" }));
  const other = await world.terminal(["-c"]); // its sidecar stands alone, and has to ask the host
  assert.equal(other.sessionId, session);
  await other.ask("in the other terminal");
  assert.deepEqual(seenByModel(world), [
    "[[wait gate]]",
    "in the terminal",
    "in a worker again",
    "in the other terminal",
  ]);
  assertOneBranch(world, session);
});
