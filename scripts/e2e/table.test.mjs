import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { applying, PageDriver } from "./harness/driver.mjs";
import { pressGermanM, pressRussian } from "./harness/layouts.mjs";
import { tool, until } from "./harness/world.mjs";

const exported = '\uFEFFStock, May\r\n\r\nname;code;price\r\n"nut";007;1,50\r\nbolt;"two\r\nlines";=SUM(A1)\r\nshort';
const plain = "name,qty\nnut,10\nbolt,2\nwasher,7\n";
const latin1 = Buffer.from("item;city;price\r\ncafé;Zürich;3,50 \x80\r\ntea;Köln;2,10 \x80\r\n", "latin1");
const utf16 = Buffer.from("\uFEFFitem\tcity\r\ncafé\tZürich\r\n", "utf16le");

let driver;
before(async () => {
  const files = { "stock.CSV": exported, "latin.csv": latin1, "huge.csv": "a,b\n".repeat(9_000_000) };
  for (const name of ["keys", "focus", "paste", "sorted", "guarded", "busy", "followed", "noted"])
    files[`${name}.csv`] = plain;
  Object.assign(files, { "picked.csv": latin1, "latin.txt": latin1, "unicode.tsv": utf16 });
  Object.assign(files, { "layout.csv": plain, "layout.txt": "one\ntwo\n" });
  files["verse.txt"] = "a\nb\none\ntwo\nthree\nFOUR\n";
  files["poem.txt"] = "one\ntwo\nthree\nfour\n";
  driver = await PageDriver.create(files, { permissions: ["clipboard-read", "clipboard-write"] });
});
afterEach(() => assert.deepEqual(driver.world.pageErrors.splice(0), []));
after(() => driver.world.close());

/** Opens a table. The grid is a canvas, with a copy of its visible cells for screen readers. */
async function open(name) {
  const pane = await driver.open(name);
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
  for (const key of keys) await driver.page.keyboard.press(key);
}

test("no surface's code is loaded before a document needs it", async () => {
  const mounts = () =>
    driver.page.evaluate(
      () => performance.getEntriesByType("resource").filter(({ name }) => /\/mount-.*\.js$/.test(name)).length,
    );
  assert.equal(await mounts(), 0);
  await open("stock.CSV");
  assert.equal(await mounts(), 1);
});

test("select, ask, see the edit, undo it to the file's own bytes, and return to the range by the message's chip", async () => {
  const { pane, click, shows } = await open("stock.CSV");
  await click(4);
  await press("ArrowRight", "Shift+ArrowRight", "Shift+ArrowDown");
  const { text, rows } = await driver.ask(
    `Raise it ${applying("stock.CSV", ["update", { id: "C4", fields: { value: "1;75" } }])}`,
  );
  assert.match(text, /@"stock.CSV B4:C5 · 1 element" Raise it/);
  const values = [
    ["007", "1,50"],
    ["two\r\nlines", "=SUM(A1)"],
  ];
  assert.deepEqual(rows[0], { id: "B4:C5", type: "range", headers: ["code", "price"], values });
  assert.equal(driver.world.read("stock.CSV"), exported.replace("1,50", '"1;75"'));
  await shows(2, 3, "1;75");
  assert.ok(await driver.composer.evaluate((field) => field === document.activeElement));

  await driver.page.getByRole("button", { name: "Undo edit" }).click();
  await driver.saved("stock.CSV", exported);
  await shows(2, 3, "1,50");
  assert.deepEqual(await driver.violations(pane), []);

  await driver.page.getByTitle("Close stock.CSV").click();
  await driver.chip.waitFor({ state: "detached" });
  await driver.page.getByTestId("mention").click();
  await driver.chip.waitFor();
  assert.equal((await driver.ask("again")).rows[0].id, "B4:C5");
});

