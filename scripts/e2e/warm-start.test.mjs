// A session's Pi starts while the user types its first prompt, and not before.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { answered, asked, chatIn, storeSession } from "./harness/chat.mjs";
import { alive, until, World } from "./harness/world.mjs";

/** Every Pi that loads this extension adds its process id to a file. */
const recordStart = `
  import { appendFileSync } from "node:fs";
  export default () => appendFileSync(process.env.HOME + "/started", process.pid + "\\n");`;

test("viewing starts no Pi, typing starts the one that answers, and an unused Pi leaves no session", async (t) => {
  const world = await World.for(t, {
    files: { "../started": "" },
    agentFiles: { "extensions/record-start.js": recordStart },
  });
  const started = () => world.read("../started").split("\n").filter(Boolean).map(Number);
  const sessionFiles = () =>
    readdirSync(join(world.agentDir, "sessions"), { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  const old = storeSession(world, [asked("an old question"), answered("an old answer")]);
  const stored = world.entries(old);
  const easel = await world.serve();
  const holderOf = (id) => until(async () => (await easel.get(`/session/${id}`)).holder?.pid, `a Pi for ${id}`);

  const reader = chatIn(await easel.page({ session: old }));
  await reader.reply("an old answer").waitFor();
  await reader.box.click();
  assert.deepEqual(started(), []);

  // This page has no session until its user types. A Pi starts only to tell it whether there is a provider.
  const writer = chatIn(await easel.page());
  await until(() => started().length === 1 && !alive(started()[0]), "that Pi to end");
  world.write("../started", "");
  await writer.box.pressSequentially("hello");
  const used = await until(writer.session);
  const first = await holderOf(used);
  assert.deepEqual(started(), [first], "the session that was only viewed has no Pi");
  await writer.box.press("Enter");
  await writer.reply().waitFor();
  assert.equal(await holderOf(used), first);

  const doubter = chatIn(await easel.page());
  await doubter.box.pressSequentially("never mind");
  const second = await holderOf(await until(doubter.session));
  await reader.box.pressSequentially("nor this");
  const third = await holderOf(old);
  await until(() => started().length === 3);

  easel.child.kill();
  await until(() => !started().some(alive), "the Pis to end");
  assert.deepEqual(started(), [first, second, third]);
  assert.deepEqual(
    sessionFiles()
      .map((name) => name.match(/_(.{36})\.jsonl$/)[1])
      .sort(),
    [old, used].sort(),
  );
  // Pi records its thinking level on opening a session that has none.
  assert.deepEqual(
    world.entries(old).filter(({ type }) => type !== "thinking_level_change"),
    stored,
  );
  assert.deepEqual(world.pageErrors, []);
});

test("an OpenCode client that aborts before Pi has started gets its prompt back as an error, and in the draft", async (t) => {
  const slowStart = `export default (pi) => pi.on("session_start", (_, { ui }) => new Promise((done) => {
    ui.notify("starting");
    setTimeout(done, 60_000);
  }));`;
  const world = await World.for(t, { agentFiles: { "extensions/slow.js": slowStart } });
  const easel = await world.serve();
  const events = await easel.events();
  const { id: session } = await easel.post("/session");
  const sending = easel.send("a long prompt", { session }).catch(({ status }) => status);
  await events.next("easel.notice", ({ message }) => message === "starting");
  await easel.post(`/session/${session}/abort`);
  assert.equal(await sending, 409);
  await events.next("session.error", ({ error }) => error.data.message.endsWith("a long prompt"));
  assert.equal((await easel.get(`/api/easel/session/${session}/draft`)).text, "a long prompt");
});
