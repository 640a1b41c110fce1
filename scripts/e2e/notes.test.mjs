import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { checklist, startFixture } from "./bridge-fixture.mjs";
import { tool, until } from "./harness/world.mjs";

const { world, pi, newTab, turn, fromPi } = await startFixture();
let tab;
before(async () => {
  tab = await newTab(undefined, { context: await world.browser() });
});
after(async () => {
  await world.close();
  assert.deepEqual(world.pageErrors, []);
});

const notes = () => tab.page.getByTestId("note");
const listed = (count) => until(async () => (await notes().count()) === count, `${count} notes`);
const saved = () =>
  until(() => tab.page.evaluate(() => !Object.keys(localStorage).some((key) => key.startsWith("easel.unsaved"))));

async function note(comment) {
  await tab.button("Note").waitFor();
  await tab.page.keyboard.press("Control+Alt+m");
  await tab.page.keyboard.type(comment);
  await tab.page.keyboard.press("Enter");
}

async function noteItem(file, item, comment) {
  await tab.open(file, checklist(item, "other"));
  await tab.item(item).click();
  await note(comment);
}

test("notes of several files outlast a reload, and go in one message without other text", async () => {
  const { page, item, button, composer } = tab;
  await noteItem("shop.checklist", "milk", "oat, please");
  await noteItem("home.checklist", "dust", "not this");
  await noteItem("work.checklist", "mail", "today");
  await page.reload();
  await listed(3);
  await button("Remove note 2").click();
  await page.getByRole("textbox", { name: "Comment of note 2" }).fill("tomorrow");

  const { prompts } = await turn(() => composer.press("Enter"));
  const text = prompts.join("\n");
  assert.match(text, /^@"shop · 1 element" oat, please\n@"work · 1 element" tomorrow$/m);
  assert.match(text, /<surface-note number="2" name="work" file="work.checklist"[^>]*>\n\{"id":"mail"/);
  assert.doesNotMatch(text, /dust|has changed/);
  await listed(0);
  await page.getByTestId("mention").first().click();
  await item("milk").and(page.locator("[aria-pressed=true]")).waitFor();
  await item("milk").click();
});

test("a note whose content was still being read at a reload is completed, and has not changed", async (t) => {
  const stalled = await newTab(t);
  await stalled.context.route("**/*", async (route) => {
    if (route.request().resourceType() !== "script") return route.continue();
    const response = await route.fetch();
    const body = (await response.text()).replace("read({ offset, limit, ids }) {", "$& return new Promise(() => {});");
    await route.fulfill({ response, body });
  });
  await stalled.page.reload();
  await stalled.open("slow.checklist", checklist("soap", "other"));
  await stalled.item("soap").click();
  await stalled.button("Note").click();
  const noted = async () => (await pi.get(`/api/easel/session/${pi.sessionId}/draft`)).notes?.[0];
  await tab.page.close();
  assert.equal((await until(noted, "the host to have the note")).anchor, undefined);

  await stalled.context.unrouteAll({ behavior: "ignoreErrors" });
  await stalled.page.reload();
  await until(async () => (await noted()).anchor, "the note to be completed");
  const text = (await stalled.send("go")).prompts.join("\n");
  assert.match(text, /<surface-note number="1" name="slow"[^>]*>\n\{"id":"soap"/);
  tab = await newTab(undefined, tab);
});

test("a note is located, and the terminal's message carries it as noted, saying that it has changed", async () => {
  await noteItem("a.checklist", "tea", "green");
  await tab.item("tea").click(); // so that it is pressed again only once it has been located
  await tab.item("tea").and(tab.page.locator("[aria-pressed=false]")).waitFor();
  await noteItem("b.checklist", "jam", "plum");
  await tab.button("Locate note 1 in a").click();
  await tab.item("tea").and(tab.page.locator("[aria-pressed=true]")).click();
  await tab.box("tea").check();
  await notes().first().getByText("changed").waitFor();
  await saved();
  const text = (await fromPi("do these")).prompts.join("\n");
  assert.match(text, /@"a · 1 element" green\n@"b · 1 element" plum\n\ndo these/);
  assert.match(text, /This content has changed.*\n\{"id":"tea","text":"tea","done":false/);
  assert.equal(text.match(/has changed/g).length, 1);
  await listed(0);
  assert.doesNotMatch((await fromPi("and again")).prompts.join("\n"), /surface-note/);
});

test("a queued message of notes returns with Stop, and runs once when queued again", async () => {
  const { page, composer, button } = tab;
  const queue = page.getByRole("list", { name: "Queue" });
  async function queueBehind(command, file) {
    await pi.command({ type: "prompt", message: tool("bash", { command }) });
    await button("Stop").waitFor();
    await noteItem(file, "rice", "brown");
    await composer.press("Alt+Enter");
    await queue.getByText("Follow up").waitFor();
  }
  const waiting = "until [ -e go ]; do sleep 0.05; done";
  await queueBehind(waiting, "q.checklist");
  await listed(0);
  await button("Stop").click();
  await listed(1);
  await pi.idle();
  await saved();
  await button("Remove note 1").click();
  await saved();

  await queueBehind(waiting, "r.checklist");
  world.write("go", "");
  await page.locator("[data-role=user]").getByText("brown").waitFor();
  await pi.idle();
  await queue.waitFor({ state: "detached" });
  await listed(0);
});

test("a note's file is followed without a tab, and a note that was made in one tab shows in another", async (t) => {
  const other = await newTab(t, tab);
  await tab.page.bringToFront();
  await noteItem("far.checklist", "salt", "less");
  await other.page.getByTestId("note").getByText("less").waitFor();
  await other.page.close();
  await tab.page.getByTitle(/^Close far/).click();
  world.write("far.checklist", checklist("other"));
  await notes().getByText("changed").waitFor();
  world.write("far.checklist", checklist("new", "salt"));
  await notes().getByText("changed").waitFor({ state: "detached" });
  assert.doesNotMatch((await tab.send("go")).prompts.join("\n"), /has changed/);
});

test("a note follows its lines in a file that was changed while it had no tab", async () => {
  const { page, open, send } = tab;
  await open("lines.txt", "one\ntwo\nthree\nfour\n");
  await page.locator(".cm-line", { hasText: "three" }).dblclick({ position: { x: 15, y: 5 } });
  await note("rename");
  await page.locator(".note-badge[data-sent=false]").waitFor();
  await page.getByTitle(/^Close lines/).click();
  world.write("lines.txt", "new\nnew\none\ntwo\nthree\n4\n");
  const text = (await send("go")).prompts.join("\n");
  assert.match(text, /@"lines.txt:5 · 1 element" rename/);
  assert.match(text, /"id":"L5".*three/);
  assert.doesNotMatch(text, /has changed/);
});

test("editing one note among large ones neither sends nor fetches their content", async (t) => {
  const path = `/api/easel/session/${pi.sessionId}/draft`;
  const large = (id) => ({
    id,
    comment: id,
    source: "text",
    resource: { path: "a.txt", display: id },
    snapshot: true,
    elements: [{ id: "L1", type: "lines", text: "x".repeat(3 << 20) }],
  });
  await saved();
  await pi.api("PUT", path, { text: "", revision: (await pi.get(path)).revision, notes: ["a", "b", "c"].map(large) });
  await listed(3);
  const other = await newTab(t);
  const comment = ({ page }) => page.getByRole("textbox", { name: "Comment of note 1" });
  await comment(other).waitFor();

  const sizes = [];
  const measure = async (response) => (response.request().postData() ?? "").length + (await response.body()).length;
  for (const { page } of [tab, other]) {
    page.on("response", (response) => response.url().includes("/draft") && sizes.push(measure(response)));
  }
  await tab.button("Remove note 1").click();
  await comment(tab).fill("edited");
  await until(async () => (await comment(other).inputValue()) === "edited", "the other browser to show the edit");
  assert.ok(Math.max(...(await Promise.all(sizes))) < 2000);
  const { notes: stored } = await pi.get(path);
  assert.deepEqual(stored, [{ ...large("b"), comment: "edited" }, large("c")]);
});
