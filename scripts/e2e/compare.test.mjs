// Changes shows each file in its own form, where a change can be selected, noted and undone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { drawing } from "../lib/drawing.mjs";
import { codeCell, notebookOf } from "../lib/notebook.mjs";
import { applying } from "./harness/driver.mjs";
import { editing, reviewer } from "./harness/review.mjs";
import { labelsIn } from "./harness/story.mjs";
import { root, tool, until } from "./harness/world.mjs";

/** The agent's command, which puts new versions in place of files. */
function replacing(world, files) {
  for (const [name, content] of Object.entries(files)) world.write(`../next/${name}`, content);
  return tool("bash", { command: "cp ../next/* ." });
}

const sectionIn = (changes) => (title) => changes.locator(".comparison-section", { hasText: title });

test("a notebook by its cells, a table by its grid, and Markdown rendered", async (t) => {
  const [load, plot, stats, old] = [
    codeCell("load", "import pandas\nrows = 10", "10\n"),
    codeCell("plot", "plot(rows)", "a plot\n"),
    codeCell("stats", "describe(rows)", "mean 5\n"),
    codeCell("old", "debug()"),
  ];
  const latin1 = (text) => Buffer.from(text, "latin1");
  const files = {
    "a.ipynb": notebookOf(load, plot, stats, old),
    "b.csv": "Stock, May\r\n\r\nname;qty;city\r\nnut;10;Köln\r\nbolt;2;Bonn\r\nwasher;7;Ulm\r\n",
    "c.csv": "name,qty\nnut,10\nbolt,2\n",
    "d.md": "# Plan\n\nTry each request **three** times.\n\nKeep the cache.\n",
  };
  const { world, pi, user, button, changes, receipt, became, openChanges, showFile } = await reviewer(t, {
    ...files,
    "b.csv": latin1(files["b.csv"]),
  });
  await pi.api("PUT", `/api/easel/session/${pi.sessionId}/encoding?path=b.csv&encoding=windows-1252`);
  const [rerun, added] = [codeCell("load", "import pandas\nrows = 100", "100\n", 7), codeCell("new", "save(rows)")];
  const counted = { ...plot, execution_count: 8 };
  await user.ask(
    replacing(world, {
      "a.ipynb": notebookOf(stats, rerun, counted, added),
      "b.csv": latin1("Stock, May\r\n\r\nname;qty;city\r\nnut;12;Zürich\r\nwasher;7;Ulm\r\nscrew;1;Kiel\r\n"),
      "c.csv": "name,qty\nbolt,2\nnut,10\n",
      "d.md": "# Plan\n\nTry each request **five** times.\n\nKeep the cache.\n",
    }),
  );
  await openChanges("4 files");
  const section = sectionIn(changes);
  await changes.getByText("The execution counts of 2 cells changed.").waitFor();
  const titles = ["Cell 1: moved from 3", "Former cell 4: removed", "Cell 2: changed, other outputs", "Cell 4: added"];
  await section(titles[2]).getByRole("figure").filter({ hasText: "After" }).getByText("100").waitFor();
  assert.deepEqual(
    (await changes.locator(".comparison-title > .grow").allTextContents()).slice(0, 4).sort(),
    titles.toSorted(),
  );
  assert.deepEqual(await user.violations(changes), []);
  await button("Undo change", section(titles[1])).dblclick();
  await user.saved("a.ipynb", notebookOf(stats, old, rerun, counted, added));
  await button("Undo change", section(titles[2])).click();
  await user.saved("a.ipynb", notebookOf(stats, old, load, counted, added));
  await button("Redo change", section(titles[1])).click();
  await user.saved("a.ipynb", notebookOf(stats, load, counted, added));
  await button("Undo file a.ipynb").click();
  await user.saved("a.ipynb", files["a.ipynb"]);

  await changes.getByRole("checkbox", { name: "Seen: a.ipynb" }).check();
  await changes.getByText("2 cells changed, 1 row added, 1 row removed").waitFor();
  await changes.getByText("The table was only sorted. No cell changed.").waitFor();
  await changes.getByRole("columnheader", { name: "city" }).waitFor();
  await button("Köln Zürich", changes).click();
  await button("−5", changes).click({ modifiers: ["Control"] });
  await button("Show d.md rendered").click();
  await changes.getByRole("insertion").locator("strong", { hasText: "five" }).waitFor();
  await button("Undo change", section("Rows 4 to 6")).click();
  const restored = "Stock, May\r\n\r\nname;qty;city\r\nnut;12;Köln\r\nbolt;2;Bonn\r\nwasher;7;Ulm\r\nscrew;1;Kiel\r\n";
  await until(
    async () =>
      (await (await pi.fetch("GET", `/api/easel/session/${pi.sessionId}/document?path=b.csv&decode=true`)).text()) ===
      restored,
  );

  await button("10 12", changes).click();
  await user.note("too many");
  await changes.getByText("five").click();
  await user.note("make it four");
  await changes.locator("[data-notes='1']").waitFor();
  const { text, rows } = await user.ask(
    applying("b.csv", ["update", { id: "B4", fields: { value: "11" } }]) + editing("d.md", ["five", "four"]),
  );
  assert.deepEqual([rows.length, text.includes('"header":"qty","before":"10","after":"12"')], [2, true]);
  await became("make it four", "Changed");
  await became("too many", "Changed");
  await receipt("too many").scrollIntoViewIfNeeded();
  await receipt("too many").locator("ins", { hasText: "11" }).waitFor();
  await button("Undo", receipt("too many")).click();
  await became("too many", "Changed · Undone");
  await showFile("b.csv");
  await button("Show b.csv as text").click();
  await changes.locator("ins.diff-line", { hasText: "nut;11;Köln" }).waitFor();
  assert.deepEqual(world.pageErrors, []);
});

