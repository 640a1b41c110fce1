// A table of 100,000 rows by 20 columns, in real Chromium on a real Pi.
import assert from "node:assert/strict";
import { applying, PageDriver } from "../e2e/harness/driver.mjs";
import { ms, opening, openingFloor, scrolling, timed, turn } from "./lib/documents.mjs";
import { figure, printTable, verdict } from "./lib/report.mjs";

const line = (field) => `${Array.from({ length: 20 }, (_, column) => field(column)).join(",")}\n`;
const value = (row, column) =>
  [`item ${row}`, (row * 7919 + column) % 100_003, `"a, ${column}"`, "2024-01-31", (row / 7).toFixed(2)][column % 5];
const rows = Array.from({ length: 100_000 }, (_, row) => line((column) => value(row, column)));
const big = line((column) => `field ${column}`) + rows.join("");

const drawn = '[data-testid="glide-cell-1-1"]';
const floor = await openingFloor("3 rows", "small.csv", rows.slice(0, 3).join(""), drawn);

const driver = await PageDriver.create({ "big.csv": big, "huge.csv": big.repeat(2) });
try {
  const { page } = driver;
  const pane = driver.pane("big.csv");
  const scroller = pane.locator(".dvn-scroller");
  const refusal = await opening(driver, "huge.csv", "[role=alert]");
  const open = await opening(driver, "big.csv", drawn);
  const scroll = await scrolling(scroller, 120);

  await scroller.click({ position: { x: 70, y: 100 } });
  await page.keyboard.type("typed");
  const edit = await timed(page, "keydown", () => page.keyboard.press("Enter"));
  const selectAll = await timed(page, "keydown", () => page.keyboard.press("Control+a"));
  const send = await turn(driver, "Summarise");
  assert.match(JSON.stringify(driver.world.model.requests.at(-1)), /A1:T100001/);
  const updates = Array.from({ length: 200 }, (_, n) => [
    "update",
    { id: `B${2 + n * 400}`, fields: { value: "agent" } },
  ]);
  const apply = await turn(driver, applying("big.csv", ...updates));
  assert.equal(driver.world.read("big.csv").match(/agent/g).length, 200);
  const sort = await timed(page, "click", () => pane.getByRole("button", { name: "descending" }).click());
  const filter = await timed(page, "input", () => pane.getByRole("searchbox").fill("item 99"));

  printTable(
    ["Measure", "Result", "Target"],
    [
      [
        `Open 100,000 rows by 20 columns (${figure(big.length / 1e6)} MB), code not yet loaded`,
        ms(open.time),
        verdict("under 2 s", open.time < 2000),
      ],
      floor,
      scroll,
      ["Enter a value", ms(edit), ""],
      ["Select all", ms(selectAll), ""],
      ["A turn with all selected", ms(send), ""],
      ["A turn that sets 200 cells and saves", ms(apply), ""],
      ["Sort by a text column", ms(sort), ""],
      ["Filter the sorted view", ms(filter), ""],
      ["Refuse a file over 32 MB", ms(refusal.time), ""],
      ["Code fetched on first use, compressed", open.code, ""],
    ],
  );
} finally {
  await driver.world.close();
}
