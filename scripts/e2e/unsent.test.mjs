// What the user has typed is always in exactly one place: a composer, the queue or the transcript.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { answered, asked, chatIn, storeSession } from "./harness/chat.mjs";
import { PNG } from "./harness/surface.mjs";
import { alive, textOf, tool, until, World } from "./harness/world.mjs";

const trouble = `import { existsSync } from "node:fs";
export default (pi) => {
  pi.on("input", async ({ text }) => {
    if (text.startsWith("swallow")) return { action: "handled" };
    while (text.startsWith("slow") && !existsSync("go")) await new Promise((tick) => setTimeout(tick, 50));
  });
  const parameters = { type: "object", properties: {} };
  pi.registerTool({ name: "hang", label: "hang", description: "Never ends", parameters, execute: () => new Promise(() => {}) });
}`;

const picture = (name, padding = 0) => ({
  name,
  mimeType: "image/png",
  buffer: Buffer.concat([Buffer.from(PNG, "base64"), Buffer.alloc(padding)]),
});
const attach = ({ page }, ...files) => page.locator("input[type=file]").setInputFiles(files);
const thumbnails = ({ page }) => page.locator(".composer .thumbnail img");
const queued = ({ page }, hasText) =>
  page.getByRole("list", { name: "Queue" }).getByRole("listitem").filter({ hasText });
const draftOn = (host, session) => host.get(`/api/easel/session/${session}/draft`);
const saved = (host, session, text) =>
  until(async () => (await draftOn(host, session)).text === text, `the host to hold ${JSON.stringify(text)}`);
const timesSent = (world, text) =>
  Math.max(0, ...world.model.requests.map(({ messages }) => messages.filter((it) => textOf(it) === text).length));

/** Starts a run that does not end, and queues a follow-up behind it. */
async function queueBehindRun(chat, text, ...images) {
  const earlier = await chat.reply("waiting").count();
  await chat.send("[[wait never]]");
  await chat.reply("waiting").nth(earlier).waitFor();
  await attach(chat, ...images);
  await until(async () => (await thumbnails(chat).count()) === images.length);
  await chat.send(text, "Alt+Enter");
  await queued(chat, `Follow up${text}`).waitFor();
}

test("a draft is shared by tabs and ports, and outlasts a reload, a failed save and a crash", async (t) => {
  const world = await World.for(t);
  const session = storeSession(world, [asked("hello"), answered("hi")]);
  const host = await world.serve();
  const context = await world.browser();
  const [one, two] = [chatIn(await host.page({ context, session })), chatIn(await host.page({ context, session }))];

  await attach(one, picture("a.png"));
  await thumbnails(one).waitFor();
  await one.box.pressSequentially("typed");
  await one.page.reload();
  for (const tab of [one, two]) await tab.holds("typed");

  await one.page.route("**/draft", (route) => route.abort());
  await one.box.fill("typed here");
  await one.page.getByRole("alert").getByText("Your draft is only in this browser").waitFor();
  await two.box.fill("typed there");
  await saved(host, session, "typed there");
  await one.page.unrouteAll();
  await one.page.reload();
  for (const tab of [one, two]) await tab.holds("typed there here");

  host.child.kill("SIGKILL");
  const elsewhere = chatIn(await (await world.serve()).page({ session }));
  await elsewhere.holds("typed there here");
  await elsewhere.box.press("Enter");
  await elsewhere.prompt("typed there here").getByRole("img").waitFor();
  await elsewhere.page.reload();
  await elsewhere.reply("ok").waitFor();
  assert.equal(await elsewhere.box.inputValue(), "");
  assert.deepEqual(world.pageErrors, []);
});

test("a session that has sent nothing keeps its draft through /new and the sidecar's death", async (t) => {
  const world = await World.for(t);
  const pi = await world.terminal();
  const chat = chatIn(await pi.page());
  await chat.box.fill("not yet");
  await saved(pi, pi.sessionId, "not yet");
  pi.type("/new");
  await until(() => chat.session() !== pi.sessionId);
  await chat.holds("");
  await chat.link(pi.sessionId).click();
  await chat.holds("not yet");

  process.kill(pi.sidecarPid, "SIGKILL");
  const later = chatIn(await (await world.serve()).page());
  await later.link(pi.sessionId).click();
  await later.holds("not yet");
  await later.box.press("Enter");
  await later.reply("ok").waitFor();
});

