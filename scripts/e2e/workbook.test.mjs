// A workbook opens in the table's grid, follows the agent's script, and is compared by its cells.
import assert from "node:assert/strict";
import { test } from "node:test";
import { xlsx } from "../lib/xlsx.mjs";
import { applying } from "./harness/driver.mjs";
import { reviewer } from "./harness/review.mjs";
import { tool, until } from "./harness/world.mjs";

const money = (value, formula) => ({ value, formula, format: '"$"#,##0.00' });
const bookOf = (...costs) =>
  xlsx({
    Notes: [["Prices are net"]],
    "Q1 costs": [
      ["kind", "net", "gross"],
      ...costs.map(([kind, net], at) => [kind, money(net), money(2 * net, `B${at + 2}*2`)]),
    ],
  });

test("point at a cell of a later sheet, let a script rewrite the workbook, and see which cells changed", async (t) => {
  const before = bookOf(["rent", 1200], ["tax", 95]);
  const { world, user, changes, openChanges } = await reviewer(t, {
    "book.xlsx": before,
    "cut.xlsx": before.subarray(0, 500),
  });
  const pane = await user.open("book.xlsx");
  const shows = (x, y, text) =>
    until(async () => (await pane.getByTestId(`glide-cell-${x + 1}-${y}`).allTextContents())[0] === text, text);
  await shows(0, 0, "Prices are net");
  await pane.getByRole("button", { name: "Q1 costs" }).click();
  await shows(2, 2, "$190.00");
  const click = (x) => pane.locator(".dvn-scroller").click({ position: { x, y: 28 * 3 + 14 } });
  await click(240);
  await pane.getByText("=B3*2").waitFor();
  await click(70);
  await user.chip.getByText("Q1 costs!A3").first().waitFor();
  assert.deepEqual(await user.violations(pane), []);

  world.write("../next.xlsx", bookOf(["tax", 100]));
  const refused = applying("book.xlsx", ["update", { id: "A1", fields: { value: "x" } }]);
  const read = tool("surface_read", { path: "book.xlsx", ids: ["Q1 costs!C3"] });
  const asked = await user.ask(`Look ${read} ${refused}`);
  assert.deepEqual(asked.rows[0], { id: "Q1 costs!A3", type: "cell", header: "kind", value: "tax" });
  assert.match(asked.text, /"values":\["\$190.00"\],"formulas":\{"C3":"=B3\*2"\}/);
  assert.match(asked.text, /read-only/);

  await user.ask(`Drop the rent ${tool("bash", { command: "cp ../next.xlsx book.xlsx" })}`);
  await shows(1, 1, "$100.00");
  await user.chip.getByText("Q1 costs!A2").first().waitFor();
  await openChanges("1 file");
  await changes.getByText("Q1 costs: 2 cells changed, 1 row removed").waitFor();
  await changes.getByRole("button", { name: "$95.00 $100.00" }).click();
  assert.match((await user.ask("Why?")).text, /"before":"\$95.00","after":"\$100.00"/);

  const cut = await user.open("cut.xlsx");
  await cut.getByText("This file is damaged, or is not an Excel workbook.").waitFor();
});
