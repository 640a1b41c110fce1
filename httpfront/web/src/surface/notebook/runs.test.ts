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

test("choosing a kernel names it in a notebook that named none", () => {
  const { notebook } = open("");
  notebook.declareKernel({ name: "R", language: "r", kernelName: "ir" });
  notebook.declareKernel({ name: "Python", language: "python" });
  expect(JSON.parse(notebook.serialize()).metadata).toEqual({
    kernelspec: { display_name: "R", language: "r", name: "ir" },
  });
});
