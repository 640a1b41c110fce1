import { expect, test } from "vitest";
import { seeded } from "../kit/testing";
import { cellTypes } from "./cell";
import { NotebookFile } from "./file";

const content = {
  cells: [
    {
      attachments: {},
      cell_type: "markdown",
      id: "a",
      metadata: { z: '}],"', 'a":\\': "\\" },
      source: ["# Café\n", "a/b"],
    },
    {
      cell_type: "code",
      execution_count: 2,
      id: "b",
      metadata: {},
      outputs: [{ output_type: "stream", name: "stdout", text: "1" }],
      source: "x = 1",
    },
    { cell_type: "raw", id: "c", metadata: {}, source: [] },
  ],
  metadata: { odd: { scale: "ONE", big: "BIG" } },
  nbformat: 4,
  nbformat_minor: 5,
};

const respelt = (json) => json.replace('"ONE"', "1.0").replace('"BIG"', "12345678901234567890");
const spellings = {
  Jupyter: (value) => `${respelt(JSON.stringify(value, null, 1))}\n`,
  "two spaces and CRLF": (value) => respelt(JSON.stringify(value, null, 2)).replaceAll("\n", "\r\n"),
  "tabs and a byte-order mark": (value) => `\uFEFF${respelt(JSON.stringify(value, null, "\t"))}`,
  "one line": (value) => respelt(JSON.stringify(value)),
  "ASCII escapes": (value) => respelt(JSON.stringify(value, null, 1)).replaceAll("é", "\\u00e9"),
};

const sorted = (object) => Object.fromEntries(Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1)));

/** What an edited cell should be, worked out on parsed JSON. */
function expected({ id, type, source, stored }) {
  const { attachments, outputs = [], execution_count = null, ...rest } = stored.json;
  const lines = typeof rest.source === "string" ? source : source.split(/(?<=\n)/).filter(Boolean);
  return sorted({
    ...rest,
    id,
    cell_type: type,
    source: lines,
    ...(type === "code" ? { outputs, execution_count } : { attachments }),
  });
}

test.each(Object.entries(spellings))("any edits to a file with %s are saved in its own spelling", (_, spell) => {
  const { below, pick } = seeded(7);
  for (let round = 0; round < 100; round++) {
    const file = new NotebookFile(spell(content));
    let cells = [...file.cells];
    for (let step = below(6); step > 0; step--) {
      const index = below(cells.length);
      const source = pick(["", "é", 'print("\\n")\n', "a\n\nb", "# Café\nnew"]);
      const edits = [
        () => cells.toSpliced(index, 0, file.newCell(pick(cellTypes), source)),
        () => cells.toSpliced(index, 1),
        () => cells.toReversed(),
        () => cells.map((cell, at) => (at === index ? { ...cell, source } : cell)),
        () => cells.map((cell, at) => (at === index ? { ...cell, type: pick(cellTypes) } : cell)),
      ];
      cells = pick(edits)();
    }
    expect(file.serialize(cells)).toBe(spell({ ...content, cells: cells.map(expected) }));
  }
});

test("the lines of a source that stay keep their escapes", () => {
  const text = spellings.Jupyter(content).replace("a/b", "a\\/b");
  const file = new NotebookFile(text);
  const cells = file.cells.with(0, { ...file.cells[0], source: "# Tea\na/b" });
  expect(file.serialize(cells)).toBe(text.replace("Café", "Tea"));
});

test("a cell that is added to an empty notebook before 4.5 gets no id", () => {
  const empty = { ...content, cells: [], nbformat_minor: 4 };
  const file = new NotebookFile(spellings.Jupyter(empty));
  const cells = [{ cell_type: "markdown", metadata: {}, source: ["hi"] }];
  expect(file.serialize([file.newCell("markdown", "hi")])).toBe(spellings.Jupyter({ ...empty, cells }));
});

test("of two cells with one id, the second goes by its number", () => {
  const file = new NotebookFile(JSON.stringify({ ...content, cells: [content.cells[0], content.cells[0]] }));
  expect(file.cells.map(({ id }) => id)).toEqual(["a", undefined]);
});

test.each([
  ['{"nbformat":3,"worksheets":[]}', "jupyter nbconvert --to notebook"],
  ['{"nbformat":5,"cells":[]}', "Only format 4"],
  ["<<<<<<< HEAD", "not valid JSON"],
  ["[]", "not a notebook"],
  ['{"nbformat":4,"cells":[{"cell_type":"code","source":7}]}', "Cell 1"],
  [`{"nbformat":4,"cells":[],"metadata":${"[".repeat(300)}${"]".repeat(300)}}`, "200 levels"],
])("a file that cannot be opened says why (%#)", (text, message) => {
  expect(() => new NotebookFile(text)).toThrow(message);
});

test("a cell of an unknown type keeps its bytes through other edits", () => {
  const future = '{ "cell_type":"sketch", "id":"b", "metadata":{}, "strokes":[1.0] }';
  const text = `{"cells":[{"cell_type":"markdown","metadata":{},"source":"old"},${future}],"nbformat":4,"nbformat_minor":99}`;
  const file = new NotebookFile(text);
  expect(file.serialize(file.cells.with(0, { ...file.cells[0], source: "new" }))).toBe(text.replace("old", "new"));
});

test("an empty file is a new notebook, and stays empty until it is edited", () => {
  const file = new NotebookFile("");
  expect(file.serialize(file.cells)).toBe("");
  const edited = JSON.parse(file.serialize([{ ...file.cells[0], source: "1" }]));
  expect(edited).toMatchObject({ nbformat: 4, cells: [{ cell_type: "code", source: ["1"] }] });
});
