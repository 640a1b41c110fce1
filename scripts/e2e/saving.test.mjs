import assert from "node:assert/strict";
import { after, test } from "node:test";
import { checklist, startFixture } from "./bridge-fixture.mjs";
import { until } from "./harness/world.mjs";

const { world, newTab, stored } = await startFixture();
const { page, chip, item, box, button, open } = await newTab({ after() {} });
page.on("dialog", (dialog) => dialog.accept());
after(async () => {
  await world.close();
  assert.deepEqual(world.pageErrors, []);
});

test("an overwrite from an earlier copy can be undone and redone", async () => {
  await open("undo.checklist", checklist("milk"));
  await box("milk").check();
  await until(() => stored("undo.checklist") === "+milk");
  await page.locator("[data-unsaved=true]").waitFor({ state: "detached" });
  world.write("undo.checklist", checklist("milk"));
  await button("Undo the reload from disk").click();
  await until(() => stored("undo.checklist") === "+milk");
  await button("Redo the reload from disk").click();
  await until(() => stored("undo.checklist") === "milk");
});

test("a held pointer counts as an edit in a surface that does not report its edits", async () => {
  await open("held.checklist", checklist("milk"));
  await item("milk").hover();
  await page.mouse.down();
  world.write("held.checklist", checklist("eggs"));
  await button("Keep my version").waitFor();
  await page.mouse.up();
  await item("eggs").waitFor();
});

test("a stroke that autosaved halfway is not lost to an overwrite", async () => {
  const blank = JSON.stringify({ type: "excalidraw", elements: [] });
  const strokes = () => JSON.parse(world.read("stroke.excalidraw")).elements.length;
  await open("stroke.excalidraw", blank);
  const canvas = page.locator("canvas.interactive");
  await canvas.click({ position: { x: 400, y: 400 } });
  await page.keyboard.press("p");
  await page.mouse.down();
  await canvas.hover({ position: { x: 500, y: 450 } });
  await until(() => strokes() === 1);
  world.write("stroke.excalidraw", blank);
  await button("Keep my version").waitFor();
  await page.mouse.up();
  await button("Keep my version").click();
  await until(() => strokes() === 1);
});

test("a half-typed cell outlasts a reload of the page, even if it could not be saved first", async () => {
  await open("half.csv", "name,count\nmilk,1\n");
  const cell = page.getByTestId("glide-cell-1-1");
  await cell.waitFor({ state: "attached" });
  await page.locator(".dvn-scroller").click({ position: { x: 70, y: 70 } });
  await until(() => page.evaluate(() => document.activeElement.closest("canvas") !== null));
  await page.keyboard.press("Enter");
  await page.locator(".table-editor").fill("crea");
  await page.route(/document\?.*base=/, (route) => route.abort());
  await page.reload();
  await cell.filter({ hasText: "crea" }).waitFor({ state: "attached" });
  await page.unrouteAll();
  await until(() => world.read("half.csv") === "name,count\ncrea,1\n");
});

test("quick open goes to a line, equal names show their folders, and the tree stays unfolded", async () => {
  const lines = Array.from({ length: 300 }, (_, index) => `row ${index + 1}.`).join("\n");
  world.write("api/src/notes.txt", lines);
  await open("web/src/notes.txt", "other");
  for (const [query, line] of [
    ["api/notes:212", 212],
    [":7", 7],
    [":9999", 300],
  ]) {
    await page.keyboard.press("Control+p");
    await page.getByRole("combobox", { name: "Open a file" }).fill(query);
    await page.keyboard.press("Enter");
    await page.getByText(`row ${line}.`, { exact: true }).first().waitFor();
    await chip.waitFor();
  }
  await page.getByRole("tab", { name: "notes.txt api/src", selected: true }).waitFor();
  await page.getByRole("tab", { name: "notes.txt web/src" }).waitFor();

  await button("Files").click();
  for (const name of ["api", "src"]) await page.getByRole("treeitem", { name, exact: true }).click();
  await page.reload();
  await button("Files").click();
  await page.getByRole("treeitem", { name: "notes.txt", selected: true }).waitFor();
  await page.getByRole("treeitem", { name: "web", expanded: false }).waitFor();
});
