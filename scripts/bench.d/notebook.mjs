// A notebook of 500 cells, in real Chromium on a real Pi.
import assert from "node:assert/strict";
import { applying, PageDriver } from "../e2e/harness/driver.mjs";
import { ms, opening, openingFloor, scrolling, timed, turn } from "./lib/documents.mjs";
import { figure, median, printTable, verdict } from "./lib/report.mjs";

const repeat = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const display = (data) => ({ output_type: "display_data", metadata: {}, data });
const dots = repeat(1000, (n) => `<circle cx="${n / 2}" cy="${(n * n) % 200}" r="2"/>`).join("");
const outputs = [
  { output_type: "stream", name: "stdout", text: repeat(10, (n) => `\u001b[32mepoch ${n}\u001b[0m loss 0.${n}\n`) },
  display({ "text/html": `<table>${repeat(10, (n) => `<tr>${`<td>${n}</td>`.repeat(8)}</tr>`).join("")}</table>` }),
  display({ "image/svg+xml": `<svg xmlns="http://www.w3.org/2000/svg" width="500" height="200">${dots}</svg>` }),
];
const cells = repeat(500, (n) => ({
  id: `c${n}`,
  metadata: {},
  ...(n % 4 === 0
    ? { cell_type: "markdown", source: [`## Step ${n}\n`, "We minimise $\\sum_i (y_i - f(x_i))^2$ **again**."] }
    : {
        cell_type: "code",
        execution_count: n,
        source: repeat(8, (line) => `value_${line} = fit(data, "run ${n}", rate=0.${line})\n`),
        outputs: [outputs[(n % 4) - 1]],
      }),
}));
const notebook = (count) =>
  JSON.stringify({ cells: cells.slice(0, count), metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1);
const big = notebook(500);

const drawn = ".notebook-cells:has(mjx-container):has(.cm-line span)";
const floor = await openingFloor("2 cells", "small.ipynb", notebook(2), drawn);

const driver = await PageDriver.create({ "big.ipynb": big, "huge.ipynb": big.padEnd(65 * 2 ** 20) });
try {
  const { page } = driver;
  const pane = driver.pane("big.ipynb");
  const refusal = await opening(driver, "huge.ipynb", "[role=alert]");
  const open = await opening(driver, "big.ipynb", drawn);

  await pane.getByRole("textbox").first().click();
  const keys = [];
  for (const key of "typed_slowly") keys.push(await timed(page, "keydown", () => page.keyboard.press(key)));
  const scroll = await scrolling(pane.locator(".notebook-cells > div"), 60);
  const apply = await turn(
    driver,
    applying("big.ipynb", ...repeat(200, (n) => ["update", { id: `c${n + 2}`, fields: { source: "agent" } }])),
  );
  assert.equal(driver.world.read("big.ipynb").match(/agent/g).length, 200);

  printTable(
    ["Measure", "Result", "Target"],
    [
      [
        `Open 500 cells (${figure(big.length / 1e6)} MB) with maths and highlighting, code not yet loaded`,
        ms(open.time),
        verdict("under 1 s", open.time < 1000),
      ],
      floor,
      scroll,
      ["Key press to frame, median", ms(median(keys)), ""],
      ["A turn that edits 200 cells and saves", ms(apply), ""],
      ["Refuse a file over 64 MB", ms(refusal.time), ""],
      ["Code fetched on first use, compressed", open.code, ""],
    ],
  );
} finally {
  await driver.world.close();
}
