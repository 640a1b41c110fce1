import { describe, expect, test } from "vitest";
import { seeded, testDocument } from "../../editing/testing";
import { span } from "./address";
import { Table } from "./table";
import { tableView } from "./view";

const stock = "name,qty,sold\nnut,10,no\nbolt,2,no\nwasher,007,no\n";

function open(text = stock, seen = undefined) {
  const document = testDocument("/project/stock.csv", text, seen);
  const table = new Table(document);
  let selection = null;
  const view = tableView(table, document, (next) => {
    selection = next;
  });
  return {
    table,
    view,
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
])("sorting orders numbers with %s by size", (_, values, expected) => {
  const { table, sortBy } = open(`k;v\n${values.map((value) => `a;${value}\n`).join("")}`);
  sortBy(1);
  expect(values.map((_, y) => table.valueAt(1, y + 1))).toEqual(expected);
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
