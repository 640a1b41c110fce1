import { beforeEach, describe, expect, test, vi } from "vitest";
import { xlsx } from "../../../../../../scripts/lib/xlsx.mjs";
import { testDocument, testStorage } from "../../kit/testing";
import { compareWorkbooks } from "./comparison";
import { readWorkbook } from "./reader/read";
import { sheetOf } from "./sheets";
import { workbookView } from "./view";
import { Workbook } from "./workbook";

const money = (value) => ({ value, format: '"$"#,##0' });
const line = (row, name, count, price) => [
  name,
  count,
  money(price),
  { formula: `B${row}*C${row}`, ...money(count * price) },
];
const stockOf = (...items) => [["item", "count", "price", "total"], ...items.map((item, at) => line(at + 2, ...item))];
const [nut, bolt, washer] = [
  ["nut", 10, 1200],
  ["bolt", 2, 95],
  ["washer", 7, 3],
];
const costs = {
  rows: [["Costs in 2026"], ["kind", "sum"], ["rent", 5], ["old", 1], ["tax", 2]],
  merges: ["A1:B1"],
  hiddenRows: [4],
};
const book = { Stock: stockOf(nut, bolt, washer), "Q1 costs": costs };

const parse = async (sheets) => (await readWorkbook(new Blob([xlsx(sheets)]))).map(sheetOf);

async function open(sheets = book) {
  const workbook = new Workbook("/project/book.xlsx");
  workbook.load(await parse(sheets));
  let selection = null;
  const view = workbookView(workbook, testDocument("/project/book.xlsx", ""), (next) => {
    selection = next;
  });
  return {
    workbook,
    view,
    shown: () => workbook.get().shown,
    selection: () => selection,
    send: () => view.prepare(selection).elements,
    read: (request = {}) => view.read({ offset: 0, limit: 100, picture: false, ...request }),
    rewrite: async (next) => workbook.load(await parse(next)),
  };
}

beforeEach(() => vi.stubGlobal("localStorage", testStorage()));

describe("the model", () => {
  test("gets the shown value and the formula", async () => {
    const { view, send } = await open();
    view.focus(["D2"]);
    expect(send()).toEqual([{ id: "D2", type: "cell", header: "total", value: "$12,000", formula: "=B2*C2" }]);
    view.focus(["C3:D3"]);
    expect(send()).toMatchObject([{ id: "C3:D3", values: [["$95", "$190"]], formulas: { D3: "=B3*C3" } }]);
  });

  test("is told of merged cells and hidden rows, on a sheet that its id names", async () => {
    const { view, send, selection } = await open();
    view.focus(["Q1 costs!A1:B5"]);
    expect(selection().resource.display).toContain("Q1 costs!");
    expect(send()).toMatchObject([{ id: "Q1 costs!A1:B5", merged: { "A1:B1": "Costs in 2026" }, hiddenRows: [4] }]);
  });

  test.each(["Q1 costs!B3", "'Q1 costs'!B3", "q1 COSTS!$b$3"])("may write an id as %s", async (id) => {
    expect((await open()).read({ ids: [id] }).elements).toEqual([{ id: "Q1 costs!B3", type: "row", values: ["5"] }]);
  });

  test("learns the sheets from a read, and from an id that names none", async () => {
    const { read } = await open();
    expect(read()).toMatchObject({ total: 4, next: 4 });
    expect(read().notes.at(-1)).toContain('"Stock" (4 by 4), "Q1 costs" (5 by 2)');
    expect(() => read({ ids: ["Costs!A1"] })).toThrow(/"Costs!A1" names no sheet; the sheets are "Stock"/);
  });

  test("pages through several sheets as one list", async () => {
    const { read } = await open({ ...book, Tax: [["rate"], [0.2]] });
    const ids = ["A3:A4", "Q1 costs!A1:A2", "Tax"];
    const pages = [0, 3].map((offset) => read({ ids, offset, limit: 3 }));
    expect(pages.map(({ elements }) => elements.map(({ id }) => id))).toEqual([
      ["A3", "A4", "Q1 costs!A1"],
      ["Q1 costs!A2", "Tax!A1", "Tax!A2"],
    ]);
    expect(pages).toMatchObject([
      { total: 6, next: 3 },
      { total: 6, next: 6 },
    ]);
  });
});

