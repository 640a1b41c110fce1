import { beforeEach, expect, test, vi } from "vitest";
import { seeded, silentBridge, testDocument } from "../kit/testing";
import { Kernel } from "./kernel";
import { Notebook } from "./notebook";
import { notebookView } from "./view";

/** Each cell is its source, or `id:source`. */
function fileOf(sources, outputs = []) {
  const cells = sources.map((each) => {
    const [, id, source] = /^(?:(\w+):)?(.*)$/s.exec(each);
    return { cell_type: "code", id, metadata: {}, outputs, source };
  });
  return JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 });
}

function open(sources, outputs) {
  const document = testDocument("/project/study.ipynb", fileOf(sources, outputs));
  const opened = { notebook: new Notebook(document), selection: null };
  opened.view = notebookView(opened.notebook, new Kernel(opened.notebook, silentBridge), (selection) => {
    opened.selection = selection;
  });
  return opened;
}

const idsOf = (selection) => selection?.elements.map(({ id }) => id).join();
const stored = (value) => JSON.parse(JSON.stringify(value));

beforeEach(() => vi.stubGlobal("localStorage", { getItem() {}, setItem() {}, removeItem() {} }));

test.each([
  ["moves down while the others change", ["a", "b", "c"], ["new", "A", "b", "C"], "#3"],
  ["is moved", ["a", "b", "c"], ["c", "a", "b"], "#3"],
  ["is replaced", ["a", "b", "c"], ["a", "other", "c"], undefined],
  ["changes below a new cell", ["a", "b", "c"], ["a", "new", "B", "c"], undefined],
  ["is deleted, and its copy stays", ["a", "x", "b", "x", "c"], ["a", "b", "x", "c"], undefined],
  ["gets a copy above it", ["a", "x", "b"], ["x", "a", "x", "b"], "#3"],
  ["stays, and its copy goes", ["x", "x", "b", "c"], ["x", "b", "c"], "#1"],
  ["gives way to a cell with another id", ["a:1", "b:2", "c:3"], ["a:1", "d:4", "c:3"], undefined],
  ["gets a new id", ["a:1", "b:2"], ["x:0", "y:1", "z:2"], "z"],
  ["gets its first id", ["1", "2"], ["y:1", "z:2"], "z"],
])("the selection and a note agree when the second cell %s", (_, before, after, expected) => {
  const opened = open(before);
  opened.view.focus(["#2"]);
  const [noted, anchor] = stored([opened.selection, opened.view.anchor(opened.selection)]);
  opened.view.reload(fileOf(after));
  expect(idsOf(opened.selection)).toBe(expected);
  expect(idsOf(open(after).view.relocate(noted, anchor))).toBe(expected);
});

test("a cell without an id is followed through any edits of the others", () => {
  const { below } = seeded(12);
  for (let round = 0; round < 200; round++) {
    const sources = Array.from({ length: 8 }, (_, n) => `cell ${n}`);
    const index = below(8);
    const opened = open(sources);
    opened.view.focus([`#${index + 1}`]);
    const edited = sources.flatMap((each) => [[each], [each], [], [`${each}!`], [`new ${each}`, each]][below(5)]);
    opened.view.reload(fileOf(edited));
    const now = edited.indexOf(sources[index]);
    expect(idsOf(opened.selection)).toBe(now < 0 ? undefined : `#${now + 1}`);
  }
});

test.each(["b:", ""])("selected code follows edits around it, and is cleared when it changes (%j)", async (id) => {
  const opened = open(["total = 0", `${id}a = 1\r\nprint(total)\r\nb = total`]);
  opened.notebook.selectPassage({ key: 1, text: "total", part: "source", start: 12 });
  expect(opened.selection.summary).toBe("cell 2, line 2");
  const [noted, anchor] = stored([opened.selection, opened.view.anchor(opened.selection)]);

  const around = ["new", "total = 0", `${id}import os\n\na = 2\nprint(total)\nc = total`];
  opened.view.reload(fileOf(around));
  const { view } = open(around);
  for (const sent of [await opened.view.prepare(opened.selection), await view.prepare(view.relocate(noted, anchor))]) {
    expect(sent).toMatchObject({
      summary: "cell 3, line 4",
      elements: [{ selected: "total", selectedIn: "source, line 4" }],
    });
  }

  opened.view.reload(fileOf(["total = 0", `${id}a = 1\nprint(sum)\nb = total`]));
  expect([opened.selection, opened.view.relocate(noted, anchor)]).toEqual([null, null]);
});

test("selected output is cleared by other outputs, and not by an edit of the source", () => {
  const printed = (text) => [{ output_type: "stream", name: "stdout", text }];
  const opened = open(["a:run()"], printed("loss 3"));
  opened.notebook.selectPassage({ key: 0, text: "loss", part: "output" });
  opened.view.reload(fileOf(["a:run(2)"], printed("loss 3")));
  expect(opened.selection.summary).toBe("output of cell 1");
  opened.view.reload(fileOf(["a:run(2)"], printed("done")));
  expect(opened.selection).toBeNull();
});

test("a note is described while other cells are selected, and is lost once one of its own changes", async () => {
  const opened = open(["a:1", "b:2", "c:3"]);
  const { view, notebook } = opened;
  view.focus(["a", "b"]);
  const [noted, anchor] = stored([opened.selection, view.anchor(opened.selection)]);
  view.focus(["c"]);
  expect(await view.prepare(view.relocate(noted, anchor))).toMatchObject({
    summary: "2 cells",
    elements: [{ source: "1" }, { source: "2" }],
  });
  notebook.type(1, "20");
  expect(view.relocate(noted, anchor)).toBeNull();
});

test("typing is an edit in progress, also through the agent's call, and a resting cursor is not", () => {
  const { view, notebook } = open(["1", "2"]);
  notebook.edit(1);
  expect(view.isEditing()).toBe(false);
  notebook.type(1, "25");
  view.apply([{ op: "add", payload: { source: "0", before: "#1" } }]);
  expect(view.isEditing()).toBe(true);
  view.commitEdit();
  expect([view.isEditing(), notebook.get().editing]).toEqual([false, 1]);
});

test("Delete does nothing while no cell is selected", () => {
  const opened = open(["1", "2"]);
  opened.notebook.remove();
  expect([opened.selection, opened.notebook.get().cells.length]).toEqual([null, 2]);
});
