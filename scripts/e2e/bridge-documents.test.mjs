import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { checklist, example, startFixture, update } from "./bridge-fixture.mjs";
import { root, tool, until } from "./harness/world.mjs";

// Here the other extension loads before Easel.
const { world, pi, newTab, stored } = await startFixture(["-e", example, "-e", root]);
after(async () => {
  await world.close();
  assert.deepEqual(world.pageErrors, []);
});

test("a file changed on disk is reloaded, and a broken one is left alone until it is mended", async (t) => {
  const { page, item, open, send } = await newTab(t);
  await open("disk.checklist", checklist("milk"));
  await item("milk").waitFor();
  await send(tool("write", { path: "disk.checklist", content: checklist("eggs") }));
  await item("eggs").waitFor();

  world.write("disk.checklist", "<<<<<<< HEAD");
  await page.getByText("disk.checklist cannot be opened").waitFor();
  assert.match((await send(update("disk.checklist", "eggs", { done: true }))).results[0], /cannot be opened/);
  assert.equal(world.read("disk.checklist"), "<<<<<<< HEAD");

  world.write("disk.checklist", checklist("rice"));
  await item("rice").waitFor();
});

test("a change on disk under unsaved edits asks which to keep", async (t) => {
  const { page, item, box, button, open, send } = await newTab(t);
  await open("race.checklist", checklist("milk", "eggs"));
  async function collide(name) {
    const theirsFirst = (route) => world.write("race.checklist", checklist("theirs")) && route.continue();
    await page.route(/document\?.*base=/, theirsFirst, { times: 1 });
    await box(name).check();
    await page.getByText("changed on disk while you had unsaved changes").waitFor();
  }

  await collide("milk");
  assert.match((await send(update("race.checklist", "eggs", { done: true }))).results[0], /^conflict/);
  assert.equal(stored("race.checklist"), "theirs");
  await button("Keep my version").click();
  await until(() => stored("race.checklist") === "+milk eggs");

  await collide("eggs");
  await button("Load from disk").click();
  await item("theirs").waitFor();
  assert.equal(stored("race.checklist"), "theirs");
});

test("a failed save takes the agent's edit back, and keeps the user's until it works", async (t) => {
  const { page, item, box, open, send } = await newTab(t);
  await open("locked.checklist", checklist("milk"));
  chmodSync(join(world.project, "locked.checklist"), 0o444);
  assert.match((await send(update("locked.checklist", "milk", { text: "cream" }))).results[0], /taken back.*read-only/);
  await item("milk").waitFor();

  await box("milk").check();
  const banner = page.getByText(/Not saved.*read-only/);
  await banner.waitFor();
  assert.equal(stored("locked.checklist"), "milk");
  chmodSync(join(world.project, "locked.checklist"), 0o644);
  await banner.waitFor({ state: "detached" });
  assert.equal(stored("locked.checklist"), "+milk");
});

test("the agent cannot overwrite what the user has changed since it looked, even in another tab", async (t) => {
  const first = await newTab(t);
  await first.open("mine.checklist", checklist("milk"));
  await first.send(tool("surface_read", { path: "mine.checklist" }));

  const second = await newTab(t, first);
  await second.open("mine.checklist");
  await second.box("milk").check();
  await first.box("milk").and(first.page.locator(":checked")).waitFor();
  const untick = update("mine.checklist", "milk", { done: false });
  assert.match((await second.send(untick)).results[0], /^conflict.*"done":true/);
  assert.equal(stored("mine.checklist"), "+milk");
  await second.send(untick);
  assert.equal(stored("mine.checklist"), "milk");
});

test("an edit made while the sidecar is down is saved when it is back, and the bridge works again", async (t) => {
  const { item, box, open, send } = await newTab(t);
  await open("crash.checklist", checklist("milk", "eggs"));
  await item("milk").waitFor();
  process.kill(pi.sidecarPid, "SIGKILL");
  await box("milk").check();
  await until(() => stored("crash.checklist") === "+milk eggs");

  world.write("crash.checklist", checklist("rice"));
  await item("rice").click();
  assert.equal((await send("this")).prompts[0], '@"crash · 1 element" this');
});
