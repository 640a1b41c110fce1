// The sidebar and the palette, under `serve`, in two browsers.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { answered, asked, chatIn, storeSession } from "./harness/chat.mjs";
import { until, World } from "./harness/world.mjs";

const world = await World.create({
  files: { "docs/plan.md": "The plan" },
  agentFiles: { "prompts/audit.md": "Audit $1" },
});
after(() => world.close());
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));
const store = (title, answer = `about ${title}`) => storeSession(world, [asked(title), answered(answer)]);
const [parser, billing] = [store("Fix the parser"), store("Billing report", "the invoices add up")];
const easel = await world.serve();
const one = chatIn(await easel.page({ session: parser }));
const two = chatIn(await easel.page({ context: await world.browser() }));
const { page, box, button, link, reply, sidebar } = one;
await Promise.all([link(billing).waitFor(), two.link(billing).waitFor()]);

const option = (name) => page.getByRole("option", { name });
const shows = (id) => until(() => one.session() === id, `session ${id}`);

async function show(id, text) {
  await link(id).click();
  await reply(text).waitFor();
}

async function enterInPalette(text) {
  await page.keyboard.press("Control+k");
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

test("the palette has every key that is typed before its code has come", async () => {
  const arrival = Promise.withResolvers();
  await page.route("**/assets/Results-*.js", (route) => arrival.promise.then(() => route.continue()));
  await box.focus();
  await enterInPalette("billing");
  assert.deepEqual([await option().count(), await box.inputValue()], [0, ""]);
  arrival.resolve();
  await shows(billing);
});

test("pin and archive show in another browser; an archived session is found, and a prompt brings it back", async () => {
  await show(billing, "the invoices add up");
  await enterInPalette("pin");
  const pinned = two.sidebar.getByRole("region", { name: "Pinned" }).getByText("Billing report");
  await pinned.waitFor();
  await one.menu("Archive");
  await two.link(billing).waitFor({ state: "detached" });
  await two.button("Archived").click();
  await two.link(billing).hover();
  await two.button("Session actions", two.sidebar).click();
  await two.page.getByRole("menuitem", { name: "Restore" }).click();
  await pinned.waitFor();

  await easel.api("PATCH", `/session/${billing}`, { time: { pinned: null, archived: Date.now() } });
  await link(parser).click();
  await link(billing).waitFor({ state: "detached" });
  await enterInPalette("invoices");
  await sidebar.locator(".search-hit", { hasText: "Archived" }).waitFor();
  await sidebar.getByRole("searchbox").clear();
  await page.keyboard.press("Control+k");
  await page.keyboard.type("report");
  await option(/Billing report.*Archived/).click();
  await page.getByText("This session is archived.").waitFor();
  await one.send("[[say again]]");
  await reply("again").waitFor();
  await sidebar.getByRole("region", { name: "Today" }).getByText("Billing report").waitFor();
  await two.page.getByText("Nothing is archived.").waitFor();
  await two.button("Recent").click();
});

test("a fork is marked, and its original is not", async () => {
  await show(billing, "the invoices add up");
  await one.menu("Fork");
  await until(() => one.session() !== billing);
  await link(one.session()).getByText("Fork").waitFor();
  assert.doesNotMatch(await link(billing).textContent(), /Fork/);
  assert.equal((await easel.get(`/session/${one.session()}`)).forkOf, billing);
});

test("New session leaves no row and no second session behind, unless it has a draft", async () => {
  const before = (await easel.get("/session")).length;
  await button("New session").dblclick();
  await page.getByRole("heading", { name: /^What shall we do/ }).waitFor();
  const empty = one.session();
  await button("New session").click();
  await show(parser, "about Fix the parser");
  assert.deepEqual([await link(empty).count(), (await easel.get("/session")).length], [0, before + 1]);

  await page.goBack();
  await shows(empty);
  await box.fill("An idea for later");
  await page.keyboard.press("Control+Shift+O");
  await until(() => one.session() !== empty);
  await two.link(empty).getByText("An idea for later").click();
  await two.holds("An idea for later");
});

test("a draft that its tab could not save gives its session a row at the next visit", async () => {
  const context = two.page.context();
  const closing = chatIn(await easel.page({ context, session: (await easel.post("/session")).id }));
  await closing.page.route("**/draft", (route) => route.abort());
  await closing.box.fill("Typed while offline");
  await closing.page.close();
  await two.page.reload();
  await sidebar.getByText("Typed while offline").waitFor();
});

test("a session that has changed while it was off screen shows the change", async () => {
  await show(parser, "about Fix the parser");
  await show(billing, "the invoices add up");
  const message = { ...asked("written by another Pi"), timestamp: Date.now() };
  const entry = { type: "message", id: "e2", parentId: "e1", timestamp: new Date().toISOString(), message };
  appendFileSync(world.sessionFile(parser), `${JSON.stringify(entry)}\n`);
  await link(parser).click();
  await one.prompt("written by another Pi").waitFor();

  await easel.post(`/session/${billing}/message`, { parts: [{ type: "text", text: "[[say meanwhile]]" }] });
  await link(billing).click();
  await reply("meanwhile").waitFor();
  await easel.api("DELETE", `/session/${parser}`);
  await page.goBack();
  await page.getByText("This session does not exist").waitFor();
  await page.goForward();
});

test("the palette opens files, runs actions and starts slash commands", async () => {
  await enterInPalette("theme dark");
  await page.locator("html[data-theme=dark]").waitFor();
  await box.fill("the login");
  await enterInPalette("/audit");
  await one.holds("/audit the login");
  await button("Go to…").click();
  await page.keyboard.type("plan");
  await option("plan.md docs/").click();
  await page.getByRole("tabpanel").getByText("The plan").waitFor();
  await enterInPalette("appearance");
  await page.getByRole("dialog", { name: "Settings" }).waitFor();
});
