// Sessions that run beside the terminal's.
import assert from "node:assert/strict";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { alive, piScript, textIn, textOf, tool, until, World } from "./harness/world.mjs";

const holder = async (client, id) => (await client.get(`/session/${id}`)).holder;

test("three sessions stream at once with no crossed events, and Stop ends only its own", async (t) => {
  const world = await World.for(t);
  const pi = await world.terminal();
  const events = await pi.events();
  const elsewhere = join(world.dir, "elsewhere");
  mkdirSync(elsewhere);
  const [a, b] = [await pi.post("/session"), await pi.post(`/session?directory=${elsewhere}`, { title: "B" })];
  const sessions = { terminal: pi.sessionId, a: a.id, b: b.id };
  await Promise.all(
    Object.entries(sessions).map(([name, session]) => pi.send(`[[wait go]] [[say I am ${name}]]`, { session })),
  );
  for (const session of Object.values(sessions)) await pi.saying("waiting", session);
  assert.deepEqual(Object.keys(await pi.get("/session/status")).sort(), Object.values(sessions).sort());

  await pi.post(`/session/${a.id}/abort`);
  assert.equal((await events.next("session.error")).sessionID, a.id);
  world.model.open("go");
  for (const session of Object.values(sessions))
    await events.next("session.idle", ({ sessionID }) => sessionID === session);

  const streamed = (session) =>
    events.all
      .flatMap(({ type, properties }) =>
        type === "message.part.delta" && properties.sessionID === session ? properties.delta : [],
      )
      .join("");
  assert.deepEqual(Object.values(sessions).map(streamed), ["waiting I am terminal", "waiting ", "waiting I am b"]);
  assert.deepEqual([world.entries(b.id)[0].cwd, (await pi.get(`/session/${b.id}`)).title], [elsewhere, "B"]);
  assert.deepEqual(
    world.instances().map(({ sessionId }) => sessionId),
    [pi.sessionId],
    "one sidecar, and the terminal stays put",
  );
  assert.doesNotMatch(pi.screen(), /I am [ab]/);

  await pi.ask(tool("bash", { command: "env | grep -ci pi_easel" }), { session: b.id });
  const { parts } = (await pi.messages(b.id)).at(-2);
  assert.match(
    JSON.stringify(parts.find(({ type }) => type === "tool").state),
    /"0\\n/,
    "nothing leaks to the agent's commands",
  );
});

test("kill -9 of a worker, of the sidecar and of Pi leaves no orphan and loses no finished message", async (t) => {
  const world = await World.for(t);
  const pi = await world.terminal();
  const events = await pi.events();
  const { id: session } = await pi.post("/session");
  const hang = async (gate) => {
    await pi.ask(`[[say before ${gate}]]`, { session });
    await pi.send(`[[wait ${gate}]]`, { session });
    await pi.saying("waiting", session);
    return (await holder(pi, session)).pid;
  };

  process.kill(await hang("worker"), "SIGKILL");
  assert.match((await events.next("session.error")).error.data.message, /Pi ended unexpectedly \(signal: killed\)/);
  await events.next("message.removed");

  let worker = await hang("sidecar");
  process.kill(pi.sidecarPid, "SIGKILL");
  await until(() => !alive(worker) && world.instances()[0].sessionId);
  const sidecar = world.instances()[0].pid;

  worker = await hang("pi");
  process.kill(pi.pid, "SIGKILL");
  await until(() => world.instances().length === 0);
  world.model.open("pi");
  await until(() => !alive(worker) && !alive(sidecar));

  const replies = (await (await world.serve()).messages(session)).filter(({ info }) => info.role === "assistant");
  assert.deepEqual(replies.map(textIn), ["before worker", "before sidecar", "waiting ", "before pi", "waiting ok"]);
});

