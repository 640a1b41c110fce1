import { beforeEach, expect, test, vi } from "vitest";
import { silentBridge, testDocument, testStorage } from "../kit/testing";
import { Kernel } from "./kernel";
import { Notebook } from "./notebook";
import { notebookView } from "./view";

const failure = {
  output_type: "error",
  ename: "NameError",
  evalue: "y",
  traceback: ["\u001b[0;31mNameError\u001b[0m", "----> 1 y"],
};
const code = (source, outputs = []) => ({ cell_type: "code", execution_count: 1, metadata: {}, outputs, source });

function fileOf(cells, ids = true) {
  const named = cells.map((cell, index) => (ids ? { ...cell, id: "abc"[index] } : cell));
  return JSON.stringify({ cells: named, metadata: {}, nbformat: 4, nbformat_minor: ids ? 5 : 4 }, null, 1);
}

const cells = [code("x = 1"), code("y", [failure]), code("z = 3")];

function open(text = fileOf(cells), seen = undefined) {
  const document = testDocument("/project/study.ipynb", text, seen);
  const notebook = new Notebook(document);
  let selection = null;
  const view = notebookView(notebook, new Kernel(notebook, silentBridge), (next) => {
    selection = next;
  });
  return {
    notebook,
    view,
    reopen: () => open(view.serialize(), document.seen),
    sources: () => JSON.parse(view.serialize()).cells.map(({ source }) => [source].flat().join("")),
    send: async (paging) => (await view.prepare(selection, paging)).elements,
    read: (request = {}) => view.read({ offset: 0, limit: 100, picture: false, ...request }),
    apply: (...operations) => view.apply(operations.map(([op, payload]) => ({ op, payload }))),
  };
}

const set = (id, source) => ["update", { id, fields: { source } }];

beforeEach(() => vi.stubGlobal("localStorage", testStorage()));

test("a failed cell is sent with its traceback, without colour codes", async () => {
  const { view, send } = open();
  view.focus(["b"]);
  expect(await send()).toEqual([
    {
      id: "b",
      type: "code",
      number: 2,
      source: "y",
      outputs: [{ error: "NameError: y", traceback: "NameError\n----> 1 y" }],
    },
  ]);
});

test("a page of a selection has its own cells in full, and only names the others", async () => {
  const { view, send } = open();
  view.focus(["a", "b", "c"]);
  const rows = await send({ offset: 1, limit: 1 });
  expect(rows.map(({ id, source }) => [id, source])).toEqual([
    ["a", undefined],
    ["b", "y"],
    ["c", undefined],
  ]);
});

test("a long log is cut, and the error after it is kept", async () => {
  const log = { output_type: "stream", name: "stdout", text: "epoch\n".repeat(50_000) };
  const { view, send } = open(fileOf([code("train()", [log, failure])]));
  view.focus(["a"]);
  const [row] = await send();
  expect(JSON.stringify(row).length).toBeLessThan(12_000);
  expect(row).toMatchObject({
    source: "train()",
    outputs: [{ stdout: expect.stringContaining("characters cut") }, { error: "NameError: y" }],
  });
});

test("a call runs its operations in order, as one undo step", () => {
  const { notebook, view, apply, sources } = open(fileOf(cells, false));
  const applied = apply(
    ["add", { source: "# Title", type: "markdown", before: "#1" }],
    set("#3", "y = 2"),
    ["move", { id: "#4", after: "#1" }],
    ["delete", { id: "#3" }],
  );
  expect(sources()).toEqual(["# Title", "z = 3", "y = 2"]);
  expect(applied).toMatchObject({
    created: ["#1"],
    notes: [expect.stringContaining("#3 meant what was #2"), expect.stringContaining("#3 are stale")],
  });
  notebook.step("undo", false);
  expect(view.serialize()).toBe(fileOf(cells, false));
});

test.each([
  [set("#4", ""), "no cell"],
  [set("a", ["x"]), "one string"],
  [["update", { id: "a", fields: { outputs: [] } }], 'no field "outputs"'],
  [["add", { type: "sql" }], "code, markdown, raw"],
  [["move", { id: "a" }], "before or after"],
])("a call with the invalid operation %j changes nothing", (operation, message) => {
  const { view, apply } = open();
  expect(() => apply(set("a", "changed"), operation)).toThrow(message);
  expect(view.serialize()).toBe(fileOf(cells));
});

