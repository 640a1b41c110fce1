// The main journeys once more, in Firefox.
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { applying, PageDriver } from "./harness/driver.mjs";
import { fillByInserting, launchFirefox } from "./harness/firefox.mjs";
import { notebookOf, useAsVenv } from "./harness/jupyter.mjs";
import { assertRenamed, files, renameThese, selectTheBoxes } from "./harness/story.mjs";
import { tool, until, World } from "./harness/world.mjs";

let world, driver, page, chat;

before(async () => {
  world = await World.create({
    files: {
      ...files,
      "plan.txt": "first line\nsecond line\n",
      "rows.csv": "name,age\nAda,36\n",
      "sum.ipynb": notebookOf("print(20 + 22)"),
      "site.html": "<!doctype html><title>Site</title><button>Buy now</button>",
    },
    launch: launchFirefox,
  });
  useAsVenv(world);
  world.commit();
  const pi = await world.rpc();
  page = await pi.page();
  fillByInserting(page);
  chat = chatIn(page);
  driver = await new PageDriver(world, pi, page).ready();
});
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));
after(() => world.close());

test("boxes are selected, renamed by the agent, laid out and exported", async () => {
  await selectTheBoxes(page);
  await chat.send(renameThese);
  await assertRenamed(world);
  await driver.pi.idle();
  await driver.ask(applying("main.excalidraw", ["layout", {}], ["export", { path: "main.svg" }]));
  assert.match(world.read("main.svg"), /font\/woff2.*Store/s);
});

test("a reply streams and is stopped, and a draft outlasts a reload", async () => {
  await chat.send("[[wait never]]");
  await chat.reply("waiting").waitFor();
  await chat.box.press("Escape");
  await page.getByText("Stopped").waitFor();
  await chat.box.fill("one\ntwo\nthree\nfour");
  assert.equal(await chat.box.evaluate((box) => box.scrollHeight - box.clientHeight), 0, "it grows with its text");
  await page.reload();
  await chat.holds("one\ntwo\nthree\nfour");
});

test("a line is noted and sent, and the turn's change is reviewed and undone", async () => {
  await (await driver.open("plan.txt")).getByText("second line").click();
  await page.keyboard.press("Shift+Home");
  await driver.note("shorten this");
  const { text } = await driver.ask(tool("write", { path: "plan.txt", content: "first line\n2nd\n" }));
  assert.match(text, /shorten this.*<surface-note.*second/s);
  await page.locator(".turn-changes", { hasText: "+1 −1" }).last().click();
  await page.getByRole("region", { name: "Diffs" }).getByText("2nd").waitFor();
  await page.getByRole("button", { name: "Undo turn" }).click();
  await chat.button("Undo", page.getByRole("dialog")).click();
  await driver.saved("plan.txt", "first line\nsecond line\n");
});

test("a table's cell is edited, and goes with a message", async () => {
  const grid = (await driver.open("rows.csv")).getByTestId("data-grid-canvas");
  const { x, y } = await until(() => grid.boundingBox());
  await page.mouse.click(x + 90, y + 80);
  await driver.chip.waitFor();
  await page.keyboard.press("Enter");
  await page.getByRole("tabpanel").locator("textarea").fill("Grace");
  await page.keyboard.press("Enter");
  await driver.saved("rows.csv", "name,age\nGrace,36\n");
  await page.mouse.click(x + 90, y + 80);
  await driver.chip.getByText("A2").waitFor();
  assert.match((await driver.ask("this")).text, /Grace/);
});

test("a cell runs", async () => {
  const cell = (await driver.open("sum.ipynb")).getByRole("region", { name: "Cell 1", exact: true });
  await cell.click({ position: { x: 20, y: 12 } });
  await page.keyboard.press("Control+Enter");
  await page.getByRole("button", { name: "Allow and run" }).click();
  await cell.locator(".notebook-outputs").getByText("42").waitFor();
});

test("an element of a page is picked", async () => {
  const pane = await driver.open("site.html");
  const button = pane.frameLocator("iframe").getByText("Buy now");
  await button.waitFor();
  await pane.getByRole("button", { name: "Pick" }).click();
  const { x, y } = await pane.locator("iframe").boundingBox();
  await until(async () => {
    await page.mouse.click(x + 30, y + 18);
    return driver.chip.getByText("button Buy now").isVisible();
  });
  assert.equal((await driver.ask("this")).rows[0].source, "site.html:1");
});
