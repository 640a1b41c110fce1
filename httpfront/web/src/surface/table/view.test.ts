import { beforeEach, describe, expect, test, vi } from "vitest";
import { seeded, testDocument, testStorage } from "../kit/testing";
import { span } from "./address";
import { EditableTable } from "./editable-table";
import { rowValues } from "./sheet";
import { addUp } from "./totals";
import { tableView } from "./view";

const stock = "name,qty,sold\nnut,10,no\nbolt,2,no\nwasher,007,no\n";

function open(text = stock, seen = undefined) {
  const document = testDocument("/project/stock.csv", text, seen);
  const table = new EditableTable(document);
  let selection = null;
  const view = tableView(table, document, (next) => {
    selection = next;
  });
  return {
    table,
    view,
    selection: () => selection,
    reopen: () => open(view.serialize(), document.seen),
    send: () => view.prepare(selection).elements,
    read: (request = {}) => view.read({ offset: 0, limit: 100, picture: false, ...request }),
    apply: (...operations) => view.apply(operations.map(([op, payload]) => ({ op, payload }))),
    type(id, value) {
      view.focus([id]);
      table.fill(value);
    },
    insertAt(id, axis) {
      view.focus([id]);
      table.insert(axis);
    },
    sortBy: (column) => table.arrange({ filter: "", sort: { column, descending: false } }),
    drag: (x, y, width, height) =>
      table.select({
        ...table.get().selection,
        current: { cell: [x, y], range: { x, y, width, height }, rangeStack: [] },
      }),
  };
}

beforeEach(() => vi.stubGlobal("localStorage", testStorage()));

const set = (id, value) => ["update", { id, fields: { value } }];
const refusal = (fields) => expect.objectContaining({ ...fields, message: expect.stringContaining(fields.message) });

