import assert from "node:assert/strict";
import { after, test } from "node:test";
import { checklist, startFixture } from "./bridge-fixture.mjs";
import { until } from "./harness/world.mjs";

const { world, pi, newTab, fromPi } = await startFixture();
const tab = await newTab({ after });
after(async () => {
  await world.close();
  assert.deepEqual(world.pageErrors, []);
});

const { page, chip, item, button, open, send } = tab;
const lit = chip.and(page.locator("[data-sent=false]"));
const dim = chip.and(page.locator("[data-sent=true]"));
const viewing = (file) => `The user is viewing "${file}", which is what "this file" means.`;

test("the model is told which file is on screen, when that has changed and unless it is turned off", async () => {
  const shown = page.getByRole("switch", { name: /^Viewing/ });
  assert.deepEqual((await send("closed")).prompts, ["closed"]);
  await open("docs/one.txt", "one\n");
  await shown.getByText("Viewing one.txt").waitFor();
  assert.deepEqual((await send("this file")).prompts, ["this file", viewing("docs/one.txt")]);
  assert.deepEqual((await fromPi("the same")).prompts, ["the same"]);
  assert.equal(await page.getByText("The user is viewing").count(), 0);

  await open("two.txt", "two\n");
  await shown.getByText("Viewing two.txt").click();
  await page.reload();
  await shown.and(page.locator("[aria-checked=false]")).waitFor();
  assert.deepEqual((await send("off")).prompts, ["off"]);
  await shown.click();
  await button("Close the panel").click();
  await shown.waitFor({ state: "detached" });
  assert.deepEqual((await send("closed again")).prompts, ["closed again"]);
  await open("two.txt");
  await shown.waitFor();
  assert.deepEqual((await fromPi("on")).prompts, ["on", viewing("two.txt")]);
});

test("a send dims the chip, and a click on what is still highlighted lights it", async () => {
  const box = { id: "box", type: "rectangle", x: 0, y: 0, width: 400, height: 400, backgroundColor: "#a5d8ff" };
  await open("plan.excalidraw", JSON.stringify({ type: "excalidraw", elements: [{ ...box, fillStyle: "solid" }] }));
  const canvas = page.getByRole("tabpanel", { name: "plan.excalidraw" }).locator("canvas.interactive");
  await until(async () => (await canvas.click()) ?? lit.isVisible());
  const carries = async (sent) => /^@"plan · 1 element"/.test((await sent).prompts[0]);

  for (const [first, second] of [
    [send, fromPi],
    [fromPi, send],
  ]) {
    assert.equal(await carries(first("with")), true);
    await dim.waitFor();
    assert.deepEqual((await second("without")).prompts, ["without"]);
    await canvas.click();
    await lit.waitFor();
  }

  await send("once more");
  await button("Include the selection in plan again").click();
  await lit.waitFor();
  await button("Do not send the selection in plan").click();
  await chip.waitFor({ state: "detached" });
  await canvas.click();
  await lit.waitFor();

  await page.goto(pi.link((await pi.post("/session")).id));
  await chip.waitFor({ state: "detached" });
  await canvas.click();
  await lit.waitFor();
  await page.goto(pi.link());
  await chip.waitFor({ state: "detached" });
});

test("of two browsers, a message from the terminal takes the selection of the one used last", async (t) => {
  const other = await newTab(t);
  await open("two.checklist", checklist("milk", "eggs", "rice"));
  await other.open("two.checklist");
  await Promise.all([item("milk").waitFor(), other.item("eggs").waitFor()]);
  const requests = [];
  const record = (request) => request.url().includes("/data-canvas/ops") || requests.push(request.url());
  for (const { context } of [tab, other]) context.on("request", record);

  await other.item("eggs").click();
  await item("milk").click();
  await lit.waitFor();
  assert.deepEqual(requests, []);
  assert.match((await fromPi("which?")).prompts[1], /"id":"milk"/);
  await dim.waitFor();

  await other.item("rice").click();
  assert.match((await fromPi("and now?")).prompts[1], /"id":"rice"/);
});