test("taking a call back keeps what the user typed since", () => {
  const { notebook, apply, sources } = open();
  const { undo } = apply(set("a", "x = 2"), ["delete", { id: "b" }]);
  notebook.type(2, "mine");
  undo();
  expect(sources()).toEqual(["x = 1", "y", "mine"]);
});

test("taking a call back keeps a new cell that the user has typed in", () => {
  const { notebook, apply, sources } = open();
  const { undo } = apply(["add", { source: "one" }], ["add", { source: "two" }]);
  notebook.type(notebook.get().cells.at(-1).key, "two, and mine");
  undo();
  expect(sources().slice(3)).toEqual(["two, and mine"]);
});

test("NaN and Infinity, as Python writes them, are read and saved as they are", () => {
  const text = fileOf(cells).replace('"nbformat"', '"loss": [NaN, -Infinity, "a \\" NaN"], "nbformat"');
  const { view, apply } = open(text);
  apply(set("a", "x = NaN"));
  expect(view.serialize()).toBe(text.replace("x = 1", "x = NaN"));
  expect(open(view.serialize()).notebook.get().cells[0].source).toBe("x = NaN");
});

test("a run of typing is one undo step, apart from the agent's call within it", () => {
  const { notebook, apply, sources } = open();
  notebook.type(0, "x = 12");
  notebook.type(0, "x = 123");
  apply(set("c", "agent"));
  notebook.type(0, "x = 1234");
  const undone = [0, 1, 2].map(() => {
    notebook.step("undo", false);
    return sources().join();
  });
  expect(undone).toEqual(["x = 123,y,agent", "x = 123,y,z = 3", "x = 1,y,z = 3"]);
});

test("outputs stay marked stale when the file is reopened, until the cell has run again", async () => {
  const { apply, reopen } = open();
  apply(set("b", "y = 2"));
  const again = reopen();
  expect((await again.read()).elements[1].stale).toBeDefined();
  again.view.reload(again.view.serialize().replaceAll('"execution_count": 1', '"execution_count": 2'));
  expect((await again.read()).elements[1].stale).toBeUndefined();
});

test.each([
  ["as it is now", (stored) => stored],
  ["as release 0.1.0 stored it", () => '["1 fixed"]'],
])("the stale mark, %s, ends at a run that gets the same count", async (_, spell) => {
  const { apply, view } = open();
  apply(set("b", "fixed"));
  const text = view.serialize();
  const key = "easel.notebook.stale:/project/study.ipynb";
  localStorage.setItem(key, spell(localStorage.getItem(key)));
  const again = open(text);
  expect((await again.read()).elements[1].stale).toBeDefined();
  again.view.reload(text.replaceAll("NameError", "TypeError"));
  expect((await again.read()).elements[1].stale).toBeUndefined();
});

test.each([
  ["b", true],
  ["#2", true],
  ["#2", false],
])("an update to %s, which the user has edited, is refused once (ids: %s)", async (id, ids) => {
  const { notebook, read, apply, sources } = open(fileOf(cells, ids));
  await read();
  notebook.type(1, "mine");
  expect(() => apply(set(id, "agent"))).toThrow(
    expect.objectContaining({ code: "conflict", message: expect.stringContaining('"mine"') }),
  );
  apply(set(id, "agent"));
  expect(sources()[1]).toBe("agent");
});

test.each([true, false])(
  "a number that the user has shifted is refused, also after reopening (ids: %s)",
  async (ids) => {
    const { notebook, read, reopen } = open(fileOf(cells, ids));
    await read();
    notebook.insert("above");
    expect(() => reopen().apply(set("#2", "agent"))).toThrow('source "x = 1"');
  },
);

test("the agent's own shifts are no conflict", async () => {
  const { read, apply, sources } = open(fileOf(cells, false));
  await read();
  apply(["delete", { id: "#1" }]);
  apply(set("#2", "agent"));
  expect(sources()).toEqual(["y", "agent"]);
});
