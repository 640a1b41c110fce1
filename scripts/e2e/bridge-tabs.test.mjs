import assert from "node:assert/strict";
import { after, test } from "node:test";
import { checklist, startFixture } from "./bridge-fixture.mjs";
import { tool, until } from "./harness/world.mjs";

const { world, pi, newTab, fromPi, stored } = await startFixture();
after(async () => {
  await world.close();
  assert.deepEqual(world.pageErrors, []);
});

const add = (text) => tool("surface_apply", { ops: [{ op: "add", payload: { text } }] });

test("the tab last used answers, and an operation runs once", async (t) => {
  const first = await newTab(t);
  const second = await newTab(t, first);
  await first.open("shared.checklist", checklist("milk", "eggs"));
  await second.open("shared.checklist");

  await first.item("milk").click();
  await second.item("eggs").click();
  assert.match((await fromPi("which?")).prompts[1], /"id":"eggs"/);
  await first.composer.click();
  assert.match((await fromPi("and now?")).prompts[1], /"id":"milk"/);

  await second.send(add("rice"));
  await first.item("rice").waitFor();
  assert.equal(stored("shared.checklist"), "milk eggs rice");
  assert.deepEqual([await first.button("Undo edit").count(), await second.button("Undo edit").count()], [0, 1]);

  await second.page.close();
  await until(() => first.page.evaluate(async () => (await navigator.locks.query()).held.length === 2));
  await fromPi(add("tea"));
  assert.equal(stored("shared.checklist"), "milk eggs rice tea");
});

test("twelve tabs work over one stream and one poll, also once the tab that held them is closed", async (t) => {
  const first = await newTab(t);
  const connections = new Map();
  first.context.on(
    "request",
    (request) =>
      /global\/event|data-canvas\/ops/.test(request.url()) && connections.set(request, request.frame().page()),
  );
  for (const ending of ["requestfinished", "requestfailed"])
    first.context.on(ending, (request) => connections.delete(request));
  const tabs = [];
  while (tabs.length < 11) {
    const session = tabs.length % 3 === 0 ? (await pi.post("/session")).id : pi.sessionId;
    tabs.push({ ...(await newTab(t, { context: first.context, session })), session });
  }
  const watching = tabs.filter(({ session }) => session === pi.sessionId);
  const allSee = (text) => Promise.all(watching.map(({ page }) => page.getByText(text, { exact: true }).waitFor()));
  const last = watching.at(-1);

  await last.open("many.checklist", checklist("milk"));
  await last.item("milk").click();
  assert.match((await last.send("[[say before]]")).prompts[0], /^@"many · 1 element"/);
  await allSee("before");

  await first.page.close();
  const open = () => [...connections].filter(([, page]) => !page.isClosed()).map(([request]) => new URL(request.url()));
  await until(() => open().length === 2);
  const poll = open().find(({ pathname }) => pathname.endsWith("/ops"));
  assert.deepEqual(new Set(poll.searchParams.getAll("sessionId")), new Set(tabs.map(({ session }) => session)));
  assert.match((await last.send(add("eggs"))).results[0], /^Applied/);
  await last.send("[[say after]]");
  await allSee("after");
  assert.equal(stored("many.checklist"), "milk eggs");
});

test("a tab takes over from a leader that is stuck, which catches up when it runs again", async (t) => {
  const stuck = await newTab(t);
  const other = await newTab(t, stuck);
  await other.open("stuck.checklist", checklist("milk"));
  await other.item("milk").click();
  const debug = await stuck.context.newCDPSession(stuck.page);
  await debug.send("Debugger.enable");
  const paused = new Promise((resolve) => debug.once("Debugger.paused", resolve));
  await debug.send("Debugger.pause");
  await paused;

  assert.match((await other.send("[[say meanwhile]]")).prompts[0], /^@"stuck · 1 element"/);
  await other.page.getByText("meanwhile", { exact: true }).waitFor();
  await debug.send("Debugger.resume");
  await stuck.page.getByText("meanwhile", { exact: true }).waitFor();
  await stuck.send("[[say awake]]");
  await other.page.getByText("awake", { exact: true }).waitFor();
});

test("a tab about to be frozen hands over the lead and stops answering, until it resumes", async (t) => {
  const frozen = await newTab(t);
  const other = await newTab(t, frozen);
  await other.open("cold.checklist", checklist("milk", "eggs"));
  await frozen.open("cold.checklist");
  await other.item("eggs").click();
  await frozen.item("milk").click();
  // The page gets the warning alone, and goes on running so that the test can reach it.
  const announce = (type) => frozen.page.evaluate((name) => document.dispatchEvent(new Event(name)), type);
  const read = async () => (await fromPi(tool("surface_read", { scope: "selection" }))).results[0];

  const takenOver = other.page.waitForRequest(/data-canvas\/ops\?hold=20000/);
  await announce("freeze");
  await takenOver;
  assert.match(await read(), /"id":"eggs"/);
  await announce("resume");
  assert.match(await read(), /"id":"milk"/);
});