describe("a selection", () => {
  test("is a range with its headers and values", () => {
    const { drag, send } = open();
    drag(0, 2, 2, 2);
    expect(send()).toEqual([
      {
        id: "A3:B4",
        type: "range",
        headers: ["name", "qty"],
        values: [
          ["bolt", "2"],
          ["washer", "007"],
        ],
      },
    ]);
  });

  test("has the file's addresses in a sorted view, which leaves the file alone", () => {
    const { view, sortBy, drag, send } = open();
    sortBy(1);
    drag(1, 1, 1, 1);
    expect(send()).toEqual([{ id: "B3", type: "cell", header: "qty", value: "2" }]);
    expect(view.serialize()).toBe(stock);
  });

  test("leaves out the rows that a filter hides", () => {
    const { table, drag, send } = open("n,k\na,x\nb,y\nc,x\n");
    table.arrange({ filter: "X" });
    drag(0, 1, 1, 2);
    expect(send().map(({ id }) => id)).toEqual(["A2", "A4"]);
  });

  const long = `n,parity\n${span(0, 5000)
    .map((n) => `${n},${n % 2 ? "odd" : "even"}\n`)
    .join("")}`;

  test("that is large is its shape and a sample", () => {
    const { drag, send, read } = open(long);
    drag(0, 1, 2, 5000);
    const [range] = send();
    expect(range).toMatchObject({
      id: "A2:B5001",
      rows: 5000,
      columns: 2,
      note: expect.stringContaining("surface_read"),
    });
    expect(range.sample).toHaveLength(5);
    expect(read({ ids: [range.id], offset: 4999 })).toMatchObject({
      total: 5000,
      elements: [{ id: "A5001:B5001", values: ["4999", "odd"] }],
    });
  });

  test("that is a long column has a profile", () => {
    vi.spyOn(performance, "now").mockReturnValue(0);
    const { drag, send } = open(`Stock\n\n${long.replace("\n7,", "\nn/a,").replace("\n9,", "\n,")}`);
    drag(0, 0, 2, 5003);
    expect(send()[0].profile).toEqual([
      {
        column: "A",
        header: "n",
        type: "number",
        blanks: 1,
        distinct: 4999,
        min: "0",
        max: "4999",
        misfits: 1,
        firstMisfits: { A11: "n/a" },
      },
      {
        column: "B",
        header: "parity",
        type: "text",
        blanks: 0,
        distinct: 2,
        common: [
          ["even", 2500],
          ["odd", 2500],
        ],
      },
    ]);
  });

  test("is added up by each column's own decimal mark, without the header", () => {
    const { table, drag } = open("name;a;b\nnut;1.000,5;1.5\nbolt;2;\n");
    drag(0, 0, 3, 3);
    const adding = addUp(table.get().sheet, [...table.ranges, ...table.ranges]);
    let step = adding.next();
    while (!step.done) step = adding.next();
    expect(step.value).toEqual({ count: 5, numbers: 3, sum: 1004 });
  });

  test("that is scattered can be read back exactly", () => {
    const { table, drag, send, read } = open(long);
    table.arrange({ filter: "odd" });
    drag(0, 1, 1, 2500);
    const [{ id, cells }] = send();
    expect(cells).toBe(2500);
    drag(1, 1, 1, 100);
    send();
    expect(read({ ids: [id], limit: 2 })).toMatchObject({
      total: 2500,
      elements: [{ id: "A3" }, { id: "A5" }],
    });
  });

  test("that is scattered keeps its id in another page, and on its rows when others go", () => {
    const first = open(long);
    first.table.arrange({ filter: "odd" });
    first.drag(1, 1, 1, 94);
    const [sent, anchor] = [first.view.prepare(first.selection()), first.view.anchor(first.selection())];
    const [{ id }] = sent.elements;
    const second = first.reopen();
    expect(second.view.focus([id])).toEqual([id]);
    second.apply(["delete", { id: "2" }]);
    expect(second.reopen().view.relocate(sent, anchor).elements).toMatchObject([{ id }]);

    const third = second.reopen();
    third.apply(set(id, "picked"));
    const picked = span(0, 5000).filter((row) => rowValues(third.table.get().sheet, row)[1] === "picked");
    expect(picked).toEqual(span(0, 94).map((at) => 2 * at + 1));
    expect(third.reopen().read({ ids: [id] }).total).toBe(94);
  });

  test("that is scattered is refused once one of its rows has gone", () => {
    const { table, drag, send, apply, reopen } = open(long);
    table.arrange({ filter: "odd" });
    drag(1, 1, 1, 94);
    const [{ id }] = send();
    apply(["delete", { id: "3" }]);
    expect(() => reopen().apply(set(id, "picked"))).toThrow("have changed or gone");
  });

  test("that was sent is found by its row after its value has changed, and not in the row that took its place", () => {
    const { view, selection, apply, reopen } = open();
    const sent = ["B2", "B4"].map((id) => view.focus([id]) && [selection(), view.anchor(selection())]);
    apply(set("B4", "8"), ["delete", { id: "2" }]);
    expect(sent.map((mention) => view.findEdited(...mention))).toEqual([[], ["B3"]]);
    expect(sent.map((mention) => reopen().view.findEdited(...mention))).toEqual([[], ["B3"]]);
  });

  test("stays on its cells when the agent inserts above it", () => {
    const { drag, send, apply } = open();
    drag(0, 2, 1, 1);
    apply(["add", { rows: 2, before: 2 }], ["add", { columns: 1, before: "A" }]);
    expect(send()).toMatchObject([{ id: "B5", value: "bolt" }]);
  });
});

