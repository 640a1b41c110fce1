// A workbook of 100,000 rows by 20 columns beside the same table as CSV, in real Chromium on a real Pi.
import assert from "node:assert/strict";
import { PageDriver } from "../e2e/harness/driver.mjs";
import { xlsx } from "../lib/xlsx.mjs";
import { ms, opening, scrolling, timed, turn } from "./lib/documents.mjs";
import { figure, median, printTable, verdict } from "./lib/report.mjs";

/** Each cell as the workbook stores it, and as the CSV spells it. */
const cell = (row, column) =>
  [
    [`item ${row}`, `item ${row}`],
    [(row * 7919 + column) % 100_003, (row * 7919 + column) % 100_003],
    [`a, ${column}`, `"a, ${column}"`],
    [{ value: 45322, format: "yyyy-mm-dd" }, "2024-01-31"],
    [{ value: Math.round((100 * row) / 7) / 100, format: "0.00" }, (row / 7).toFixed(2)],
  ][column % 5];
const line = (field) => Array.from({ length: 20 }, (_, column) => field(column));
const table = (side) => [
  line((column) => `field ${column}`),
  ...Array.from({ length: 100_000 }, (_, row) => line((column) => cell(row, column)[side])),
];
const files = { "big.xlsx": xlsx({ Data: table(0) }), "big.csv": `${table(1).join("\n")}\n` };
const grid = '[data-testid="glide-cell-1-1"]';

/** Runs `measure` in a new page, which has not yet loaded the table's code. */
async function afresh(measure) {
  const driver = await PageDriver.create(files);
  try {
    return await measure(driver);
  } finally {
    await driver.world.close();
  }
}

const opens = { csv: [], first: [] };
for (let run = 0; run < 3; run++) {
  opens.csv.push(await afresh(async (driver) => (await opening(driver, "big.csv", grid)).time));
  opens.first.push(await afresh(async (driver) => (await opening(driver, "big.xlsx", grid)).time));
}
const [csv, first] = [median(opens.csv), median(opens.first)];
const beside = (time) => `${ms(time)}, ${figure(time / csv)} times the CSV`;

const rows = await afresh(async (driver) => {
  const { page } = driver;
  const pane = driver.pane("big.xlsx");
  const all = await opening(driver, "big.xlsx", ".workbook-sheets:not(:has([role=status]))");
  const scroll = await scrolling(pane.locator(".dvn-scroller"), 120);
  await pane.locator(".dvn-scroller").click({ position: { x: 70, y: 100 } });
  await timed(page, "keydown", () => page.keyboard.press("Control+a"));
  const send = await turn(driver, "Summarise");
  assert.match(JSON.stringify(driver.world.model.requests.at(-1)), /A1:T100001/);
  const sort = await timed(page, "click", () => pane.getByRole("button", { name: "descending" }).click());
  return [
    ["Until all its rows are read", beside(all.time), verdict("within 3 times the CSV", all.time <= 3 * csv)],
    scroll,
    ["A turn with all selected", ms(send), ""],
    ["Sort by a text column", ms(sort), ""],
  ];
});

printTable(
  ["Measure", "Result", "Target"],
  [
    [`Open 100,000 rows by 20 columns as CSV (${figure(files["big.csv"].length / 1e6)} MB), median of 3`, ms(csv), ""],
    [
      `Open them as a workbook (${figure(files["big.xlsx"].length / 1e6)} MB), until its first rows show, median of 3`,
      beside(first),
      verdict("within 3 times the CSV", first <= 3 * csv),
    ],
    ...rows,
  ],
);
