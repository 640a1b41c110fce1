import assert from "node:assert/strict";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { checklist, startFixture, update } from "./bridge-fixture.mjs";
import { violationsIn } from "./harness/accessibility.mjs";
import { tool, until } from "./harness/world.mjs";

const { world, pi, newTab, fromPi, turn, stored } = await startFixture();
after(async () => {
  await world.close();
  assert.deepEqual(world.pageErrors, []);
});

const shows = (locator, text) => until(async () => (await locator.textContent()) === text, `"${text}" in ${locator}`);

test("rule 1: selecting makes no request, and an edit makes only its save", async (t) => {
  const { page, chip, item, box, open } = await newTab(t);
  const events = await pi.events();
  await open("quiet.checklist", checklist("milk", "eggs"));
  await events.next("easel.file", ({ path }) => path.endsWith("quiet.checklist"));
  await item("milk").waitFor();
  const requests = [];
  page.on("request", (request) => requests.push(`${request.method()} ${request.url().match(/(\w+)(\?|$)/)[1]}`));

  for (const name of ["milk", "eggs", "milk"]) await item(name).click();
  await shows(chip, "quiet · 1 element");
  await box("milk").check();
  await events.next("easel.file", ({ path }) => path.endsWith("quiet.checklist"));

  // The long poll is renewed every 20 s, whatever the user does.
  assert.deepEqual(
    requests.filter((request) => request !== "GET ops"),
    ["PUT document"],
  );
});

test("the chip lists, locates and dismisses, and what it shows is what is sent", async (t) => {
  const { page, chip, item, button, open, send } = await newTab(t);
  await open("shop.checklist", checklist("milk", "eggs", "rice"));
  await item("milk").click();
  await item("eggs").click();
  await chip.getByRole("button", { name: "shop · 2 elements" }).click();
  await chip.getByRole("button", { name: "item eggs" }).click();
  await item("milk").and(page.locator("[aria-pressed=false]")).waitFor();
  await page.keyboard.press("Escape");
  await shows(chip, "shop · 1 element");

  assert.deepEqual(await violationsIn(page.locator(".surface-panel, .surface-dock")), []);

  const { prompts } = await send("first");
  assert.equal(prompts[0], '@"shop · 1 element" first');
  assert.match(prompts[1], /"id":"eggs"/);
  assert.doesNotMatch(prompts[1], /milk/);
  assert.deepEqual((await send("again")).prompts, ["again"]);

  // Locating reads the file first, and must not bring back a selection that is dismissed meanwhile.
  await item("rice").click();
  const reading = Promise.withResolvers();
  await page.route("**/document?*", reading.resolve, { times: 1 });
  await button("Locate the selection in shop").click();
  const route = await reading.promise;
  await button("Do not send the selection in shop").click();
  await chip.waitFor({ state: "detached" });
  await Promise.all([page.waitForResponse("**/document?*"), route.continue()]);
  assert.deepEqual((await send("alone")).prompts, ["alone"]);
});

test("a message keeps the selection of the moment when it was sent", async (t) => {
  const { page, item, open, send } = await newTab(t);
  await open("moment.checklist", checklist("milk", "eggs"));
  await item("milk").click();
  await page.route("**/prompt_async", async (route) => {
    await item("eggs").click();
    await route.continue();
  });
  assert.equal((await send("now")).prompts[0], '@"moment · 1 element" now');
});

test("rule 7: what is off screen answers empty, and a covered page sends a selection once", async (t) => {
  const { page, chip, item, button, open, send } = await newTab(t);
  const read = tool("surface_read", { scope: "selection" });
  await open("seen.checklist", checklist("milk", "eggs"));
  await item("milk").click();
  assert.equal((await fromPi("one")).prompts[0], '@"seen · 1 element" one');
  const second = await fromPi(read);
  assert.deepEqual(second.prompts, [read]);
  assert.match(second.results[0], /"id":"milk"/);

  await item("eggs").click();
  await open("other.checklist", checklist("tea"));
  await item("tea").waitFor();
  assert.deepEqual((await send("behind a tab")).prompts, [
    "behind a tab",
    'The user is viewing "other.checklist", which is what "this file" means.',
  ]);
  await page.getByRole("tab", { name: "seen.checklist" }).click();
  await chip.waitFor();

  await button("Close the panel").click();
  const closed = await fromPi(read);
  assert.deepEqual([closed.prompts, closed.results], [[read], ["Nothing is selected on screen."]]);
  await open("seen.checklist");
  await chip.waitFor();

  const other = await pi.post("/session");
  const loaded = Promise.withResolvers();
  await page.route(`**/session/${other.id}`, (route) => loaded.promise.then(() => route.continue()));
  await page.goto(pi.link(other.id));
  await chip.waitFor({ state: "detached" });
  assert.deepEqual((await fromPi("meanwhile")).prompts, ["meanwhile"]);
  loaded.resolve();
  assert.deepEqual((await fromPi("elsewhere")).prompts, ["elsewhere"]);
  await page.goto(pi.link());
  await chip.waitFor();
  assert.equal((await send("back")).prompts[0], '@"seen · 2 elements" back');
});