test.each([
  ["decimal points", ["10", "-2.5", "", "1,000.5", "x", "9"], ["-2.5", "9", "10", "1,000.5", "x", ""]],
  ["decimal commas", ["1.000,5", "2,75", "10", "2,8"], ["2,75", "2,8", "10", "1.000,5"]],
  ["one stray comma", ["10", "1,2", "2.25", "3", "1.5"], ["1.5", "2.25", "3", "10", "1,2"]],
  ["units and signs", ["3,50 €", "(2,00 €)", "1 200,00 €", "−5 €"], ["−5 €", "(2,00 €)", "3,50 €", "1 200,00 €"]],
  ["the day first", ["02.01.2026", "01.03.2025", "01.02.2026"], ["01.03.2025", "02.01.2026", "01.02.2026"]],
  ["the day first and slashes", ["01/03/26", "13/01/26", "02/02/26"], ["13/01/26", "02/02/26", "01/03/26"]],
  [
    "the month first",
    ["1/3/2026 1:00 PM", "12/31/2025", "1/3/2026 9:00 AM"],
    ["12/31/2025", "1/3/2026 9:00 AM", "1/3/2026 1:00 PM"],
  ],
  [
    "named months",
    ["3 Mar 2026", "2026-02-01", "April 1, 2026", "05-JAN-26"],
    ["05-JAN-26", "2026-02-01", "3 Mar 2026", "April 1, 2026"],
  ],
])("sorting follows a column with %s", (_, values, expected) => {
  const { table, sortBy } = open(`k;v\n${values.map((value) => `a;${value}\n`).join("")}`);
  sortBy(1);
  expect(values.map((_, y) => rowValues(table.get().sheet, table.get().order[y + 1])[1])).toEqual(expected);
});

test("a sort says when it had to guess the order of day and month", () => {
  const { table, sortBy } = open("due\n01/02/2026\n02/01/2026\n");
  sortBy(0);
  expect(table.get().problem).toContain("can be read in two ways");
});

test("many rows cost little more than their text, and say where the next page starts", () => {
  const text = `day,city,amount\n${span(0, 999)
    .map((n) => `2026-01-01,"Ulm, ${n}",${n}.50\n`)
    .join("")}`;
  const { read, type, apply } = open(text);
  const { elements, total, next } = read({ offset: 1, limit: 998 });
  expect([elements[0].id, total, next]).toEqual(["A2:C999", 1000, 999]);
  expect(elements[0].csv.split("\n")[1]).toBe('3|2026-01-01,"Ulm, 1",1.50');
  expect(JSON.stringify(elements).length / text.length).toBeLessThan(1.25);
  type("C3", "mine");
  expect(() => apply(set("C3", "x"))).toThrow('C3 is now "mine"');
});

test("a header that the agent sets holds through a rewrite and a reopening, and can be taken back", () => {
  const { view, apply, read, reopen } = open("a,b\nc,d\ne,f\n");
  const { undo, notes } = apply(["header", { row: 2 }]);
  expect([notes, view.serialize()]).toEqual([['header in row 2: A="c" B="d"'], "a,b\nc,d\ne,f\n"]);
  undo();
  expect(read().notes[1]).toContain("row 1");
  apply(["header", { row: 2 }]);
  view.reload("new,top\na,b\nc,d\ne,f\n");
  for (const each of [read, reopen().read]) expect(each().notes[1]).toBe('header in row 3: A="c" B="d"');
  apply(["header", { row: 0 }]);
  expect(reopen().read().notes[1]).toBe("no header");
});

test("pasting into a sorted view writes the rows that it shows", () => {
  const { table, view, sortBy, drag } = open();
  sortBy(1);
  drag(2, 1, 1, 1);
  table.paste([["first"], ["second"]]);
  expect(view.serialize()).toBe("name,qty,sold\nnut,10,no\nbolt,2,first\nwasher,007,second\n");
});