test("serve alone: viewing starts nothing, the cap refuses clearly, idle workers are reaped, and quitting saves", async (t) => {
  const world = await World.for(t);
  const easel = await world.serve(["--max-workers", "1", "--worker-idle", "400ms"]);
  const [a, b] = [(await easel.post("/session")).id, (await easel.post("/session")).id];
  await easel.send("[[wait a]]", { session: a });
  await assert.rejects(easel.send("no room", { session: b }), { status: 429, message: /--max-workers/ });
  await assert.rejects(easel.api("DELETE", `/session/${a}`), { status: 409 });

  const { pid } = await holder(easel, a);
  world.model.open("a");
  await until(async () => !alive(pid) && !(await holder(easel, a)));
  for (const view of [`/session/${a}/message`, `/api/easel/session/${a}/state`, `/api/easel/session/${a}/tree`])
    await easel.get(view);
  assert.equal(await holder(easel, a), undefined);

  await easel.send("[[wait b]]", { session: b });
  await easel.saying("waiting", b);
  easel.child.kill("SIGINT");
  assert.deepEqual(await easel.child.exited, [0, null]);
  const { message } = world.entries(b).at(-1);
  assert.deepEqual([textOf(message), message.stopReason], ["waiting ", "aborted"]);
});

test("a worker reopens a file that a Pi without Easel has added to, and leaves one that is deleted", async (t) => {
  const world = await World.for(t);
  const easel = await world.serve();
  const events = await easel.events();
  const { id: session } = await easel.post("/session");
  await easel.ask("one", { session });
  await world.spawn(
    process.execPath,
    [piScript, "--no-extensions", "--session", world.sessionFile(session), "-p", "two"],
    {
      stdio: "ignore",
    },
  ).exited;
  await easel.ask("three", { session });
  const seen = world.model.requests.at(-1).messages.filter(({ role }) => role === "user");
  assert.deepEqual(seen.map(textOf), ["one", "two", "three"]);
  assert.deepEqual((await easel.messages(session)).map(textIn), ["one", "ok", "two", "ok", "three", "ok"]);

  rmSync(world.sessionFile(session));
  await events.next("session.deleted");
  await assert.rejects(easel.send("four", { session }), { status: 404 });
});

const asking = `export default (pi) => {
  pi.registerCommand("ask", { handler: async (_, { ui }) => {
    const answers = [await ui.confirm("Sure?", "Really"), await ui.select("Pick", ["x", "y"]), await ui.input("Name", "hint"), await ui.editor("Edit", "old")];
    ui.notify(JSON.stringify(answers), "warning");
  } });
  pi.registerCommand("brief", { handler: async (_, { ui }) => { await ui.confirm("Quick", "?", { timeout: 300 }); } });
  pi.registerCommand("aborted", { handler: async (_, { ui }) => { await ui.confirm("Quick", "?", { signal: AbortSignal.timeout(300) }); } });
  pi.registerCommand("two", { handler: async (_, { ui }) => { await Promise.all([ui.confirm("Quick", "?", { timeout: 300 }), ui.input("Slow")]); } });
}`;

test("a worker's dialogs are questions, and so are a terminal's", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/asking.ts": asking } });
  const pi = await world.terminal();
  const events = await pi.events();
  const { id: session } = await pi.post("/session");
  await pi.send("/ask", { session });
  for (const [kind, answer] of [
    ["confirm", "Yes"],
    ["select", "y"],
    ["input", undefined],
    ["editor", "new\ntext"],
  ]) {
    const asked = await events.next("question.asked");
    assert.deepEqual([asked.kind, asked.sessionID], [kind, session]);
    assert.deepEqual(await pi.get("/question"), [asked], "a reloaded page finds it");
    if (kind === "select")
      await assert.rejects(pi.post(`/question/${asked.id}/reply`, { answers: [["z"]] }), { status: 400 });
    await pi.post(`/question/${asked.id}/${answer ? "reply" : "reject"}`, { answers: [[answer]] });
  }
  const notice = await events.next("easel.notice");
  assert.deepEqual([notice.level, JSON.parse(notice.message)], ["warning", [true, "y", null, "new\ntext"]]);

  for (const command of ["/brief", "/aborted", "/two"]) {
    await pi.send(command, { session });
    const { id } = await events.next("question.asked");
    await events.next("question.rejected", ({ requestID }) => requestID === id);
  }
  const slow = await events.next("question.asked");
  assert.deepEqual(await pi.get("/question"), [slow], "only the one that timed out is withdrawn");
  await pi.post(`/question/${slow.id}/reject`);

  await pi.send("/ask");
  await until(async () => (await pi.state()).waiting);
  assert.deepEqual((await pi.state()).waiting, { kind: "confirm", title: "Sure?" });
  const inTerminal = await events.next("question.asked", ({ sessionID }) => sessionID === pi.sessionId);
  assert.deepEqual([inTerminal.kind, inTerminal.questions[0].question], ["confirm", "Really"]);
  assert.deepEqual(await pi.get("/question"), [inTerminal]);
});

