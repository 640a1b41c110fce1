import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { applying, PageDriver } from "./harness/driver.mjs";
import { until } from "./harness/world.mjs";

const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const markdown = (id, source, rest) => ({ ...rest, cell_type: "markdown", id, metadata: {}, source: [source] });
const code = (id, source, ...outputs) => ({
  cell_type: "code",
  execution_count: 1,
  id,
  metadata: {},
  outputs,
  source: [source],
});
const display = (data) => ({ data, metadata: {}, output_type: "display_data" });
const file = (...cells) =>
  `${JSON.stringify({ cells, metadata: { ours: { scale: 1 } }, nbformat: 4, nbformat_minor: 5 }, null, 1).replace('"scale": 1', '"scale": 1.0')}\n`;

const failure = {
  ename: "NameError",
  evalue: "name 'totl' is not defined",
  output_type: "error",
  traceback: ["\u001b[0;31mNameError\u001b[0m at line 1"],
};
const svg = (inside) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="20" height="20"/>${inside}</svg>`;
const study = file(
  markdown(
    "intro",
    "# Study\n\n![file](figures/a%20b.svg) `![code](figures/a%20b.svg)`\n\nEnergy is $E=mc^2$, or $ h \\nu $, for \\$5 or \\$10.\n\nIn <b>bold</b> ![pasted](attachment:a.png)\n\n\\begin{align}a&=b\\end{align}",
    { attachments: { "a.png": { "image/png": png } } },
  ),
  code(
    "plot",
    "plot()",
    display({ "image/png": `${png}\n`, "text/plain": "<Figure>" }),
    display({ "image/svg+xml": svg("") }),
  ),
  code(
    "frame",
    "frame",
    display({ "text/html": "<table><tr><th>qty</th></tr><tr><td>007</td></tr></table>", "text/plain": "qty 007" }),
  ),
  code("failed", "print(totl)", failure),
);

// Every address is the page's own, so a load that got through would reach only the sidecar under test.
const run = "window.ran = true";
const html = `<script>${run}</script><img src="/leak" onerror="${run}"><iframe src="/leak"></iframe><a href="javascript:${run}">link</a><style>@import "/leak";</style><p style="background:url(/leak)">kept</p>${svg(`<script>${run}</script>`)}`;
const scripted = file(
  markdown("prose", `${html}\n\n![picture](/leak)`),
  code(
    "rich",
    "",
    display({ "text/html": html }),
    display({ "application/javascript": run }),
    display({ "image/svg+xml": svg(`<script>${run}</script><image href="/leak"/>`) }),
  ),
);
const formulas = [
  "Plain: $x^2$",
  "Box: $y = 1 \\mbox{ if } x > 0$",
  "\\begin{eqnarray}\na &=& 1 \\\\\nb &=& 2\n\\end{eqnarray}",
  "$\\newcommand{\\half}{\\frac12}$",
  "Macro from the cell above: $\\half$",
  "Spaced: $ a_1 + b_1 $",
  "First line<br>then $x^2$ and <b>bold</b>",
  "$$\\begin{equation} e = 1 \\label{one} \\end{equation}$$",
  "$\\begin{align}\na &= 1 \\\\\nb &= 2\n\\end{align}$",
  "Wrapped $a +\nb^2$ inline",
  "\\begin{align}\na &= 1 \\\\\nb &= 2\n\\end{align}",
  "By \\eqref{one}:\n$$\na\n- b\n$$",
];
const styled = `<style>${"#T_a td { color: red }\n".repeat(900)}</style><table><tr><th></th><th>qty</th></tr><tr><th>0</th><td>77.5</td></tr></table>`;
const unusual = file(
  { cell_type: "sketch", id: "future", metadata: {} },
  code("styler", "frame.style", display({ "text/html": styled, "text/plain": "<pandas.Styler at 0x7f00>" })),
);
const short = file(code("a", "x = 1"), code("b", "y = 2"));

let driver;
before(async () => {
  driver = await PageDriver.create({
    "study.ipynb": study,
    "scripted.ipynb": scripted,
    "maths.ipynb": file(...formulas.map((source, n) => markdown(`m${n}`, source))),
    "unusual.ipynb": unusual,
    "keys.ipynb": short,
    "guarded.ipynb": short,
    "noted.ipynb": short,
    "long.ipynb": file(...Array.from({ length: 500 }, (_, n) => code(`c${n}`, `step(${n})`))),
    "old.ipynb": '{"nbformat": 3, "nbformat_minor": 0, "worksheets": []}',
    "main.py": "import os\n\ndef main():\n    return os.getcwd()\n",
    "data.csv": "a,b\n1,2\n",
    "figures/a b.svg": svg(""),
    "blob.bin": "a\0b",
  });
});
afterEach(() => assert.deepEqual(driver.world.pageErrors.splice(0), []));
after(() => driver.world.close());

const cell = (pane, number) => pane.getByRole("region", { name: `Cell ${number}`, exact: true });
const select = (pane, number, modifiers) => cell(pane, number).click({ position: { x: 20, y: 12 }, modifiers });
async function press(...keys) {
  for (const key of keys) await driver.page.keyboard.press(key);
}

test("Markdown, maths and stored outputs are shown", async () => {
  const pane = await driver.open("study.ipynb");
  await pane.getByRole("heading", { name: "Study" }).waitFor();
  await until(async () => (await pane.locator("mjx-container").count()) === 3);
  await pane.locator("b", { hasText: "bold" }).waitFor();
  await pane.getByRole("cell", { name: "007" }).waitFor();
  await until(() =>
    pane.locator("img").evaluateAll((images) => images.filter(({ naturalWidth }) => naturalWidth).length === 4),
  );
  await pane.getByText("![code](figures/a%20b.svg)").waitFor();
  assert.ok(await pane.getByText("NameError", { exact: true }).evaluate(({ style }) => style.color));
  assert.deepEqual(await driver.violations(pane), []);
});

test("maths is read as in Jupyter, with macros, labels and numbers that carry from cell to cell", async () => {
  const pane = await driver.open("maths.ipynb");
  await until(async () => (await pane.locator("mjx-container").count()) === 13);
  assert.equal(await pane.locator('[data-mml-node="merror"], [fill="red"]').count(), 0);
  const drawn = (number) =>
    cell(pane, number)
      .locator("[data-c]")
      .evaluateAll((glyphs) =>
        String.fromCodePoint(...glyphs.map(({ dataset }) => Number.parseInt(dataset.c, 16))).normalize("NFKC"),
      );
  assert.equal(await drawn(5), "12");
  assert.equal(await drawn(8), "e=1(3)");
  assert.equal(await drawn(12), "(3)a−b");
  await cell(pane, 7).locator("b", { hasText: "bold" }).waitFor();
  assert.deepEqual(await driver.violations(pane), []);
});

test("a cell of an unknown type is shown as such, and a styled table reaches the model as its values", async () => {
  const pane = await driver.open("unusual.ipynb");
  await cell(pane, 1).getByText('has the type "sketch"').waitFor();
  await select(pane, 2);
  assert.deepEqual((await driver.ask("what is this")).rows[0].outputs, [{ result: "| qty\n0 | 77.5" }]);
});

test("select a failed cell, ask, see the edit, and undo it to the file's own bytes", async () => {
  const pane = await driver.open("study.ipynb");
  await select(pane, 4);
  const { text, rows, images } = await driver.ask(
    `Fix this ${applying("study.ipynb", ["update", { id: "failed", fields: { source: "print(total)" } }])}`,
  );
  assert.match(text, /@"study · 1 element" Fix this/);
  assert.deepEqual(rows[0].outputs, [
    { error: "NameError: name 'totl' is not defined", traceback: "NameError at line 1" },
  ]);
  assert.deepEqual(images, []);
  assert.equal(driver.world.read("study.ipynb"), study.replace("print(totl)", "print(total)"));
  await cell(pane, 4).getByText("print(total)").waitFor();
  await cell(pane, 4).getByText("Stale output").waitFor();
  assert.ok(await driver.composer.evaluate((field) => field === document.activeElement));

  await driver.page.getByRole("button", { name: "Undo edit" }).click();
  await driver.saved("study.ipynb", study);
  await pane.getByText("Stale output").waitFor({ state: "detached" });
});

test("the plots of selected cells reach the model as images", async () => {
  const pane = await driver.open("study.ipynb");
  await select(pane, 2);
  await select(pane, 3, ["Shift"]);
  const { rows, images } = await driver.ask("Explain");
  assert.deepEqual(
    rows.map(({ id }) => id),
    ["plot", "frame"],
  );
  assert.deepEqual(
    images.map((url) => url.split(";")[0]),
    ["data:image/png", "data:image/jpeg"],
  );
});

test("text selected in code or in an output goes with its cell", async () => {
  const pane = await driver.open("study.ipynb");
  await cell(pane, 4).getByRole("textbox").click();
  await press("End", "ArrowLeft", "Control+Shift+ArrowLeft");
  const [inCode] = (await driver.ask("What is this?")).rows;
  assert.deepEqual([inCode.id, inCode.selected, inCode.selectedIn], ["failed", "totl", "source, line 1"]);
  await pane.getByRole("cell", { name: "007" }).dblclick();
  const [inOutput] = (await driver.ask("And this?")).rows;
  assert.deepEqual([inOutput.id, inOutput.selected.trim(), inOutput.selectedIn], ["frame", "007", "output"]);
});

test("no script in a notebook runs and nothing that it names loads, even without the page's policy", async (t) => {
  const page = await driver.pi.page({ bypassCSP: true });
  t.after(() => page.context().close());
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const pane = await (await new PageDriver(driver.world, driver.pi, page).ready()).open("scripted.ipynb");
  await pane.getByText("needs Jupyter").waitFor();
  for (const link of await pane.getByText("link", { exact: true }).all()) await link.click();
  assert.equal(await pane.getByText("kept").count(), 2);
  assert.equal(
    await pane.locator(".notebook-cells").locator("script, iframe, style, svg, [onerror], [href]").count(),
    0,
  );
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.deepEqual(
    requests.filter((url) => url.includes("/leak") && !url.startsWith("data:")),
    [],
  );
});

test("the keyboard alone edits, inserts, retypes, moves and deletes cells, and undoes it all", async () => {
  const pane = await driver.open("keys.ipynb");
  const cells = () =>
    JSON.parse(driver.world.read("keys.ipynb")).cells.map((each) => `${each.cell_type} ${each.source.join("")}`);
  await cell(pane, 1).focus();
  await press("Enter", "End", "0", "Escape", "b");
  await driver.page.keyboard.type("# Note");
  await press("Escape", "m", "Alt+ArrowUp", "End", "Delete");
  await until(() => cells().join() === "markdown # Note,code x = 10", cells);
  await pane.getByRole("heading", { name: "Note" }).dblclick();
  await press("End", "s", "Shift+Enter");
  await pane.getByRole("heading", { name: "Notes" }).waitFor();
  await until(async () => {
    await press("Control+z");
    return pane.getByRole("button", { name: "Undo", exact: true }).isDisabled();
  });
  await driver.saved("keys.ipynb", short);
});

test("the agent cannot overwrite a cell that the user has edited since", async () => {
  const pane = await driver.open("guarded.ipynb");
  await select(pane, 1);
  await driver.ask("Look");
  await select(pane, 1);
  await press("Enter", "End", "5", "Escape", "Escape");
  const { text } = await driver.ask(applying("guarded.ipynb", ["update", { id: "#1", fields: { source: "x = 2" } }]));
  assert.match(text, /source "x = 15"/);
  await driver.saved("guarded.ipynb", short.replace("x = 1", "x = 15"));
});

test("Delete needs a selected cell, and Ctrl+I in a cell goes to the composer", async () => {
  const pane = await driver.open("noted.ipynb");
  await select(pane, 2);
  await press("Escape", "Delete");
  await driver.chip.waitFor({ state: "detached" });
  await select(pane, 2);
  await press("Enter", "Control+i", "z");
  await until(async () => (await driver.composer.inputValue()) === "z");
  assert.equal(driver.world.read("noted.ipynb"), short);
});

test("a note is marked on its cell, and follows it when the cells get new ids", async () => {
  const pane = await driver.open("noted.ipynb");
  await select(pane, 2);
  await driver.chip.getByText("cell 2").waitFor();
  await press("Control+Alt+m", "a", "Enter");
  await cell(pane, 2).locator(".note-badge").waitFor();
  driver.world.write("noted.ipynb", file(code("p", "w = 0"), code("q", "x = 1"), code("r", "y = 2")));
  await cell(pane, 3).locator(".note-badge").waitFor();
  assert.deepEqual(
    (await driver.ask("Go")).rows.map(({ id }) => id),
    ["r"],
  );
});

test("the chip in a sent message reopens a long notebook at its cell", async () => {
  const pane = await driver.open("long.ipynb");
  await select(pane, 1);
  await press("End");
  await driver.ask("The last");
  await driver.page.getByTitle("Close long.ipynb").click();
  await driver.page.getByTestId("mention").last().click();
  await until(() =>
    pane
      .locator('[aria-current="true"]', { hasText: "step(499)" })
      .evaluate((element) => element.getBoundingClientRect().bottom <= innerHeight + 1),
  );
});

test("format 3 and a binary file each get a message", async () => {
  await (await driver.open("old.ipynb")).getByText("jupyter nbconvert --to notebook").waitFor();
  await (await driver.open("blob.bin")).getByText("binary file").waitFor();
});

test("lines of a text file and cells of a table go in one message", async () => {
  const table = await driver.open("data.csv");
  const text = await driver.open("main.py");
  await text.locator(".cm-line span", { hasText: "return" }).waitFor();
  await driver.page.getByRole("button", { name: "Split the panel" }).click();
  await text.locator(".cm-gutterElement", { hasText: /^3$/ }).click();
  await text.locator(".cm-gutterElement", { hasText: /^4$/ }).click({ modifiers: ["Shift"] });
  await table.locator(".dvn-scroller").click({ position: { x: 70, y: 70 } });
  assert.deepEqual((await driver.ask("Compare")).rows, [
    { id: "A2", type: "cell", header: "a", value: "1" },
    { id: "L3-L4", type: "lines", text: "def main():\n    return os.getcwd()" },
  ]);
});