describe("a call", () => {
  test("runs its operations in order, as one undo step", () => {
    const { table, view, apply } = open();
    const applied = apply(
      ["update", { id: "B2:C2", fields: { values: [["1,50", "=SUM(A1)"]] } }],
      ["add", { rows: [["pin", "1", "yes"]], before: 2 }],
      ["delete", { id: "4:5" }],
      ["add", { columns: [["id", "01", "02"]], before: "A" }],
    );
    expect(view.serialize()).toBe('id,name,qty,sold\n01,pin,1,yes\n02,nut,"1,50",=SUM(A1)\n');
    expect(applied).toMatchObject({ created: ["2:2", "A:A"], changed: ["B2:C2", "4:5"] });
    table.step("undo");
    expect(view.serialize()).toBe(stock);
  });

  test.each([
    [set("2B", "x"), "not an address"],
    [set("A1", null), "must be a string"],
    [set("A1:XFD1048576", "x"), "at most"],
    [["update", { id: "A1", fields: { text: "x" } }], 'no field "text"'],
    [["update", { id: "A1:B2", fields: { values: [["x"]] } }], "not A1:B2"],
    [["add", { rows: 1, before: "C" }], "row number"],
    [["add", { rows: 1, before: 9 }], "outside the table"],
    [["delete", { id: "4:9" }], "outside the table"],
  ])("with the invalid operation %j changes nothing", (operation, message) => {
    const { view, apply } = open();
    expect(() => apply(set("A2", "x"), operation)).toThrow(refusal({ index: 1, message }));
    expect(view.serialize()).toBe(stock);
  });

  test("fills an empty file", () => {
    const { view, apply } = open("");
    apply([
      "add",
      {
        rows: [
          ["a", "b"],
          ["1", "2"],
        ],
      },
    ]);
    expect(view.serialize()).toBe("a,b\n1,2\n");
  });

  test("can be taken back without the user's later edit, and never conflicts with the agent's own calls", () => {
    const { below, pick } = seeded(5);
    for (const _ of span(0, 200)) {
      const { table, view, apply, read, type } = open();
      read();
      const undos = span(0, 3).map(() => {
        const [row, column] = [
          2 + below(table.get().sheet.rows.length - 1),
          pick(["B", "C"].slice(0, table.get().sheet.columns.length - 1)),
        ];
        const choices = [["add", { rows: [["p", "q"]], before: row }]];
        if (column)
          choices.push(
            set(`${column}${row}`, `v${below(9)}`),
            ["add", { columns: [["h"]], before: column }],
            ["delete", { id: column }],
          );
        if (table.get().sheet.rows.length > 2) choices.push(["delete", { id: row }]);
        return apply(pick(choices)).undo;
      });
      type("A1", "mine");
      for (const undo of undos.reverse()) undo();
      expect(view.serialize()).toBe(stock.replace("name", "mine"));
    }
  });
});

test("the agent hears when its own deletion has moved the next address", () => {
  const remove = (...ids) => open("h\n2\n3\n4\n").apply(...ids.map((id) => ["delete", { id }])).notes;
  expect(remove("2", "3")).toEqual([expect.stringContaining("row 3 meant what was row 4")]);
  expect(remove("3", "2")).toEqual([]);
});

test("taking a call back keeps a new row or column that the user has typed in, and drops the others", () => {
  const { view, apply, type } = open("a,b\n1,2\n");
  const { undo } = apply(
    [
      "add",
      {
        rows: [
          ["3", "4"],
          ["5", "6"],
        ],
      },
    ],
    ["add", { columns: [["c"], ["d"]] }],
  );
  type("B4", "mine");
  type("D2", "too");
  undo();
  expect(view.serialize()).toMatch(/^a,b,d\n1,2,too\n5,mine,?\n$/);
});