test("rule 10: a sent chip selects its elements again, or says what is gone", async (t) => {
  const first = await newTab(t);
  await first.open("trip/pack.checklist", checklist("tent", "map", "rope"));
  await first.item("tent").click();
  await first.item("rope").click();
  const typed = 'not @"pack · 2 elements" nor @trip/pack.checklist but these';
  await first.send(typed);
  await first.context.close();

  const { page, chip, button } = await newTab(t);
  const mention = page.getByTestId("mention").filter({ hasText: "pack" });
  const selected = () => page.getByRole("tabpanel").locator("[aria-pressed=true]").allTextContents();
  await mention.click();
  await shows(chip, "pack · 2 elements");
  assert.deepEqual(await selected(), ["tent", "rope"]);
  await page.getByText(typed).waitFor();

  world.write("trip/pack.checklist", checklist("map", "rope"));
  await mention.click();
  await page.getByText("No longer in pack.checklist: 1 of the 2 elements.").waitFor();
  assert.deepEqual(await selected(), ["rope"]);

  await page.getByRole("tab").press("Delete");
  await button("Close the panel").click();
  rmSync(join(world.project, "trip"), { recursive: true });
  await mention.click();
  await page.getByText("pack.checklist no longer exists.").waitFor();
  assert.equal(await page.locator("[role=tab]").count(), 0);
});

test("two visible surfaces go in one message, in their order", async (t) => {
  const { page, chip, item, button, open, send } = await newTab(t);
  await open("both.checklist", checklist("milk"));
  await open("notes.txt", "first line\nsecond line\n");
  await button("Split the panel").click();
  await page.getByText("second line").dblclick({ position: { x: 20, y: 8 } });
  await chip.waitFor();
  await item("milk").click();
  await shows(chip, "both · 1 elementnotes.txt · line 2");
  const { prompts } = await send("compare");
  assert.equal(prompts[0], '@"both · 1 element" @"notes.txt:2 · 1 element" compare');
  assert.match(prompts[1], /milk.*second/s);
});

test("the page's own message brings its selection, and needs no answer to a poll", async (t) => {
  const { page, item, open, send } = await newTab(t);
  await open("own.checklist", checklist("milk"));
  await item("milk").click();
  let settles = 0;
  await page.route("**/settle", () => settles++);
  assert.equal((await send("hurry")).prompts[0], '@"own · 1 element" hurry');
  assert.deepEqual((await send("with nothing lit")).prompts, ["with nothing lit"]);
  assert.equal(settles, 0);
});

test("a message whose selection is refused stays in the composer, with its chip lit", async (t) => {
  const { page, composer, item, open, send } = await newTab(t);
  await open("refused.checklist", checklist("milk"));
  await item("milk").click();
  const spoil = (route) => route.continue({ postData: route.request().postData().replace('"id":"milk"', '"id":""') });
  await page.route("**/prompt_async", spoil, { times: 1 });
  await composer.fill("keep me");
  await composer.press("Enter");
  await page.getByText("element 0 needs an id").waitFor();
  assert.equal(await composer.inputValue(), "keep me");
  assert.equal((await send("keep me")).prompts[0], '@"refused · 1 element" keep me');
});

test("a selection that cannot be read in time is left out, and the message keeps a mark", async (t) => {
  const { page, item, open } = await newTab(t);
  await open("late.checklist", checklist("milk"));
  await item("milk").click();
  await page.route("**/settle", () => {}, { times: 1 });
  assert.deepEqual((await fromPi("hurry")).prompts, ["hurry"]);
  await page.getByText("went without the selection").waitFor();
  assert.equal((await fromPi("retry")).prompts[0], '@"late · 1 element" retry');
  await page.reload();
  await page
    .locator(".prompt", { hasText: /^hurry/ })
    .getByText("the page did not answer in time")
    .waitFor();
});