test("a drawing as two pictures, and an outside surface by the same contract", async (t) => {
  const list = (...items) =>
    `${JSON.stringify(
      items.map(([id, text]) => ({ id, text, done: false })),
      null,
      2,
    )}\n`;
  const files = {
    "a.excalidraw": drawing({ a: "one", b: "two", c: "three" }),
    "b.checklist": list(["1", "milk"], ["2", "eggs"]),
  };
  const { world, user, button, changes, openChanges } = await reviewer(t, files, {
    settings: { extensions: [`${root}/docs/example-surface/index.ts`] },
  });
  await user.ask(
    applying(
      "a.excalidraw",
      ["update", { id: "a", fields: { text: "Web" } }],
      ["update", { id: "b", fields: { y: 360 } }],
      ["delete", { id: "c" }],
      ["add", { id: "d", type: "ellipse", text: "Cache", x: 560, y: 360 }],
      ["connect", { from: "a", to: "b" }],
    ) + tool("write", { path: "b.checklist", content: list(["1", "oat milk"], ["3", "tea"]) }),
  );
  await openChanges("2 files");
  const section = sectionIn(changes);
  const titles = ["“one” → “Web”: reworded", "“two”: moved", "“three”: removed", "“Cache”: added", "An arrow: added"];
  await changes.locator(".marked-picture img").nth(1).waitFor();
  assert.deepEqual((await changes.locator(".comparison-title > .grow").allTextContents()).slice(0, 5), titles);
  await changes.locator(".marked-picture").last().getByRole("button", { name: titles[3] }).click();
  await user.chip.getByText(titles[3]).waitFor();

  const labels = (...words) => until(() => `${labelsIn(world.read("a.excalidraw")).sort()}` === `${words}`);
  const undo = async (title) => {
    await button("Undo change", section(title)).click();
    await button("Redo change", section(title)).waitFor();
  };
  for (const title of titles.slice(0, 4)) await undo(title);
  await labels("one", "three", "two");
  const { elements } = JSON.parse(world.read("a.excalidraw"));
  const [box, arrow] = [elements.find(({ id }) => id === "b"), elements.find(({ type }) => type === "arrow")];
  assert.deepEqual([box.y, box.boundElements.length, Math.round(arrow.height)], [200, 2, 0]);
  await button("Redo change", section(titles[3])).click();
  await labels("Cache", "one", "three", "two");
  await button("Undo file a.excalidraw").click();
  await user.saved("a.excalidraw", files["a.excalidraw"]);

  await changes.getByRole("checkbox", { name: "Seen: a.excalidraw" }).check();
  await undo("Removed: eggs");
  await user.saved("b.checklist", list(["1", "oat milk"], ["2", "eggs"], ["3", "tea"]));

  await user.ask(applying("a.excalidraw", ["add", { id: "e", type: "rectangle", text: "Queue", x: 0, y: 500 }]));
  await openChanges("1 file");
  await undo("“Queue”: added");
  await user.saved("a.excalidraw", files["a.excalidraw"]);
  assert.deepEqual(world.pageErrors, []);
});