describe("the agent's update", () => {
  test("to a cell that the user has edited is refused once, with its value", () => {
    const { view, read, type, apply } = open();
    read();
    type("B2", "11");
    apply(set("C2", "yes"));
    expect(() => apply(set("B2", "12"))).toThrow(refusal({ code: "conflict", message: 'B2 is now "11"' }));
    apply(set("B2", "12"));
    expect(view.serialize()).toContain("nut,12,yes");
  });

  test.each([
    ["rows", "A2", "row 3"],
    ["columns", "A2", "column C"],
  ])("is refused when %s have shifted, even onto an equal value", (axis, at, message) => {
    const { read, insertAt, apply } = open("a,b,c\n1,no,no\n2,no,no\n");
    read();
    insertAt(at, axis);
    expect(() => apply(set("C3", "yes"))).toThrow(refusal({ code: "conflict", message }));
    read();
    expect(apply(set("C3", "yes")).changed).toEqual(["C3"]);
  });

  test("is refused when the shift came from disk, or before the file was reopened", () => {
    const first = open();
    first.read();
    first.view.reload(stock.replace("nut", "pin,1,no\nnut"));
    expect(() => first.apply(set("C3", "yes"))).toThrow("row 3 is not");
    expect(() => first.reopen().apply(set("C4", "yes"))).toThrow("row 4 is not");
  });

  test("still finds the user's edit after the agent has moved it, and nothing else", () => {
    const first = open();
    first.read();
    first.type("B2", "11");
    first.apply(["add", { rows: 1, before: 2 }], ["add", { columns: 1, before: "A" }]);
    expect(() => first.apply(set("C3", "x"))).toThrow('C3 is now "11"');
    expect(first.reopen().apply(set("C4", "x")).changed).toEqual(["C4"]);
  });

  test("does not overwrite a row that the user has appended, or delete one that they have edited", () => {
    const { table, read, drag, type, apply } = open();
    read();
    drag(0, 4, 1, 1);
    table.fill("mine");
    type("B2", "11");
    expect(() => apply(set("A5", "x"))).toThrow('A5 is now "mine"');
    expect(() => apply(["delete", { id: "2" }])).toThrow('B2 is now "11"');
  });
});

describe("after a rewrite on disk", () => {
  test.each([
    ["a name", "name,qty\nnut,10\nbolt,2\n", "name,qty\npin,2\nnut,11\nbolt,3\n", "A4"],
    ["a name beside row numbers", "n,name\n1,nut\n2,bolt\n", "n,name\n1,pin\n2,nut\n3,bolt\n", "A4"],
    ["several columns", "y,m,n\n7,1,50\n7,3,60\n9,1,70\n", "y,m,n\n5,3,1\n7,1,51\n7,3,61\n9,1,71\n", "A4"],
    ["its cells, beside a new column", "name,qty\nnut,10\nbolt,2\n", "k,name,qty\nx,bolt,2\nx,nut,10\n", "B2"],
    ["nothing", "name,qty\nnut,10\nbolt,2\n", "name,qty\npin,1\nnut,11\ncog,3\n", undefined],
  ])("a row is recognised by %s", (_, before, after, id) => {
    const { view, selection } = open(before);
    view.focus(["A3"]);
    view.reload(after);
    expect(selection()?.elements[0].id).toBe(id);
  });

  test("a selection and a note hold exactly the rows that they held, whatever else has changed", () => {
    const { below } = seeded(12);
    const file = (names, round) => `name,qty,sold\n${names.map((name) => `${name},${below(5) + round},no\n`).join("")}`;
    for (const round of span(0, 200)) {
      const names = span(0, 3 + below(8)).map((n) => `part${n}`);
      const { view, drag, selection } = open(file(names, 0));
      const top = below(names.length - 1);
      const picked = names.slice(top, top + 2);
      drag(2, top + 1, 1, 1);
      const [note, anchor] = [selection(), JSON.parse(JSON.stringify(view.anchor(selection())))];
      drag(0, top + 1, 1, 2);
      names.splice(below(names.length), 0, ...names.splice(below(names.length), 1));
      names.splice(below(names.length), 0, "new");
      if (round % 2) names.splice(below(names.length), 1);
      const text = file(names, 5);
      view.reload(text);
      const rows = selection() ? view.prepare(selection()).elements : [];
      const held = rows.flatMap(({ value, values }) => value ?? values.flat());
      expect(held.sort()).toEqual(picked.filter((name) => names.includes(name)).sort());
      const id = names.includes(picked[0]) ? `C${names.indexOf(picked[0]) + 2}` : undefined;
      for (const later of [view, open(text).view]) expect(later.relocate(note, anchor)?.elements[0].id).toBe(id);
    }
  });

  test.each([
    [2, "name,qty\npin,1\nnut,11\nbolt,mine\n"],
    [3, "name,qty\npin,1\nnut,11\nbolt,3\n,mine\n"],
  ])("a half-typed value in row %i goes to its own row", (y, expected) => {
    const { table, view, drag } = open("name,qty\nnut,10\nbolt,2\n");
    drag(1, y, 1, 1);
    table.startTyping(false);
    table.type("mine");
    view.reload("name,qty\npin,1\nnut,11\nbolt,3\n");
    expect(view.isEditing()).toBe(true);
    view.commitEdit();
    expect([view.isEditing(), view.serialize()]).toEqual([false, expected]);
  });

  test("a half-typed value whose row is gone is shown, and written nowhere", () => {
    const { table, view, drag } = open();
    drag(1, 2, 1, 1);
    table.startTyping(false);
    table.type("mine");
    view.reload("name,qty,sold\nnut,10,no\n");
    view.commitEdit();
    expect(table.get().problem).toContain("You had typed: mine");
    expect(view.serialize()).not.toContain("mine");
  });
});