describe("the view", () => {
  test("sorts by what a cell stores, and leaves hidden rows out until one is asked for", async () => {
    const dated = [45322, 45000, 45400].map((value) => [{ value, format: "mmm d" }]);
    const { shown, view } = await open({ Days: [["day"], ...dated], Costs: costs });
    shown().arrange({ filter: "", sort: { column: 0, descending: false } });
    expect(shown().get().order).toEqual([0, 2, 1, 3]);
    view.focus(["Costs!A3"]);
    expect(shown().get().order).toEqual([0, 1, 2, 4]);
    view.focus(["Costs!A4"]);
    expect(shown().get().order).toEqual([0, 1, 2, 3, 4]);
  });

  test("publishes the selection of the sheet on screen only", async () => {
    const { view, workbook, selection } = await open();
    view.focus(["A2"]);
    workbook.show(workbook.get().tables[1]);
    expect(selection()).toBeNull();
    workbook.show(workbook.get().tables[0]);
    expect(selection().elements[0].id).toBe("A2");
  });

  test("keeps the selection on its cells when a script moves rows and sheets", async () => {
    const { view, rewrite, send } = await open();
    view.focus(["A4"]);
    await rewrite({ "Q1 costs": costs, Stock: stockOf(bolt, washer) });
    expect(send()).toMatchObject([{ id: "Stock!A3", value: "washer" }]);
  });

  test("finds a note in another page, and says that it is gone with its row or its sheet", async () => {
    const { view, selection } = await open();
    view.focus(["A4:B4"]);
    const [noted, anchor] = [selection(), JSON.parse(JSON.stringify(view.anchor(selection())))];
    const found = async (sheets) => (await open(sheets)).view.relocate(noted, anchor)?.elements[0].id;
    expect(await found({ New: [["a"]], Stock: stockOf(bolt, washer) })).toBe("Stock!A3:B3");
    expect(await found({ Stock: stockOf(nut, bolt, ["pin", 7, 3]) })).toBeUndefined();
    expect(await found({ Other: book.Stock })).toBeUndefined();
  });
});

describe("a comparison", () => {
  const compare = async (before, after) => compareWorkbooks(before ? await parse(before) : [], await parse(after));
  const described = (comparison) => comparison.differences.map((id) => comparison.describe(id));

  test("names each changed cell with its sheet", async () => {
    const rows = costs.rows.with(2, ["rent", 6]);
    expect(described(await compare(book, { ...book, "Q1 costs": { ...costs, rows } }))).toEqual([
      { text: "Q1 costs: B3: changed", elementIds: ["Q1 costs!B3"], header: "sum", before: "5", after: "6" },
    ]);
  });

  test("sees a formula or a digit that the shown value hides", async () => {
    const Stock = book.Stock.with(2, ["bolt", 2, money(95.2), { formula: "C3+C3", ...money(190) }]);
    expect(described(await compare(book, { ...book, Stock }))).toMatchObject([
      { before: "$95 (95)", after: "$95 (95.2)" },
      { before: "$190 (=B3*C3)", after: "$190 (=C3+C3)" },
    ]);
  });

  test("does not count formulas that moved with their rows, or results that a script left out", async () => {
    const shorter = await compare(book, { ...book, Stock: stockOf(bolt, washer) });
    expect(shorter).toMatchObject({ differences: ["0!-2"], summary: "Stock: 1 row removed" });
    expect(shorter.follow(["A4"])).toEqual({ elementIds: ["A3"], differences: [] });
    const Stock = book.Stock.map((cells) => cells.map((cell) => (cell.formula ? { formula: cell.formula } : cell)));
    expect(await compare(book, { ...book, Stock })).toMatchObject({
      differences: [],
      summary: "No cell has another value or formula.",
    });
  });

  test("tells of sheets that came, went or were renamed", async () => {
    const comparison = await compare({ ...book, Old: [["x"]] }, { Stock: book.Stock, Costs: costs, New: [["y"]] });
    expect(comparison.summary).toBe("Sheet Q1 costs: renamed to Costs · Sheet New: added · Sheet Old: removed");
    expect(comparison.follow(["Q1 costs!B3"]).elementIds).toEqual(["Costs!B3"]);
    expect(comparison.sections().flatMap(({ differences }) => differences)).toEqual(comparison.differences);
    expect(comparison.sections(["2!+1"]).map(({ differences }) => differences)).toEqual([["2!+1"]]);
  });

  test("of a new file has only rows", async () => {
    expect((await compare(undefined, { S: [["a"], ["b"]] })).differences).toEqual(["0!+1", "0!+2"]);
  });
});
