import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { applying, Desk } from "./harness/desk.mjs";
import { tool, until } from "./harness/world.mjs";

const exported = '\uFEFFStock, May\r\n\r\nname;code;price\r\n"nut";007;1,50\r\nbolt;"two\r\nlines";=SUM(A1)\r\nshort';
const plain = "name,qty\nnut,10\nbolt,2\nwasher,7\n";
const latin1 = Buffer.from("name\ncafé\n", "latin1");

let desk;
before(async () => {
  const files = { "stock.CSV": exported, "latin.csv": latin1, "huge.csv": "a,b\n".repeat(9_000_000) };
  for (const name of ["keys", "paste", "sorted", "guarded", "busy"]) files[`${name}.csv`] = plain;
  desk = await Desk.create(files, { permissions: ["clipboard-read", "clipboard-write"] });
});
after(() => desk.world.close());

/** Opens a table. The grid is a canvas, with a copy of its visible cells for screen readers. */
async function open(name) {
  const pane = await desk.open(name);
  const cell = (x, y) => pane.getByTestId(`glide-cell-${x + 1}-${y}`);
  await cell(0, 0).waitFor({ state: "attached" });
  const click = async (row, x = 70) => {
    await pane.locator(".dvn-scroller").click({ position: { x, y: 28 * row + 14 } });
    await until(() =>
      pane
        .locator("canvas")
        .first()
        .evaluate((canvas) => canvas.contains(document.activeElement)),
    );
  };
  return { pane, click, shows: (x, y, text) => until(async () => (await cell(x, y).textContent()) === text, text) };
}

async function press(...keys) {
  for (const key of keys) await desk.page.keyboard.press(key);
}

test("no surface's code is loaded before a document needs it", async () => {
  const mounts = () =>
    desk.page.evaluate(
      () => performance.getEntriesByType("resource").filter(({ name }) => /\/mount-.*\.js$/.test(name)).length,
    );
  assert.equal(await mounts(), 0);
  await open("stock.CSV");
  assert.equal(await mounts(), 1);
});

test("select, ask, see the edit, and undo it to the file's own bytes", async () => {
  const { pane, click, shows } = await open("stock.CSV");
  await click(4);
  await press("ArrowRight", "Shift+ArrowRight", "Shift+ArrowDown");
  const { text, rows } = await desk.ask(
    `Raise it ${applying("stock.CSV", ["update", { id: "C4", fields: { value: "1;75" } }])}`,
  );
  assert.match(text, /@"stock · 1 element" Raise it/);
  const values = [
    ["007", "1,50"],
    ["two\r\nlines", "=SUM(A1)"],
  ];
  assert.deepEqual(rows[0], { id: "B4:C5", type: "range", headers: ["code", "price"], values });
  assert.equal(desk.world.read("stock.CSV"), exported.replace("1,50", '"1;75"'));
  await shows(2, 3, "1;75");
  assert.ok(await desk.composer.evaluate((field) => field === document.activeElement));

  await desk.page.getByRole("button", { name: "Undo edit" }).click();
  await desk.saved("stock.CSV", exported);
  await shows(2, 3, "1,50");
  assert.deepEqual(await desk.violations(pane), []);
});

test("the chip in a sent message reopens the table and selects its range", async () => {
  await desk.page.getByTitle("Close stock.CSV").click();
  await desk.chip.waitFor({ state: "detached" });
  await desk.page.getByTestId("mention").click();
  await desk.chip.waitFor();
  assert.equal((await desk.ask("again")).rows[0].id, "B4:C5");
});

test("typing at full speed loses no key, grows the table, and is undone step by step", async () => {
  const { pane, click } = await open("keys.csv");
  await click(5);
  await desk.page.keyboard.type("pin, big");
  await press("Tab");
  await desk.page.keyboard.type("007\n");
  await desk.saved("keys.csv", `${plain}"pin, big",007\n`);
  await press("ArrowUp", "ArrowUp", "F2", "Shift+Enter", "x", "Enter", "ArrowUp", "ArrowUp", "q", "Escape");
  await desk.saved("keys.csv", `${plain.replace("7", '"7\nx"')}"pin, big",007\n`);
  await pane.getByRole("button", { name: "Delete selected rows" }).click();
  await desk.saved("keys.csv", 'name,qty\nnut,10\nwasher,"7\nx"\n"pin, big",007\n');
  await click(1);
  await press("Control+z", "Control+z", "Control+z", "Control+z");
  await desk.saved("keys.csv", plain);
});