test("a selection that the page reads only after its message has gone stays lit for the next", async (t) => {
  const { page, composer, item, open } = await newTab(t);
  const hearNotice = Promise.withResolvers();
  // The page hears that the message has gone before it gets the request to read, as when it was frozen.
  await page.route("**/ops?*", async (route) => {
    const response = await route.fetch().catch(() => {});
    if ((await response?.text())?.includes('"purpose":"send"')) await hearNotice.promise;
    await route.fulfill({ response }).catch(() => {});
  });
  await page.reload();
  await composer.waitFor();
  await open("frozen.checklist", checklist("milk"));
  await item("milk").click();
  assert.deepEqual((await fromPi("hurry")).prompts, ["hurry"]);
  await page.getByText("went without the selection").waitFor();
  const answered = page.waitForResponse("**/settle");
  hearNotice.resolve();
  assert.deepEqual(await (await answered).json(), { settled: 0 });
  await page.getByRole("button", { name: /^Include the selection/ }).waitFor({ state: "detached" });
  assert.equal((await fromPi("retry")).prompts[0], '@"frozen · 1 element" retry');
});

test("another extension's tool edits its surface through the host API, and Undo takes it back", async (t) => {
  const { item, button, open, send } = await newTab(t);
  await open("host.checklist", checklist("milk", "eggs"));
  await item("eggs").click();
  assert.deepEqual((await send(tool("checklist_tick", {}))).results, ["Ticked eggs."]);
  await send(update("host.checklist", "milk", { text: "cream" }));
  assert.equal(stored("host.checklist"), "cream +eggs");
  await button("Undo this edit").waitFor(); // the page knows of the second edit, which alone has a card
  for (const earlier of ["milk +eggs", "milk eggs"]) {
    await button("Undo edit").click();
    await until(() => stored("host.checklist") === earlier);
  }
  await button("Undo edit").waitFor({ state: "detached" });
});

test("the agent creates and opens a file, and is told what it cannot do", async (t) => {
  const { item, open } = await newTab(t);
  await open("front.txt", "text");
  const add = { op: "add", payload: { text: "milk" } };
  const calls = [
    ["surface_apply", { path: "new/made.checklist", ops: [add] }, /not-open.*call surface_open/],
    ["surface_apply", { ops: [add] }, /front.txt is shown read-only/],
    ["surface_open", { path: "missing.txt" }, /does not exist.*todo.checklist/],
    ["surface_open", { path: "new/made.checklist" }, /Created and opened.*- add: /s],
    ["surface_apply", { ops: [add, { op: "paint", payload: {} }] }, /ops\[1\].*"paint".*- update: /s],
    ["surface_apply", { ops: [add, { op: "delete", payload: { id: "x" } }] }, /ops\[1\].*no item x.*delete takes: /s],
    ["surface_apply", { ops: [add] }, /made.checklist/],
    ["surface_read", { path: "front.txt" }, /text/],
    ["surface_read", { path: "new/made.checklist" }, /total="1".*milk/s],
  ];
  const { results } = await turn(() => pi.send(calls.map(([name, args]) => tool(name, args)).join(" ")));
  for (const [index, [, , expected]] of calls.entries()) assert.match(results[index], expected);
  await item("milk").waitFor();
  assert.equal(stored("new/made.checklist"), "milk");
});

test("the file tree opens by keyboard, creates, and opens nothing outside the project", async (t) => {
  world.write("aaa/deep.checklist", checklist("found"));
  symlinkSync(world.write("../outside.txt", "private"), join(world.project, "aaa/escape.txt"));
  const { page, item, button, open } = await newTab(t);
  await open("start.txt", "text");
  await button("Files").click();
  await page.getByRole("treeitem", { name: "aaa" }).press("ArrowRight");
  await page.getByRole("treeitem", { name: "deep.checklist" }).waitFor();
  assert.match(await page.getByRole("treeitem", { name: "escape.txt" }).getAttribute("title"), /outside the project/);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await item("found").waitFor();

  await button("Files").click();
  await button("New checklist").click();
  await page.keyboard.type("fresh\n");
  await page.getByRole("tab", { name: "fresh.checklist" }).waitFor();
  assert.equal(world.read("fresh.checklist"), "[]\n");

  await page.reload();
  await page.getByRole("tab", { name: "deep.checklist" }).click();
  await item("found").waitFor();
});