test("typing at full speed loses no key, grows the table, and is undone step by step", async () => {
  const { pane, click } = await open("keys.csv");
  await click(5);
  await driver.page.keyboard.type("pin, big");
  await press("Tab");
  await driver.page.keyboard.type("007\n");
  await driver.saved("keys.csv", `${plain}"pin, big",007\n`);
  await press("ArrowUp", "ArrowUp", "F2", "Shift+Enter", "x", "Enter", "ArrowUp", "ArrowUp", "q", "Escape");
  await driver.saved("keys.csv", `${plain.replace("7", '"7\nx"')}"pin, big",007\n`);
  await pane.getByRole("button", { name: "Delete selected rows" }).click();
  await driver.saved("keys.csv", 'name,qty\nnut,10\nwasher,"7\nx"\n"pin, big",007\n');
  await click(1);
  await press("Control+z", "Control+z", "Control+z", "Control+z");
  await driver.saved("keys.csv", plain);
});

test("taking the focus selects nothing, until an arrow key is pressed", async () => {
  const { pane, click } = await open("focus.csv");
  await click(1);
  await press("Escape");
  await driver.composer.focus();
  await pane.locator("canvas").first().focus();
  assert.equal(await pane.getByRole("status").textContent(), "");
  await press("ArrowDown", "ArrowDown");
  await pane.getByRole("status").getByText("A2").waitFor();
});

test("cells are exchanged with a spreadsheet through the clipboard", async () => {
  const { click } = await open("paste.csv");
  await click(2);
  await press("Shift+ArrowRight", "Shift+ArrowDown", "Control+c");
  assert.equal(await driver.page.evaluate(() => navigator.clipboard.readText()), "nut\t10\nbolt\t2");
  await driver.page.evaluate(() => navigator.clipboard.writeText('😀\t"a\nb"\r\n=1+1\t007\r\n'));
  await click(4);
  await press("Control+v");
  await driver.saved("paste.csv", 'name,qty\nnut,10\nbolt,2\n😀,"a\nb"\n=1+1,007\n');
});

test("a sorted and filtered view gives the file's addresses and leaves it alone", async () => {
  const { pane, click, shows } = await open("sorted.csv");
  await click(0);
  await pane.getByRole("button", { name: "Sort the view ascending" }).click();
  await pane.getByRole("searchbox").fill("t");
  await shows(0, 1, "bolt");
  await click(2, 15);
  assert.deepEqual((await driver.ask("this row")).rows, [
    { id: "A3:B3", type: "range", headers: ["name", "qty"], values: [["bolt", "2"]] },
  ]);
  assert.equal(driver.world.read("sorted.csv"), plain);
});

test("the agent cannot overwrite a cell that the user has edited or shifted, even after a reload", async () => {
  const { pane, click } = await open("guarded.csv");
  await driver.ask(tool("surface_read", { path: "guarded.csv", scope: "document" }));
  await click(2);
  await press("x", "Enter");
  const edited = await driver.ask(applying("guarded.csv", ["update", { id: "A2", fields: { value: "agent" } }]));
  assert.match(edited.text, /A2 is now "x"/);

  await pane.getByRole("button", { name: "Insert row above" }).click();
  await press("Escape");
  const mine = "name,qty\nx,10\n,\nbolt,2\nwasher,7\n";
  await driver.saved("guarded.csv", mine);
  await driver.page.reload();
  await pane.locator("canvas").first().waitFor();
  const shifted = await driver.ask(applying("guarded.csv", ["delete", { id: "4" }]));
  assert.match(shifted.text, /row 4 is not the one that you saw: A4 is now "bolt"/);
  assert.equal(driver.world.read("guarded.csv"), mine);
});

test("what the user is typing stays in its cell when the agent inserts a row above", async () => {
  const { click, shows } = await open("busy.csv");
  await click(3);
  await driver.page.keyboard.type("scr");
  await driver.pi.ask(applying("busy.csv", ["add", { rows: [["pin", "1"]], before: 2 }]));
  await shows(0, 1, "pin");
  await driver.page.keyboard.type("ew\n");
  await driver.saved("busy.csv", "name,qty\npin,1\nnut,10\nscrew,2\nwasher,7\n");
});

