// What was sent is found again, once other content has taken its place.
import assert from "node:assert/strict";
import { test } from "node:test";
import { codeCell } from "../lib/notebook.mjs";
import { editing, reviewer } from "./harness/review.mjs";
import { tool, until } from "./harness/world.mjs";

const kinds = {
  "people.csv": {
    write: (names) => `name,initial\n${names.map((name) => `${name},${name[0]}\n`).join("")}`,
    async select(pane, index) {
      await pane.getByTestId("glide-cell-1-0").waitFor({ state: "attached" });
      await pane.locator(".dvn-scroller").click({ position: { x: 70, y: 28 * (index + 2) + 14 } });
    },
    chip: (index) => `A${index + 2}`,
    id: (index) => `A${index + 2}`,
  },
  "people.txt": {
    write: (names) => names.map((name) => `${name}\n`).join(""),
    select: (pane, index) => pane.locator(".cm-line").nth(index).click({ clickCount: 3 }),
    chip: (index) => `line ${index + 1}`,
    id: (index) => `L${index + 1}`,
  },
  "people.ipynb": {
    write(names) {
      const cells = names.map((name) => codeCell(undefined, `greet(${name})`));
      return JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 });
    },
    select: (pane, index) => pane.getByText("greet").nth(index).click(),
    chip: (index) => `cell ${index + 1}`,
    id: (index) => `#${index + 1}`,
  },
};

const filesWith = (...names) => Object.entries(kinds).map(([path, { write }]) => [path, write(names)]);

test("mentions of rows, lines and cells without ids select their content, or say that it is gone", async (t) => {
  const { world, user, page } = await reviewer(t, Object.fromEntries(filesWith("Ann", "Bob", "Cid", "Dee")));
  // The transcript draws only the messages that are in view.
  await page.setViewportSize({ width: 1440, height: 3000 });
  function letAgentWrite(...names) {
    for (const [name, content] of filesWith(...names)) world.write(`next/${name}`, content);
    return user.ask(tool("bash", { command: "cp next/* ." }));
  }
  const mention = (name, index) => page.getByTestId("mention").and(page.getByTitle(name)).nth(index);
  const selected = (name, index) => user.chip.getByText(kinds[name].chip(index)).waitFor();
  for (const [name, { select }] of Object.entries(kinds)) {
    const pane = await user.open(name);
    for (const index of [0, 2]) {
      await select(pane, index);
      await selected(name, index);
      await user.note(`${name} ${index}`);
    }
  }
  await letAgentWrite("Bob", "Cid", "Dee");

  for (const [name, { id }] of Object.entries(kinds)) {
    await mention(name, 1).click();
    await selected(name, 1);
    await mention(name, 0).click();
    await page.getByText(`Those elements are no longer in ${name}.`).waitFor();
    const { rows } = await user.ask("And this?");
    assert.deepEqual([rows.length, rows[0].id], [1, id(1)]);
    assert.match(JSON.stringify(rows), /Cid/);
  }

  // Those messages have mentions of Cid that are no notes. The user's own edit is in no turn.
  for (const [name, content] of filesWith("Eve", "Fay", "Bob", "Cid", "Dee")) world.write(name, content);
  await page.reload();
  for (const [name, { id }] of Object.entries(kinds)) {
    await mention(name, 0).click();
    await page.getByText(`Those elements are no longer in ${name}.`).waitFor();
    await mention(name, 2).press("Enter"); // receipts that are still loading move it
    await selected(name, 3);
    const { rows } = await user.ask("Again");
    assert.deepEqual([rows.length, rows[0].id], [1, id(3)]);
    assert.match(JSON.stringify(rows), /Cid/);
  }

  await letAgentWrite("Eve", "Bob", "Cid Junior", "Dee");
  for (const name of Object.keys(kinds)) {
    await mention(name, 1).click();
    await selected(name, 2);
  }
  assert.deepEqual(world.pageErrors, []);
});

test("a note on a diff is sent with the line that it has after the hunk above is undone", async (t) => {
  const lines = Array.from({ length: 30 }, (_, at) => `line ${at + 1};\n`).join("");
  const { world, user, changes, button, became, openChanges } = await reviewer(t, { "a.txt": lines });
  await user.ask(editing("a.txt", ["line 2;", "new\nnew\nline 2;"], ["line 20;", "twenty;"]));
  await openChanges("1 file");
  await changes.locator('.diff-line[data-side=new][data-number="22"]').click();
  await user.note("in capitals");
  await button("Undo hunk").first().click();
  await until(() => !world.read("a.txt").includes("new"));

  const { text, rows } = await user.ask(editing("a.txt", ["twenty;", "TWENTY;"]));
  assert.match(text, /^@"a.txt:20 · 1 element" in capitals/);
  assert.deepEqual([rows[0].lines, rows[0].text], ["20", "twenty;"]);
  await became("in capitals", "Changed");
});