test("a queued message returns once with its image, after Stop and /quit, with two tabs open", async (t) => {
  const world = await World.for(t);
  const pi = await world.terminal();
  const context = await world.browser();
  const tabs = [chatIn(await pi.page({ context })), chatIn(await pi.page({ context }))];
  const [chat] = tabs;
  async function returned(text, images, holders = tabs) {
    for (const tab of holders) {
      await tab.holds(text);
      await until(async () => (await thumbnails(tab).count()) === images, `${images} images`);
    }
    assert.equal(timesSent(world, text), 0);
  }

  await queueBehindRun(chat, "with a picture", picture("a.png"));
  await chat.page.reload();
  await chat.button("Stop").click();
  await returned("with a picture", 1);
  await chat.page.getByRole("button", { name: /^Remove/ }).click();
  await pi.idle();

  await queueBehindRun(chat, "after quitting", picture("b.png"));
  pi.type("/quit");
  await until(() => !alive(pi.pid));
  await returned("after quitting", 1, [chatIn(await (await world.serve()).page({ session: pi.sessionId }))]);
});

test("a worker's follow-up is in the draft once after an abort, and after its sidecar is killed", async (t) => {
  const world = await World.for(t);
  const host = await world.serve();
  const context = await world.browser();
  const { id: session } = await host.post("/session");
  const tabs = [chatIn(await host.page({ context, session })), chatIn(await host.page({ context, session }))];
  const [chat] = tabs;
  await queueBehindRun(chat, "aborted");
  await host.post(`/session/${session}/abort`);
  for (const tab of tabs) await tab.holds("aborted");
  await chat.button("Stop").waitFor({ state: "detached" });
  assert.equal((await draftOn(host, session)).text, "aborted");

  await queueBehindRun(chat, "afterwards");
  const { holder } = await host.get(`/session/${session}`);
  host.child.kill("SIGKILL");
  await until(() => !alive(holder.pid));
  await chatIn(await (await world.serve()).page({ session })).holds("afterwards");
  assert.equal(timesSent(world, "afterwards"), 0);
});

test("a slow send holds up no other session and runs once, and an unconfirmed one can be taken back", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/trouble.js": trouble } });
  const other = storeSession(world, [asked("hello"), answered("hi")]);
  const pi = await world.rpc();
  const chat = chatIn(await pi.page());

  await chat.send("slow and stopped");
  await chat.send("behind it");
  await chat.button("Stop").click();
  await chat.holds("slow and stopped\n\nbehind it");

  await chat.send("slow [[say at last]]");
  await queued(chat, "slow").waitFor();
  await chat.link(other).click();
  await chat.reply("hi").waitFor();
  await chat.send("[[say meanwhile]]");
  await chat.reply("meanwhile").waitFor();
  await chat.page.goBack();
  await chat.box.fill("typed since");
  await chat.page.reload();
  await chat.holds("typed since");
  world.write("go", "");
  await chat.reply("at last").waitFor();
  await pi.idle();

  await chat.send("swallow this");
  await chat.button("Return to draft", queued(chat, "Unconfirmedswallow this")).dblclick();
  await chat.holds("swallow this");
  await queued(chat).waitFor({ state: "detached" });
  assert.equal(timesSent(world, "slow [[say at last]]"), 1);
  assert.equal(timesSent(world, "slow and stopped") + timesSent(world, "behind it"), 0);
});

test("a worker that ignores Stop can be forced, and a suspended terminal is said not to answer", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/trouble.js": trouble } });
  const pi = await world.rpc();
  const { id: session } = await pi.post("/session");
  const chat = chatIn(await pi.page({ session }));

  await chat.send(tool("hang", {}));
  await chat.reply("hang").waitFor();
  const { holder } = await pi.get(`/session/${session}`);
  await chat.button("Stop").dblclick();
  await chat.button("Force stop").waitFor();
  await chat.box.press("Escape");
  assert.ok(alive(holder.pid));
  await chat.button("Force stop").click();
  await chat.button("Force stop").waitFor({ state: "detached" });
  await chat.send("[[say usable]]");
  await chat.reply("usable").waitFor();
  await chat.prompt("hang").waitFor();

  const terminal = chatIn(await pi.page());
  await terminal.send("[[wait never]]");
  await terminal.reply("waiting").waitFor();
  process.kill(pi.pid, "SIGSTOP");
  await terminal.button("Stop").click();
  const banner = terminal.page.getByRole("alert").getByText("Pi is not answering");
  await banner.waitFor();
  assert.equal(await terminal.button("Force stop").count(), 0);
  process.kill(pi.pid, "SIGCONT");
  await banner.waitFor({ state: "detached" });
});