test("a cell stays selected through a sort and a rewrite, and arrow keys keep what is typed", async () => {
  const { pane, click, shows } = await open("followed.csv");
  await click(3);
  await pane.getByRole("button", { name: "Sort the view ascending" }).click();
  await shows(0, 1, "bolt");
  writeFileSync(join(driver.world.project, "followed.csv"), "name,qty\npin,2\nnut,11\nbolt,3\nwasher,8\n");
  await driver.chip.getByText("followed.csv · A4").waitFor();
  const { text, rows } = await driver.ask("this one");
  assert.deepEqual(rows, [{ id: "A4", type: "cell", header: "name", value: "bolt" }]);
  assert.match(text, /sorted by column A/);
  await click(2);
  await press("x", "ArrowRight", "9", "ArrowDown");
  await driver.saved("followed.csv", "name,qty\npin,2\nnut,11\nx,9\nwasher,8\n");
  await press("Escape");
});

test("selected lines follow their text when another program changes the file around them", async () => {
  const pane = await driver.open("poem.txt");
  await pane.locator(".cm-lineNumbers").getByText("2", { exact: true }).click();
  await driver.chip.getByText("line 2").waitFor();
  writeFileSync(join(driver.world.project, "poem.txt"), "a\nb\none\ntwo\nthree\nFOUR\n");
  await driver.chip.getByText("line 4").waitFor();
  const { text, rows } = await driver.ask("this line");
  assert.match(text, /@"poem.txt:4 · 1 element"/);
  assert.deepEqual(rows, [{ id: "L4", type: "lines", text: "two" }]);
});

test("notes on lines and cells are marked, follow a rewrite, and go in one message", async () => {
  const { page } = driver;
  const note = async (comment) => {
    await page.getByRole("button", { name: "Note", exact: true }).click();
    await page.keyboard.type(`${comment}\n`);
  };
  const poem = await driver.open("verse.txt");
  await poem.locator(".cm-lineNumbers").getByText("5", { exact: true }).click();
  await note("rhyme");
  await poem.locator(".note-badge").getByText("1").waitFor();
  writeFileSync(join(driver.world.project, "verse.txt"), "one\ntwo\nthree\nfour\n");
  await poem.getByText("four", { exact: true }).waitFor();
  await poem.locator(".note-tint").getByText("three").waitFor();

  const { pane, click, shows } = await open("noted.csv");
  await click(3);
  await driver.composer.focus();
  // A later click on the selected cell, which is no double click, takes the keyboard too.
  await page.evaluate(() => {
    const { now } = Date;
    Date.now = () => now() + 600;
  });
  await click(3);
  await press("Shift+ArrowRight");
  await note("restock");
  writeFileSync(join(driver.world.project, "noted.csv"), "name,qty\npin,1\nnut,11\nbolt,2\nwasher,8\n");
  await shows(0, 1, "pin");
  await page.getByTestId("note").getByText("A4:B4").waitFor();
  const isTinted = (row) =>
    pane
      .locator("canvas")
      .first()
      .evaluate(
        (canvas, y) => {
          const [red, , blue] = canvas.getContext("2d").getImageData(170, y, 1, 1).data;
          return red > blue;
        },
        28 * row + 14,
      );
  await until(async () => (await isTinted(4)) && !(await isTinted(3)), "the mark on row 4");
  assert.deepEqual((await driver.ask("both")).rows, [
    { id: "L3", type: "lines", text: "three" },
    { id: "A4:B4", type: "range", headers: ["name", "qty"], values: [["bolt", "2"]] },
  ]);
});

const bytesOf = (name) => readFileSync(join(driver.world.project, name));
const setting = (name, value) => applying(name, ["update", { id: "B2", fields: { value } }]);

