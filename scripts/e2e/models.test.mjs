// Which model gets a prompt, and Pi's own settings for models, tools, sessions and retries.
import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { answered, asked, chatIn, storeSession } from "./harness/chat.mjs";
import { textIn, until, World } from "./harness/world.mjs";

const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const usedModels = (world) => world.model.requests.map(({ model }) => model);

test("the page asks before an old session goes to another model, and a choice during a run waits for its prompt", async (t) => {
  const world = await World.for(t, { settings: { enabledModels: ["sees"] } });
  const retired = [asked("hello"), answered("hi", "stop", { provider: "gone", model: "retired" })];
  const [session, other] = [storeSession(world, retired), storeSession(world, retired)];
  const sidecar = await world.serve();
  await assert.rejects(sidecar.send("secret", { session: other }), /422 .*gone\/retired, is no longer available/);

  const { page, box, button, send, reply, holds } = chatIn(await sidecar.page({ session }));
  const option = (name) => page.getByRole("option", { name });
  await button("Model retired").waitFor();
  await send("[[wait go]] [[say first]]");
  await page.getByRole("dialog").getByText("gone/retired, is no longer available").waitFor();
  await option("All models").waitFor();
  assert.equal(await option("text-only").count(), 0);
  assert.deepEqual(usedModels(world), []);
  await option("sees").click();
  await button("Model sees").waitFor();
  await holds("[[wait go]] [[say first]]");
  await box.press("Enter");
  await reply("waiting").waitFor();

  await button("Model sees").click();
  await option("All models").click();
  await option("text-only").click();
  await button("Model text-only").waitFor();
  assert.equal((await sidecar.state(session)).model.modelID, "sees");
  await until(async () => (await sidecar.state(session)).nextModel, "the host to keep the choice");
  await page.reload();
  await button("Model text-only").waitFor();
  const elsewhere = chatIn(await sidecar.page({ session }));
  await elsewhere.button("Model text-only").waitFor();
  await elsewhere.page.close();
  world.model.open("go");
  await sidecar.idle(session);

  const image = { name: "dot.png", mimeType: "image/png", buffer: Buffer.from(pixel, "base64") };
  await page.locator(".composer input[type=file]").setInputFiles(image);
  await page.getByRole("alert").getByText("text-only cannot see images").waitFor();
  await send("[[say second]]");
  await reply("second").waitFor();
  await sidecar.ask("named", { session: other, model: { providerID: "scripted", modelID: "sees" } });
  assert.deepEqual(usedModels(world), ["sees", "text-only", "sees"]);

  const { id: inFolderWithoutPi } = await sidecar.post(`/session?directory=${world.dir}`);
  const fresh = chatIn(await sidecar.page({ session: inFolderWithoutPi }));
  await fresh.button("Model sees").waitFor();
  assert.deepEqual(world.pageErrors, []);
});

const router = `export default (pi) => pi.registerVirtualModel({
  provider: "router", id: "auto", name: "Auto",
  route: (_request, ctx) => ({ model: ctx.modelRegistry.find("scripted", "text-only"), thinkingLevel: "off" }),
});`;

test("the list follows models.json and logins, and a session shows its default or virtual model", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/router.js": router } });
  const pi = await world.rpc();
  const listed = async () => (await pi.get("/api/models")).models.map(({ id }) => id);
  assert.deepEqual((await listed()).sort(), ["auto", "sees", "text-only"]);

  const path = join(world.agentDir, "models.json");
  const { scripted } = JSON.parse(world.read(path)).providers;
  const locked = { ...scripted, apiKey: undefined, models: [{ id: "locked" }] };
  scripted.models.push({ id: "added" });
  world.write(path, JSON.stringify({ providers: { scripted, locked } }));
  assert.deepEqual((await listed()).sort(), ["added", "auto", "sees", "text-only"]);
  world.write(join(world.agentDir, "auth.json"), JSON.stringify({ locked: { type: "api_key", key: "none" } }));
  assert.ok((await listed()).includes("locked"));

  await pi.ask("hello", { model: "locked/locked" });
  const { id: session } = await pi.post("/session");
  assert.equal((await pi.state(session)).model.modelID, "sees", "not the model that the running Pi has moved to");
  await pi.ask("hello", { session, model: "router/auto" });
  await pi.post(`/api/easel/session/${session}/release`);
  assert.deepEqual((await pi.state(session)).model, { providerID: "router", modelID: "auto" });
  await pi.ask("again", { session });
  assert.deepEqual(usedModels(world), ["locked", "text-only", "text-only"]);
});

for (const [how, settings, args, expected] of [
  ["defaultTools", { defaultTools: ["-surface_apply"] }, ["-xt", "surface_open,bash"], "edit read surface_read write"],
  [
    "--tools -name",
    {},
    ["--tools", "-surface_apply,-write"],
    "bash edit notebook_run preview_run read surface_open surface_read",
  ],
  ["--tools", {}, ["--tools", "read,surface_read"], "read surface_read"],
]) {
  test(`a tool removed by ${how} stays off in the Pi and in its workers`, async (t) => {
    const world = await World.for(t, { settings });
    const pi = await world.rpc(args);
    for (const session of [pi.sessionId, (await pi.post("/session")).id]) {
      await pi.get(`/api/data-canvas/ops?sessionId=${session}&hold=0`); // as a page that shows the session does
      await pi.ask("hello", { session });
      const tools = world.model.requests.at(-1).tools.map((tool) => tool.function.name);
      assert.equal(tools.sort().join(" "), expected);
    }
  });
}

for (const [how, settings, args] of [
  ["sessionDir", { sessionDir: "notes/pi" }, []],
  ["--session-dir", {}, ["--session-dir", "notes/pi"]],
]) {
  test(`a relative ${how} belongs to each session's project, also after a restart`, async (t) => {
    const world = await World.for(t, { settings });
    const elsewhere = join(world.dir, "elsewhere");
    mkdirSync(elsewhere);
    const pi = await world.rpc(args);
    const { id: session } = await pi.post(`/session?directory=${elsewhere}`);
    assert.equal(textIn(await pi.ask("[[say there]]", { session })), "there");
    assert.ok(existsSync(join(elsewhere, "notes/pi")));
    const fork = await pi.post(`/session/${session}/fork`);
    assert.equal(fork.directory, elsewhere);

    const later = await world.serve();
    for (const id of [session, fork.id]) assert.equal(textIn((await later.messages(id)).at(-1)), "there");
  });
}

test("a worker's retry has Pi's real delay, and a compaction that fails by itself is shown", async (t) => {
  const world = await World.for(t, {
    settings: {
      retry: { baseDelayMs: 600_000, maxAgentDelayMs: 20_000 },
      compaction: { keepRecentTokens: 1, reserveTokens: 127_950 },
    },
  });
  const sidecar = await world.serve();
  const events = await sidecar.events();
  const { id: session } = await sidecar.post("/session");
  const sent = Date.now();
  await sidecar.send("[[fail 503]]", { session });
  const { status } = await events.next("session.status", ({ status }) => status.type === "retry");
  assert.ok(status.next >= sent + 20_000 && status.next <= Date.now() + 20_000, JSON.stringify(status));
  await sidecar.post(`/api/easel/session/${session}/stop`);

  world.model.failSummaries();
  await sidecar.send("[[say fills the context]]", { session });
  const notice = await events.next("easel.notice", ({ level }) => level === "error");
  assert.match(notice.message, /compaction failed: .*scripted failure/i);
  await until(async () => !(await sidecar.state(session)).compacting);
});
