import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { seeded } from "../kit/testing";
import { span } from "./address";
import { clipboardHtml, clipboardText, parseClipboard } from "./clipboard";
import { deleteColumns, insertColumns, insertRows, writeCells } from "./edits";
import { headerRow, headers, parseSheet, rowValues, serializeSheet } from "./sheet";

const pieces = ["", "a", "007", "1,50", "=SUM(A1)", '"', ";", "\t", "\n", "\r\n", " ", "é", "表", "😀"];
const valuesOf = (sheet) => sheet.rows.map((_, row) => rowValues(sheet, row));
const open = (text, path = "a.csv") => parseSheet(text, path);
const set = (sheet, row, left, value) => writeCells(sheet, [{ row, left, values: [value] }]);

/** A ragged file with mixed quoting and line ends, and the text of each of its fields. */
function randomFile({ below, pick }) {
  const separator = pick([",", ";", "\t"]);
  const value = () =>
    span(0, below(3))
      .map(() => pick(pieces))
      .join("");
  const field = (text) =>
    /["\r\n]/.test(text) || text.includes(separator) || below(4) === 0 ? `"${text.replaceAll('"', '""')}"` : text;
  const fields = span(0, 1 + below(6)).map(() => span(0, 1 + below(4)).map(() => field(value())));
  const ends = fields.map((line, row) =>
    row === fields.length - 1 && line.join() && below(2) ? "" : pick(["\n", "\r\n"]),
  );
  const bom = pick(["", "\uFEFF"]);
  const spell = (lines) => bom + lines.map((line, row) => line.join(separator) + ends[row]).join("");
  const oracle = (text) =>
    parse(text, {
      bom: true,
      delimiter: separator,
      record_delimiter: ["\r\n", "\n"],
      relax_column_count: true,
      relax_quotes: true,
    });
  return { separator, fields, spell, oracle, value, text: spell(fields) };
}

describe("for any file", () => {
  test("the values are those that csv-parse reads, and saving changes nothing", () => {
    const random = seeded(1);
    for (const _ of span(0, 500)) {
      const { text, separator, oracle } = randomFile(random);
      const sheet = parseSheet(text, "a.csv", separator);
      expect(valuesOf(sheet), JSON.stringify(text)).toEqual(oracle(text));
      expect(serializeSheet(sheet)).toBe(text);
    }
  });

  test("editing a cell changes only that cell's bytes", () => {
    const random = seeded(2);
    for (const _ of span(0, 500)) {
      const { text, separator, fields, spell, value } = randomFile(random);
      const row = random.below(fields.length);
      const column = random.below(fields[row].length);
      const next = `x${value()}`;
      const saved = serializeSheet(set(parseSheet(text, "a.csv", separator), row, column, next));
      const spelt = (field) => spell(fields.with(row, fields[row].with(column, field)));
      expect([spelt(next), spelt(`"${next.replaceAll('"', '""')}"`)]).toContain(saved);
      expect(rowValues(parseSheet(saved, "a.csv", separator), row)[column]).toBe(next);
    }
  });

  test("deleting a column that was inserted restores the file", () => {
    const random = seeded(3);
    for (const _ of span(0, 300)) {
      const { text, separator } = randomFile(random);
      const sheet = parseSheet(text, "a.csv", separator);
      const at = random.below(sheet.columns.length + 1);
      expect(serializeSheet(deleteColumns(insertColumns(sheet, at, 1), (index) => index === at))).toBe(text);
    }
  });

  test("copied cells paste as they were", () => {
    const random = seeded(4);
    for (const _ of span(0, 300)) {
      const { value } = randomFile(random);
      const width = 1 + random.below(3);
      const lines = span(0, 1 + random.below(3)).map(() => span(0, width).map(value));
      expect(parseClipboard(clipboardText(lines))).toEqual(lines);
    }
  });
});

test.each([
  ["semicolons beside decimal commas", "name;price\nnut;1,50\nbolt;2,75\n", ";", 0],
  ["decimal commas and no header", "1,5;2,5;3,5\n4,5;5,5;6,5\n", ";", -1],
  ["a title with a comma", "Sales, 2024\n\nname;qty;price\nnut;1;2\nbolt;3;4\n", ";", 2],
  ["a padded title", "Sales,,\n,,\nname,qty,price\nnut,1,2\n", ",", 2],
  ["a separator line", "sep=;\nname;qty\nnut;1\n", ";", 1],
  ["a data frame's index", ",price\n0,1\n1,2\n", ",", 0],
  ["tabs in a .csv", "name\tqty\nnut, big\t1\n", "\t", 0],
  ["one column with a stray semicolon", "note\na;b\nc\nd\n", ",", 0],
  ["semicolons inside comma-separated cells", "name,tags\nnut,a;b;c\nbolt,d;e;f\n", ",", 0],
  [
    "lines of keys and values",
    "Account:;12345\nPeriod:;March 2026\nBalance:;1.200,50 EUR\n\nDate;Text;Amount\n01.03.2026;Rent;-750,00\n02.03.2026;Bread;-3,20\n",
    ";",
    4,
  ],
  [
    "a title in column B over sparse rows",
    ",Stock list,,,\n,,,,\nGroup,Kind,Item,Code,Note\nA,,,,tools\n,B,,,saws\n,,C,,hand saw\n",
    ",",
    2,
  ],
  ["dates, words and no header", "01.03.2026;Rent;-750,00\n02.03.2026;Bread;-3,20\n05.03.2026;Pay;2100,00\n", ";", -1],
  ["one column of decimal commas", "price\n1,50\n2,75\n", ";", 0],
  ["one column under a title", "Prices\n\nprice\n1\n2\n", ",", 2],
  ["two columns of whole numbers", "x,y\n1,50\n2,75\n", ",", 0],
  ["49 lines above a short table", `${"A remark\n".repeat(49)}name;qty\nnut;1\nbolt;2\n`, ";", 49],
  ["more keys than rows", `${"key,value\n".repeat(30)}name,city,qty\nnut,Ulm,1\nbolt,Rio,2\n`, ",", 30],
  ["keys above a table of two columns", "Bank;Ours\nAccount;123\n\nDate;Amount\n1.3.2026;5\n2.3.2026;6\n", ";", 3],
  ["keys above a table of words", "Author,Ann\n\nname,city,job\nBo,Ulm,cook\nCy,Rio,vet\n", ",", 2],
  ["unnamed columns", "name,,,note\nnut,a,b,c\nbolt,d,e,f\n", ",", 0],
  ["unnamed columns at the end", "Report\nname,qty,,,\nnut,1,2,3,4\nbolt,5,6,7,8\n", ",", 1],
  ["ragged rows", "name,qty\nnut,1\nbolt,two,spare\nrod,3\npin,4\n", ",", 0],
  ["a word among numbers after a gap", "name,qty\nnut,1\nbolt,2\n\npin,none\nrod,4\n", ",", 0],
  ["a row of units", "name,length,mass\n,cm,kg\nrod,1,2\nbar,3,4\n", ",", 0],
  ["years as names", "country,2020,2021\nPeru,1.5,2\nChad,3,4\n", ",", 0],
  ["numbers as a data frame's names", ",0,1\n0,5,6\n1,7,8\n", ",", 0],
  ["comments", "# made by a tool, at night\n# version 2\na,b,c\n1,2,3\n", ",", 2],
  ["a footer", "name;qty\nnut;1\nbolt;2\n\nSource: us, 2026\n", ";", 0],
])("finds the separator and header with %s", (_, text, separator, header) => {
  expect([open(text).separator, headerRow(open(text))]).toEqual([separator, header]);
});

const seasons = ["shop", "town", "Spring sold", "Spring returned", "Autumn sold", "Autumn returned"];
const shops = "Corner,Leeds,120,4,98,2\nMarket,York,75,1,110,6\nStation,Hull,60,0,64,3\n";

test.each([
  ["three rows", `,,Spring,Spring,Autumn,Autumn\nshop,town,,,,\n,,sold,returned,sold,returned\n${shops}`, 2],
  ["empty rows", `,,Spring,Spring,Autumn,Autumn\n\nshop,town,,,,\n \n,,sold,returned,sold,returned\n\n${shops}`, 4],
  ["merged cells", `,,Spring,,Autumn,\nshop,town,sold,returned,sold,returned\n${shops}`, 1],
  ["names on top", `shop,town,Spring,,Autumn,\n,,sold,returned,sold,returned\n${shops}`, 1],
  ["a title and merged cells", `Sales,,,,,\n,,Spring,,Autumn,\nshop,town,sold,returned,sold,returned\n${shops}`, 2],
  ["a title", `Sales\n\n,,Spring,Spring,Autumn,Autumn\nshop,town,sold,returned,sold,returned\n${shops}`, 3],
  ["a data frame's index", `,,Spring,Spring,Autumn,Autumn\n,,sold,returned,sold,returned\nshop,town,,,,\n${shops}`, 2],
])("joins a header of several rows, with %s", (_, text, last) => {
  expect([headers(open(text)), headerRow(open(text))]).toEqual([seasons, last]);
});

test("a quote that never closes is reported with its line", () => {
  expect(() => open('a,b\n1,2\n"3,4\n5,"6"\n')).toThrow("line 3");
});

test("a quoted cell may follow a space", () => {
  expect(valuesOf(open('nut, "big, red", 7'))).toEqual([["nut", "big, red", " 7"]]);
});

test("tab-separated text may hold unbalanced quotes", () => {
  const sheet = open('name\tsize\n"disk\t5"x\nrod\t"7\n', "a.TSV");
  expect(valuesOf(sheet)[2]).toEqual(["rod", '"7']);
  expect(() => set(sheet, 1, 0, "a\tb")).toThrow("cannot hold a tab");
});

test("UTF-16 without a byte-order mark is refused", () => {
  expect(() => open("a\0,\0b\0")).toThrow("UTF-16");
});

test("a table past the size limit is refused", () => {
  expect(() => open(",".repeat(16_384))).toThrow("16,384 columns");
});

test("new rows follow the file's quoting, line ends and missing final newline", () => {
  const sheet = open('"a";"b"\r\n"1";"2"');
  expect(serializeSheet(set(insertRows(sheet, 2, 1), 2, 0, "3"))).toBe('"a";"b"\r\n"1";"2"\r\n"3";""');
});

test("a new column leaves titles and empty lines alone", () => {
  expect(serializeSheet(insertColumns(open("Title\n\na,b\n1,2\n"), 1, 1))).toBe("Title\n\na,,b\n1,,2\n");
});

test("copied HTML holds values as text", () => {
  expect(clipboardHtml([["<img src=x>"]])).not.toContain("<img");
});
