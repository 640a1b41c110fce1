import { beforeEach, expect, test, vi } from "vitest";
import { testDocument, testStorage } from "../kit/testing";
import { isStale } from "./cell";
import { Notebook } from "./notebook";
import { Runs } from "./runs";

const code = (source, execution_count = null) => ({
  cell_type: "code",
  execution_count,
  metadata: {},
  outputs: [],
  source,
});
const fileOf = (...cells) => JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 }, null, 1);
const printed = (text) => ({ output_type: "stream", name: "stdout", text });

function open(text = fileOf(code("a"), code("b"))) {
  const notebook = new Notebook(testDocument("/project/a.ipynb", text));
  const runs = new Runs(notebook);
  return {
    notebook,
    runs,
    receive: (cell, fields) =>
      runs.receive({ runs: [{ ...cell, status: "ok", count: 5, kept: 0, outputs: [], ...fields }] }),
    saved: () =>
      JSON.parse(notebook.serialize()).cells.map(({ source, outputs }) => `${source}:${outputs[0]?.text ?? ""}`),
  };
}

beforeEach(() => vi.stubGlobal("localStorage", testStorage()));

test("outputs stay with a cell that is edited and moved while it runs, and an undo keeps them", () => {
  const { notebook, runs, receive, saved } = open();
  const [cell] = runs.plan([0]);
  notebook.type(0, "edited");
  notebook.move(1);
  receive(cell, { status: "running", outputs: [printed("one\nt")] });
  expect(runs.progress.get(0)).toBe("running");
  receive(cell, { kept: 1, outputs: [printed("wo")] });
  expect([saved(), isStale(notebook.get().cells[1])]).toEqual([["b:", "edited:one\n,two"], true]);
  notebook.step("undo");
  notebook.step("undo");
  expect([saved(), isStale(notebook.get().cells[0])]).toEqual([["a:one\n,two", "b:"], false]);
});

test.each([
  ["its own equal cell", fileOf(code("new"), code("a"), code("x"), code("a")), ["new:", "a:", "x:", "a:out"]],
  ["no cell that Jupyter has run since", fileOf(code("a"), code("x"), code("a", 9)), ["a:", "x:", "a:"]],
])("outputs that waited for a page go to %s", (_, later, expected) => {
  const [cell] = open(fileOf(code("a"), code("x"), code("a"))).runs.plan([2]);
  const { receive, saved } = open(later);
  receive(cell, { outputs: [printed("out")], fileIsNewer: true });
  expect(saved()).toEqual(expected);
});

test("a run that a new sidecar does not know is no longer marked", () => {
  const { runs, receive } = open();
  receive(runs.plan([0])[0], { status: "queued" });
  runs.receive({ reset: true, runs: [] });
  expect(runs.progress.size).toBe(0);
});

const three = fileOf(code("a"), code("b"), code("c"));

test("a cell without an id that was typed in gets its outputs in the next page", () => {
  const first = open(three);
  const [cell] = first.runs.plan([1]);
  first.notebook.type(1, "b typed");
  const { receive, saved } = open(first.notebook.serialize());
  receive(cell, { outputs: [printed("out")] });
  expect(saved()).toEqual(["a:", "b typed:out", "c:"]);
});

test.each([
  ["moved and edited", (notebook) => notebook.move(-1), ["b typed:out", "a typed:", "c:"]],
  ["deleted", (notebook) => notebook.remove(), ["a typed:", "c:"]],
])("the next page follows the new anchor of a running cell that was %s", (_, edit, expected) => {
  const first = open(three);
  const [cell] = first.runs.plan([1]);
  first.receive(cell, { status: "running" });
  expect(first.runs.movedAnchors()).toEqual({});
  first.notebook.type(0, "a typed");
  first.notebook.type(1, "b typed");
  edit(first.notebook);
  const anchors = first.runs.movedAnchors();
  first.runs.setAnchors(anchors);
  expect([Object.keys(anchors), first.runs.movedAnchors()]).toEqual([[cell.runId], {}]);

  const { receive, saved } = open(first.notebook.serialize());
  receive(cell, { anchor: anchors[cell.runId], outputs: [printed("out")] });
  expect(saved()).toEqual(expected);
});

test("the outputs of a cell that another program has deleted go to no other", () => {
  const [cell] = open(three).runs.plan([1]);
  const { receive, saved } = open(fileOf(code("a"), code("c"), code("d")));
  receive(cell, { outputs: [printed("out")] });
  expect(saved()).toEqual(["a:", "c:", "d:"]);
});

test("an anchor that was stored without a place still finds its cell", () => {
  const context = { start: 0, before: [], after: [], reach: 3, copyScore: -1 };
  const anchor = { version: 1, cell: { content: "ed10647982", context }, count: null };
  const { receive, saved } = open();
  receive({ runId: "1", source: "b", anchor }, { outputs: [printed("out")] });
  expect(saved()).toEqual(["a:", "b:out"]);
});

test.each([
  ["in place of its cell", true, "a", ["loaded:", "b:"]],
  ["below its cell", false, "a", ["a:", "loaded:", "b:"]],
  ["below a cell that was typed in since", true, "mine", ["mine:", "loaded:", "b:"]],
])("code that a run asks for goes %s, once", (_, replace, typed, expected) => {
  const { notebook, runs, receive, saved } = open();
  const [cell] = runs.plan([0]);
  notebook.type(0, typed);
  const before = notebook.serialize();
  receive(cell, { nextInput: { text: "loaded", replace } });
  expect(saved()).toEqual(expected);
  for (const text of [notebook.serialize(), before]) {
    const { cells } = notebook.get();
    notebook.reload(text);
    runs.followReload(cells);
    expect(saved()).toEqual(expected);
  }
  notebook.step("undo");
  receive(cell, { nextInput: { text: "loaded", replace } });
  expect(saved()).toEqual([`${typed}:`, "b:"]);
});

test("a notebook names the first kernel that ran it, and then the user's choice if Jupyter can start that", () => {
  const { notebook } = open("");
  const named = () => JSON.parse(notebook.serialize()).metadata.kernelspec.name;
  notebook.recordKernel({ name: "ML", language: "python", kernelName: "ml" });
  notebook.recordKernel({ name: "Other", language: "python", kernelName: "other" });
  notebook.declareKernel({ name: "Python (.venv)", language: "python" });
  expect(named()).toBe("ml");
  notebook.declareKernel({ name: "Other", language: "python", kernelName: "other" });
  expect(named()).toBe("other");
});

test("choosing a kernel of another language replaces what the notebook says of its language", () => {
  const metadata = { language_info: { name: "python" }, title: "Kept" };
  const { notebook } = open(JSON.stringify({ cells: [], metadata, nbformat: 4, nbformat_minor: 5 }, null, 1));
  notebook.declareKernel({ name: "R", language: "r", kernelName: "ir" });
  expect(JSON.parse(notebook.serialize()).metadata).toEqual({
    kernelspec: { display_name: "R", language: "r", name: "ir" },
    title: "Kept",
  });
});