test("a note is made with German and Russian keys, and more Enters after its comment edit nothing", async () => {
  const { page, composer } = driver;
  const noteButton = page.getByRole("button", { name: "Note", exact: true });
  async function comment(text) {
    await page.keyboard.type(text);
    await page.keyboard.down("Enter");
    await page.keyboard.down("Enter"); // it repeats
    await page.keyboard.up("Enter");
    await press("Enter", "Control+Enter");
    await page.getByTestId("note").getByText(text).waitFor();
  }
  const text = await driver.open("layout.txt");
  await text.getByText("two").click();
  await press("Home", "Shift+End");
  await noteButton.waitFor();
  await pressGermanM(page, "AltLeft");
  await comment("line");
  await press("End");
  await pressGermanM(page, "AltLeft");
  await press("Enter", "x");
  await driver.saved("layout.txt", "one\ntwoµ\nx\n");

  const { click } = await open("layout.csv");
  await click(2);
  await noteButton.waitFor();
  await pressRussian(page, "ь", "M", "Control", "Alt");
  await comment("cell");
  await pressGermanM(page, "AltRight");
  await press("Enter");
  await driver.saved("layout.csv", plain.replace("nut", "µ"));
  await pressRussian(page, "я", "Z", "Control");
  await driver.saved("layout.csv", plain);
  await pressRussian(page, "ш", "I", "Control");
  await pressGermanM(page, "AltLeft");
  assert.equal(await composer.inputValue(), "µ");
  assert.match((await driver.ask("Go")).text, /line[\s\S]*cell/);
});

test("UTF-16 opens by itself, and is saved as it came", async () => {
  await (await open("unicode.tsv")).shows(1, 1, "Zürich");
  await driver.ask(setting("unicode.tsv", "東京"));
  assert.equal(bytesOf("unicode.tsv").toString("utf16le"), "\uFEFFitem\tcity\r\ncafé\t東京\r\n");
});

test("the agent is asked for an encoding that a file does not state, and cannot write what it lacks", async () => {
  assert.match((await driver.ask(setting("latin.csv", "x"))).text, /not UTF-8.*surface_open with its encoding/);
  const opened = await driver.ask(tool("surface_open", { path: "latin.csv", encoding: "latin1" }));
  assert.match(opened.text, /header in row 1: A="item"[\s\S]*read and saved as windows-1252/);
  assert.match((await driver.ask(setting("latin.csv", "東京"))).text, /'東' \(U\+6771\) does not exist/);
  assert.deepEqual(bytesOf("latin.csv"), latin1);
  await driver.ask(setting("latin.csv", "Genève"));
  assert.equal(bytesOf("latin.csv").toString("latin1"), latin1.toString("latin1").replace("Zürich", "Genève"));
  const text = await driver.ask(
    `${tool("surface_open", { path: "latin.txt", encoding: "cp1252" })} [[then surface_read {"path": "latin.txt"}]]`,
  );
  assert.match(text.text, /café;Zürich;3,50 €/);
});

test("the user picks an encoding and a header row, which are remembered, and sees a column's sum", async () => {
  const pane = await driver.open("picked.csv");
  await pane.getByText("not UTF-8").waitFor();
  await pane.getByRole("combobox", { name: "Encoding" }).selectOption("windows-1252");
  await pane.getByRole("combobox", { name: "Header row" }).selectOption("No header");
  await driver.page.reload();
  await driver.ready();
  const { shows, click } = await open("picked.csv");
  await shows(2, 1, "3,50 €");
  assert.equal(await pane.getByRole("combobox", { name: "Header row" }).inputValue(), "-1");
  await click(2, 240);
  await press("Control+Space");
  await pane.getByText("Count 3 · Sum 5.6 · Mean 2.8").waitFor();
  assert.deepEqual(await driver.violations(pane), []);
});

test("a file past the size limit says so", async () => {
  await (await driver.open("huge.csv")).getByText("the limit is 32").waitFor();
});