test("taking the focus selects nothing, until an arrow key is pressed", async () => {
  await press("Escape");
  await desk.composer.focus();
  await desk.pane("keys.csv").locator("canvas").first().focus();
  assert.equal(await desk.pane("keys.csv").getByRole("status").textContent(), "");
  await press("ArrowDown", "ArrowDown");
  await desk.pane("keys.csv").getByRole("status").getByText("A2").waitFor();
});

test("cells are exchanged with a spreadsheet through the clipboard", async () => {
  const { click } = await open("paste.csv");
  await click(2);
  await press("Shift+ArrowRight", "Shift+ArrowDown", "Control+c");
  assert.equal(await desk.page.evaluate(() => navigator.clipboard.readText()), "nut\t10\nbolt\t2");
  await desk.page.evaluate(() => navigator.clipboard.writeText('😀\t"a\nb"\r\n=1+1\t007\r\n'));
  await click(4);
  await press("Control+v");
  await desk.saved("paste.csv", 'name,qty\nnut,10\nbolt,2\n😀,"a\nb"\n=1+1,007\n');
});

test("a sorted and filtered view gives the file's addresses and leaves it alone", async () => {
  const { pane, click, shows } = await open("sorted.csv");
  await click(0);
  await pane.getByRole("button", { name: "Sort the view ascending" }).click();
  await pane.getByRole("searchbox").fill("t");
  await shows(0, 1, "bolt");
  await click(2, 15);
  assert.deepEqual((await desk.ask("this row")).rows, [
    { id: "A3:B3", type: "range", headers: ["name", "qty"], values: [["bolt", "2"]] },
  ]);
  assert.equal(desk.world.read("sorted.csv"), plain);
});

test("the agent cannot overwrite a cell that the user has edited or shifted, even after a reload", async () => {
  const { pane, click } = await open("guarded.csv");
  await desk.ask(tool("surface_read", { path: "guarded.csv", scope: "document" }));
  await click(2);
  await press("x", "Enter");
  const edited = await desk.ask(applying("guarded.csv", ["update", { id: "A2", fields: { value: "agent" } }]));
  assert.match(edited.text, /A2 is now "x"/);

  await pane.getByRole("button", { name: "Insert row above" }).click();
  await press("Escape");
  const mine = "name,qty\nx,10\n,\nbolt,2\nwasher,7\n";
  await desk.saved("guarded.csv", mine);
  await desk.page.reload();
  await pane.locator("canvas").first().waitFor();
  const shifted = await desk.ask(applying("guarded.csv", ["delete", { id: "4" }]));
  assert.match(shifted.text, /row 4 is not the one that you saw: A4 is now "bolt"/);
  assert.equal(desk.world.read("guarded.csv"), mine);
});

test("what the user is typing stays in its cell when the agent inserts a row above", async () => {
  const { click, shows } = await open("busy.csv");
  await click(3);
  await desk.page.keyboard.type("scr");
  await desk.pi.ask(applying("busy.csv", ["add", { rows: [["pin", "1"]], before: 2 }]));
  await shows(0, 1, "pin");
  await desk.page.keyboard.type("ew\n");
  await desk.saved("busy.csv", "name,qty\npin,1\nnut,10\nscrew,2\nwasher,7\n");
});

test("a file in another encoding, or past the size limit, says so and is not touched", async () => {
  await (await desk.open("latin.csv")).getByText("not UTF-8").waitFor();
  await desk.ask(applying("latin.csv", ["update", { id: "A1", fields: { value: "x" } }]));
  assert.deepEqual(readFileSync(join(desk.world.project, "latin.csv")), latin1);
  await (await desk.open("huge.csv")).getByText("the limit is 32").waitFor();
});

test("the page raised no error", () => assert.deepEqual(desk.world.pageErrors, []));