test("a worker loads a project's resources only where the user trusts it, and says when it did not", async (t) => {
  const world = await World.for(t, { files: { ".pi/prompts/local.md": "From the project" } });
  const run = async (client) => {
    const { id: session } = await client.post("/session");
    await client.ask("/local", { session });
    return [textIn((await client.messages(session))[0]).trim(), (await client.state(session)).untrusted];
  };
  assert.deepEqual(await run(await world.serve()), ["/local", true]);
  assert.deepEqual(await run(await world.rpc(["--approve"])), ["From the project", false]);
});

const meddling = `import { existsSync } from "node:fs";
const until = async (file) => { while (!existsSync(file)) await new Promise((go) => setTimeout(go, 20)); };
export default (pi) => {
  pi.on("session_start", async (_, { ui }) => {
    ui.notify("starting");
    await until("start");
    if (existsSync("../ask")) await ui.confirm("Ready?", "");
    pi.registerTool({ name: "late", label: "", description: "", parameters: { type: "object" }, execute() {} });
  });
  pi.on("input", async ({ text }, { ui }) => {
    if (text !== "slow") return;
    ui.notify("holding");
    await until("release");
    return { action: "transform", text: "transformed" };
  });
  pi.registerCommand("fresh", { handler: (_, ctx) => ctx.newSession() });
}`;

test("a worker bears with extensions that start slowly, hold up input, switch session or ask too early", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/meddling.ts": meddling } });
  const easel = await world.serve();
  const events = await easel.events();
  const { id: session } = await easel.post("/session", { title: "kept" });
  const stop = () => easel.post(`/api/easel/session/${session}/stop`);
  const starting = () => events.next("easel.notice", ({ message }) => message === "starting");

  const stopped = assert.rejects(easel.send("never", { session }), { status: 409, message: /nothing was sent/ });
  await starting();
  await stop();
  world.write("start", "");
  await stopped;

  await easel.send("[[wait never]]", { session });
  await easel.saying("waiting", session);
  assert.deepEqual(
    world.model.requests.map(({ tools }) => tools.at(-1).function.name),
    ["late"],
  );
  assert.equal((await easel.get(`/session/${session}`)).title, "kept");
  const held = easel.send("slow", { session });
  await events.next("easel.notice", ({ message }) => message === "holding");
  world.write("release", "");
  await held;
  await until(async () => (await easel.state(session)).queue.length);
  assert.deepEqual(await stop(), { queued: ["slow"] });

  const first = await holder(easel, session);
  await easel.send("/fresh", { session });
  const moved = await events.next("session.updated", ({ info }) => info.id !== session && info.holder);
  assert.equal(textIn(await easel.ask("[[say moved]]", { session: moved.sessionID })), "moved");
  assert.deepEqual(await holder(easel, moved.sessionID), first);

  world.write("../ask", "");
  await assert.rejects(easel.send("back", { session }), { status: 422, message: /asked "Ready\?" at the start/ });
});