test("a draft in the released browser storage moves to the host, and a deleted session file is reported", async (t) => {
  const world = await World.for(t);
  const session = storeSession(world, [asked("hello"), answered("hi")]);
  const host = await world.serve();
  const chat = chatIn(await host.page());
  await chat.page.evaluate(
    async ([key, url]) => {
      localStorage.setItem(key, '{"text":"from before"}');
      const done = (request) => new Promise((resolve) => request.addEventListener("success", resolve));
      const opening = indexedDB.open("keyval-store");
      opening.onupgradeneeded = () => opening.result.createObjectStore("keyval");
      await done(opening);
      const store = opening.result.transaction("keyval", "readwrite").objectStore("keyval");
      await done(store.put([{ mime: "image/png", filename: "old.png", url }], key));
    },
    [`easel.draft.${session}`, `data:image/png;base64,${PNG}`],
  );
  await chat.link(session).click();
  await saved(host, session, "from before");
  assert.equal((await draftOn(host, session)).images[0].filename, "old.png");
  await chat.box.press("Enter");
  await chat.reply("ok").waitFor();

  await chat.send("[[wait gate]] [[say unsaved]]");
  await chat.reply("waiting").waitFor();
  await chat.box.fill("still mine");
  rmSync(world.sessionFile(session));
  await chat.page.getByRole("alert").getByText("This conversation is not being saved").waitFor();
  world.model.open("gate");
  await chat.reply("unsaved").waitFor();
  await chat.holds("still mine");
});

test("revert, fork, recall, completion, Escape and large images do only what the user meant", async (t) => {
  const world = await World.for(t, { files: { "src/types/node-helpers.ts": "" } });
  const turns = ["one", "two", "three"].flatMap((text) => [asked(text), answered(`about ${text}`)]);
  const session = storeSession(world, turns);
  const host = await world.serve();
  const chat = chatIn(await host.page({ session }));
  const { page, box, button, holds, reply } = chat;

  await reply("about three").waitFor();
  for (const [key, text] of Object.entries({ ArrowUp: ["three", "two"], ArrowDown: ["three", ""] })) {
    for (const each of text) await box.press(key).then(() => holds(each));
  }

  await box.fill("mine");
  await button("Revert to here").last().dblclick({ delay: 100 });
  await holds("three\n\nmine");
  await page.reload();
  await holds("three\n\nmine");
  await button("Restore").waitFor();
  await button("Revert to here").last().click();
  await holds("two\n\nmine");
  await button("Restore").click();
  await holds("mine");

  await reply("about three").waitFor();
  await button("Fork from here").last().dblclick();
  await holds("three");
  await box.fill("[[wait gate]] [[say done]] install ");
  await box.pressSequentially("@types/node");
  await page.getByRole("option", { name: "src/types/node-helpers.ts" }).waitFor();
  await box.press("Enter");
  await chat.prompt(/install @types\/node$/).waitFor();
  assert.equal((await host.get("/session")).length, 2);

  await reply("waiting").waitFor();
  await box.pressSequentially("/");
  await page.getByRole("listbox").waitFor();
  for (let held = 0; held < 3; held++) await page.keyboard.down("Escape");
  await page.keyboard.up("Escape");
  await attach(chat, ...["a", "b", "c"].map((name) => picture(`${name}.png`, 8.5 * 2 ** 20)));
  await page.getByText("c.png is too large to go as an image, so it is attached as a file").waitFor();
  await until(async () => (await draftOn(host, chat.session())).images.length === 2);
  world.model.open("gate");
  await reply("done").waitFor();
  assert.deepEqual(world.pageErrors, []);
});

test("an image goes by its bytes and not by its name, and what is no image is attached as a file", async (t) => {
  const world = await World.for(t);
  const session = storeSession(world, [asked("hello"), answered("hi")]);
  const host = await world.serve();
  const chat = chatIn(await host.page({ session }));
  const jpeg = await chat.page.screenshot({ type: "jpeg", clip: { x: 0, y: 0, width: 8, height: 8 } });
  await attach(
    chat,
    { name: "photo.png", mimeType: "image/png", buffer: jpeg },
    { name: "text.png", mimeType: "image/png", buffer: Buffer.from("no image") },
    { ...picture("nameless"), mimeType: "application/octet-stream" },
  );
  await chat.button("text.png 8 bytes").waitFor();
  await until(async () => (await draftOn(host, session)).images.length === 2, "the host to hold two images");
  await chat.send("[[say seen]]");
  await chat.reply("seen").waitFor();
  const sent = world.model.requests.at(-1).messages.flatMap(({ content }) => content);
  const types = sent.flatMap(({ image_url }) => image_url?.url.split(";")[0] ?? []);
  assert.deepEqual(types, ["data:image/jpeg", "data:image/png"]);
});
