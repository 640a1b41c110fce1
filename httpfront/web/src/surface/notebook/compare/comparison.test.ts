import { expect, test, vi } from "vitest";
import { seeded } from "../../kit/testing";
import { NotebookFile } from "../file";
import { anchorNote } from "../selection";
import { compareNotebooks } from "./comparison";

vi.mock("./CellChange", () => ({})); // it needs a browser

const cell = (id, source, { output, count = null } = {}) => ({
  cell_type: "code",
  execution_count: count,
  id,
  metadata: {},
  outputs: output ? [{ name: "stdout", output_type: "stream", text: [output] }] : [],
  source: [source],
});
const notebook = (...cells) =>
  `${JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: cells[0]?.id ? 5 : 4 }, null, 1)}\n`;
const compare = (before, after) => compareNotebooks({ path: "n.ipynb", before, after });
const titles = ({ differences, describe }) => differences.map((id) => describe(id).text);
const [load, plot, save] = [cell("a", "rows = load(10)"), cell("b", "plot(frame)"), cell("c", "write(path)")];

test("counts fold into one line, and outputs do not", () => {
  const ran = [cell("a", "rows = load(10)", { count: 1 }), cell("b", "plot(frame)", { count: 2, output: "done" })];
  const comparison = compare(notebook(load, plot), notebook(...ran));
  expect(titles(comparison)).toEqual(["Cell 2: other outputs"]);
  expect(comparison.summary).toBe("The execution counts of 2 cells changed.");
});

test.each([
  ["no ids", () => undefined],
  ["new ids", (id, side) => id + side],
])("cells with %s are recognised by their source", (_, idOf) => {
  const version = (side, ...cells) => notebook(...cells.map((one) => ({ ...one, id: idOf(one.id, side) })));
  const after = version(2, cell("d", "import os"), cell("a", "rows = load(20)"), save, plot);
  const comparison = compare(version(1, load, plot, save), after);
  expect(titles(comparison)).toEqual(["Cell 1: added", "Cell 2: changed", "Cell 3: moved from 3"]);
  const { cells } = JSON.parse(comparison.restore(comparison.differences, "before", after));
  expect(cells.map(({ source }) => source)).toEqual([load.source, plot.source, save.source]);
});

test("a cell without an id that had gone by the first version is not taken for the one with its number", () => {
  const version = (...cells) => notebook(...cells.map((one) => ({ ...one, id: undefined })));
  const { cells } = new NotebookFile(version(load, plot, save));
  const { follow } = compare(version(plot, save), version(plot, cell("c", "write(path, 2)")));
  expect(follow(["#1"], anchorNote(cells, { indexes: [0] })).elementIds).toEqual([]);
  expect(follow(["#3"], anchorNote(cells, { indexes: [2] })).elementIds).toEqual(["#2"]);
});

test("an undo keeps later edits, and refuses to lose one", () => {
  const [edited, mine] = [cell("a", "rows = load(20)"), cell("b", "plot(mine)")];
  const { restore } = compare(notebook(load, plot), notebook(edited, plot, save));
  expect(restore(["1"], "before", notebook(mine, edited, save))).toBe(notebook(mine, load, save));
  expect(() => restore(["1"], "before", notebook(cell("a", "rows = 0"), plot, save))).toThrow();
  expect(() => restore(["2"], "before", notebook(edited, plot, cell("c", "write(mine)")))).toThrow();
});

test("any edits are undone together, and made again", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const { below } = seeded(seed);
    const cells = Array.from({ length: 7 }, (_, at) => cell(`c${at}`, `step${at}()`));
    const before = notebook(...cells);
    for (let edit = 0; edit < 4; edit++) {
      const [kind, at] = [below(4), below(cells.length)];
      if (kind === 0) cells.splice(at, 1);
      else if (kind === 1) cells.splice(at, 0, cell(`n${edit}`, `fresh${edit}()`));
      else if (kind === 2) cells.splice(below(cells.length), 0, ...cells.splice(at, 1));
      else cells[at] = cell(cells[at].id, `other${edit}()`, { output: "ran", count: 1 });
    }
    const after = notebook(...cells);
    const { differences, restore } = compare(before, after);
    expect(restore(differences, "before", after), `seed ${seed}`).toBe(before);
    expect(restore(differences, "after", before), `seed ${seed}`).toBe(after);
  }
});