test("sorting and filtering keep the selection, and the model is told of them", () => {
  const { table, view, sortBy, selection, send } = open();
  view.focus(["B3"]);
  sortBy(1);
  expect(table.active).toEqual({ x: 1, y: 1 });
  expect(selection().facts).toEqual([expect.stringContaining('sorted by column B ("qty"), ascending')]);
  table.arrange({ filter: "nut" });
  expect(send()).toMatchObject([{ id: "B3", value: "2" }]);
  expect(selection().facts).toEqual([expect.stringContaining("2 of 4 rows"), expect.stringContaining("hides")]);
  table.fill("unseen");
  expect(view.serialize()).toBe(stock);
  table.arrange({ filter: "" });
  expect([table.active, selection().facts]).toEqual([{ x: 1, y: 2 }, undefined]);
});

test.each([
  ["B3", "stock.csv B3", "B3"],
  ["A2:B3", "stock.csv A2:B3", "A2:B3, 4 cells"],
  ["B", "stock.csv qty", "qty, 4 cells"],
])("the selection %s is named %s", (id, display, summary) => {
  const { view, selection } = open();
  view.focus([id]);
  expect(selection()).toMatchObject({ resource: { display }, summary });
});

test("an urgent anchor in a large table finds a few rows anywhere, and many only where that is certain", () => {
  const rows = span(0, 13_000).map((row) => `item ${row}${",x".repeat(19)}\n`);
  const text = `name${",field".repeat(19)}\n${rows.join("")}`;
  const { view, selection, reopen, apply } = open(text);
  const mention = (id) => {
    view.focus([id]);
    return [selection(), view.anchor(selection(), true)];
  };
  const [few, many] = [mention("A3:B4"), mention("A3:B1000")];
  expect([few[1].ranges, many[1].ranges, many[1].values]).toEqual([[], [], undefined]);
  expect(reopen().view.relocate(...many).elements).toMatchObject([{ id: "A3:B1000" }]);

  apply(["delete", { id: "2" }]);
  const later = reopen().view;
  expect(later.relocate(...few).elements).toMatchObject([{ id: "A2:B3" }]);
  expect([view.relocate(...many), view.findEdited(...many)]).toEqual([null, ["A2:B999"]]);
  expect([later.relocate(...many), later.findEdited(...many)]).toEqual([null, []]);
});

test("a note follows its cell when the row is renamed, and ends when the cell changes", () => {
  const { view, selection, type } = open();
  view.focus(["C3"]);
  const [note, anchor] = [selection(), view.anchor(selection())];
  type("A3", "screw");
  expect(view.prepare(view.relocate(note, anchor)).elements).toMatchObject([{ id: "C3", value: "no" }]);
  type("C3", "yes");
  expect(view.relocate(note, anchor)).toBeNull();
});

test.each([
  ["a,b\n1,2\n3,4\n", "a,b,\n1,2,x\n3,4,\n"],
  ["a,b\n1,2\n\n3,4", "a,b,\n1,2,x\n\n3,4,"],
  ["a,b\n1,2\n3\n", "a,b\n1,2,x\n3\n"],
])("writing beyond the last column of %j keeps its shape", (before, after) => {
  const { view, apply } = open(before);
  const { undo } = apply(set("C2", "x"));
  expect(view.serialize()).toBe(after);
  undo();
  expect(view.serialize()).toBe(before);
});
