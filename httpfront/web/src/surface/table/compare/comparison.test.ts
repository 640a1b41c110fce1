import { expect, test } from "vitest";
import { seeded } from "../../kit/testing";
import { compareTables } from "./comparison";

const csv = (...rows) => rows.map((row) => `${row}\n`).join("");
const compare = (before, after) => compareTables({ path: "t.csv", before, after });
const stock = csv("name,qty,city", "nut,10,Ulm", "bolt,2,Bonn", "washer,7,Kiel");

test.each([
  ["a cell", csv("name,qty,city", "nut,11,Ulm", "bolt,2,Bonn", "washer,7,Kiel"), ["B2"]],
  ["rows", csv("name,qty,city", "pin,1,Hof", "nut,10,Ulm", "washer,7,Kiel"), ["+2", "-3"]],
  ["a new column", csv("name,id,qty,city", "nut,a,10,Ulm", "bolt,b,2,Bonn", "washer,c,7,Kiel"), ["+B"]],
  ["a removed column", csv("name,city", "nut,Ulm", "bolt,Bonn", "washer,Kiel"), ["-B"]],
  ["a sort", csv("name,qty,city", "bolt,2,Bonn", "nut,10,Ulm", "washer,7,Kiel"), ["order"]],
  ["a sort and a cell", csv("name,qty,city", "bolt,3,Bonn", "nut,10,Ulm", "washer,7,Kiel"), ["order", "B2"]],
  ["moved columns", csv("qty,name,city", "10,nut,Ulm", "2,bolt,Bonn", "7,washer,Kiel"), ["order"]],
])("%s can be undone and made again", (_, after, differences) => {
  const comparison = compare(stock, after);
  expect(comparison.differences).toEqual(differences);
  expect(comparison.restore(differences, "before", after)).toBe(stock);
  expect(comparison.restore(differences, "after", stock)).toBe(after);
});

test.each([
  ["semicolons", (text) => text.replaceAll(",", ";")],
  ["tabs", (text) => text.replaceAll(",", "\t")],
  ["CRLF and a byte-order mark", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["quotes", (text) => text.replace(/\w+/g, '"$&"')],
  ["no last line end", (text) => text.trimEnd()],
])("a table with %s keeps them, and they are no difference", (_, saved) => {
  const after = csv("name,qty,city", "nut,11,Ulm", "bolt,2,Bonn");
  const comparison = compare(saved(stock), saved(after));
  expect(comparison.differences).toEqual(["B2", "-4"]);
  expect(comparison.describe("B2")).toMatchObject({ header: "qty", before: "10", after: "11" });
  expect(comparison.restore(["B2", "-4"], "before", saved(after))).toBe(saved(stock));
  expect(compare(stock, saved(stock)).differences).toEqual([]);
});

test("an undo keeps later edits, and refuses to lose one", () => {
  const after = `${stock.replace("10", "11")}pin,1,Hof\n`;
  const { restore } = compare(stock, after);
  expect(restore(["B2"], "before", after.replace("nut,11,Ulm", "cap,5,Jena\nnut,11,Trier"))).toBe(
    after.replace("nut,11,Ulm", "cap,5,Jena\nnut,10,Trier"),
  );
  expect(() => restore(["B2"], "before", after.replace("11", "12"))).toThrow();
  expect(() => restore(["+5"], "before", after.replace("Hof", "Halle"))).toThrow();
});

test("a note follows its cell through a sort, and has only that cell's difference", () => {
  const { follow } = compare(stock, csv("name,qty,city", "bolt,3,Bonn", "nut,11,Ulm"));
  expect(follow(["B2"])).toEqual({ elementIds: ["B3"], differences: ["B3"] });
  expect(follow(["C2"])).toEqual({ elementIds: ["C3"], differences: [] });
  expect(follow(["B4"])).toEqual({ elementIds: [], differences: ["-4"] });
});

test.each([
  [12, 80],
  [2500, 4],
])("edits to %i rows are undone one at a time in any order", (length, seeds) => {
  for (let seed = 1; seed <= seeds; seed++) {
    const { below } = seeded(seed);
    const rows = Array.from({ length }, (_, at) => [`item ${at}`, `${at * 7}`, `city ${at}`, `${at % 3}`]);
    const text = () => csv("name,code,city,grade", ...rows);
    const before = text();
    for (let edit = 0; edit < 5; edit++) {
      const [kind, at] = [below(3), below(rows.length)];
      if (kind === 0) rows.splice(at, 1);
      else if (kind === 1) rows.splice(at, 0, [`new ${edit}`, `${-edit - 1}`, `town ${edit}`, "9"]);
      else rows[at][1 + below(3)] = `${9e6 + edit}`;
    }
    let current = text();
    const { differences, restore } = compare(before, current);
    expect(differences.length, `seed ${seed}`).toBeLessThanOrEqual(length > 100 ? 5 : 12);
    for (const left = [...differences]; left.length > 0; )
      current = restore(left.splice(below(left.length), 1), "before", current);
    expect(current, `seed ${seed}`).toBe(before);
  }
});
