import { describe, expect, test } from "vitest";
import { xlsx } from "../../../../../../../scripts/lib/xlsx.mjs";
import { rowValues } from "../../sheet";
import { sheetOf } from "../sheets";
import { readWorkbook } from "./read";

const read = async (bytes, onFirstRows?) => (await readWorkbook(new Blob([bytes]), onFirstRows)).map(sheetOf);
const valuesOf = (sheet) => sheet.rows.map((_, row) => rowValues(sheet, row));
const firstRow = async (cells, options?) => valuesOf((await read(xlsx({ S: [cells] }, options)))[0])[0];
const causeOf = (bytes) => read(bytes).catch((error) => error.cause ?? "damaged");
const editing = (name, change) => ({ edit: (parts) => ({ ...parts, [name]: change(parts[name]) }) });
const sheet1 = "xl/worksheets/sheet1.xml";

describe("a value is shown as Excel formats it", () => {
  test.each([
    [0.1 + 0.2, undefined, "0.3"],
    [1234.5, 4, "1,234.50"],
    [0.256, "0.0%", "25.6%"],
    [-1234.5, '#,##0.00 "€";[Red]\\(#,##0.00 "€"\\)', "(1,234.50 €)"],
    [1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$1,234.50"],
    [7, "00000", "00007"],
    [1.5, 12, "1 1/2"],
    [45322, "yyyy-mm-dd", "2024-01-31"],
    [45322, 14, "1/31/2024"],
    [45322.75, "d mmm yy h:mm AM/PM", "31 Jan 24 6:00 PM"],
    [45322, 31, "2024-01-31"],
    [0.5, 21, "12:00:00"],
    [1.5, 46, "36:00:00"],
    [5, '"open', "5"],
    [" 007 ", 49, " 007 "],
    ["Ann", '"Dr "@', "Dr Ann"],
    ['a, "b"\nc', undefined, 'a, "b"\nc'],
    [true, undefined, "TRUE"],
  ])("%j in the format %j is %j", async (value, format, shown) => {
    expect(await firstRow([{ value, format }])).toEqual([shown]);
  });

  test("also where days are counted from 1904", async () => {
    const cells = [
      { value: 43860, format: "yyyy-mm-dd" },
      { value: 1.5, format: "[h]:mm" },
    ];
    expect(await firstRow(cells, { settings: '<workbookPr date1904="1"/>' })).toEqual(["2024-01-31", "36:00"]);
  });
});

describe("a formula", () => {
  test("is kept beside its stored result, which is not calculated again", async () => {
    const cells = [
      { formula: "1+1", value: 3 },
      { formula: '_xlfn.CONCAT("_xlfn.",A1)', value: "x" },
      { formula: "1/0", value: "#DIV/0!" },
      { formula: "1-1", value: 0 },
    ];
    const [sheet] = await read(xlsx({ S: [cells] }));
    expect(valuesOf(sheet)).toEqual([["3", "x", "#DIV/0!", "0"]]);
    expect([...sheet.worksheet.formulas.get(0).values()]).toEqual(["=1+1", '=CONCAT("_xlfn.",A1)', "=1/0", "=1-1"]);
    expect(sheet.worksheet.lacksResults).toBe(false);
  });

  test("that was filled down is spelt for each cell", async () => {
    const rows = [
      [1, { formula: "A1*$A$1", shared: 0, value: 1 }],
      [2, { formula: "", shared: 0, value: 2 }],
    ];
    const [{ worksheet }] = await read(xlsx({ S: rows }));
    expect(worksheet.formulas.get(1).get(1)).toBe("=A2*$A$1");
  });

  test("that a script wrote without a result shows itself, and never a made-up 0", async () => {
    const cells = [
      { formula: "SUM(B1:C1)" },
      { formula: "2*3", value: 0 },
      { formula: "TODAY()", value: 0, format: 14 },
      0,
    ];
    const shown = await firstRow(cells, { settings: '<calcPr fullCalcOnLoad="1"/>' });
    expect(shown).toEqual(["=SUM(B1:C1)", "=2*3", "=TODAY()", "0"]);
  });
});

test("sheets come in their order, with merged cells, hidden rows, and a chart as an empty sheet", async () => {
  const sheets = await read(
    xlsx({
      Chart: { chart: true },
      "R&D": {
        rows: [["Title"], ["a", "b"], ["c", "d"]],
        merges: ["A1:F1", "X9:Y9"],
        hiddenRows: [3, 9],
        hidden: true,
      },
    }),
  );
  expect(sheets.map(valuesOf)).toEqual([[], [["Title"], ["a", "b"], ["c", "d"]]]);
  expect(sheets[1].worksheet).toMatchObject({
    name: "R&D",
    index: 1,
    isHidden: true,
    hiddenRows: new Set([2]),
    merges: [{ top: 0, left: 0, bottom: 1, right: 2 }],
  });
});

test("formatting in the last cell of a sheet does not make it large", async () => {
  const far = editing(sheet1, (xml) =>
    xml.replace("</sheetData>", '<row r="1048576"><c r="XFD1048576" s="0"/></row>$&'),
  );
  expect((await read(xlsx({ S: [["a"]] }, far))).map(valuesOf)).toEqual([[["a"]]]);
});

test("the first rows of a large workbook come ahead of the rest, whatever prefix its tags have", async () => {
  const rows = Array.from({ length: 250 }, (_, row) => [`name ${row}`, row]);
  const prefixed = (xml) => xml.replace(/<(\/?)/g, "<$1x:").replace("xmlns=", "xmlns:x=");
  const edit = (parts) => ({ ...parts, [sheet1]: prefixed(parts[sheet1]), "docProps/pad.xml": " ".repeat(5e6) });
  let first = [];
  const [all] = await read(xlsx({ S: rows }, { edit }), (sheets) => {
    first = valuesOf(sheetOf(sheets[0]));
  });
  expect(valuesOf(all)).toEqual(rows.map((cells) => cells.map(String)));
  expect(first).toEqual(valuesOf(all).slice(0, 200));
});

describe("a file that cannot be read has its cause", () => {
  const good = xlsx({ S: [["a", 1]] });
  const compound = (stream) => Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.from(stream, "utf16le")]);
  /** The archive's listing states each part's checksum 16 bytes into its entry, and its size 24 bytes in. */
  const misstating = (field, value) => {
    const bytes = Buffer.from(good);
    bytes.writeUInt32LE(value, bytes.lastIndexOf("PK\x01\x02") + field);
    return bytes;
  };
  const far = editing(sheet1, (xml) =>
    xml.replace("</sheetData>", '<row r="9999"><c r="XFD9999"><v>1</v></c></row>$&'),
  );

  test.each([
    ["a password", compound("EncryptedPackage"), "protected"],
    ["an .xls under another name", compound("Workbook"), "oldFormat"],
    ["text under another name", Buffer.from("a,b\n"), "damaged"],
    ["an empty file", Buffer.alloc(0), "damaged"],
    ["half a file", good.subarray(0, good.length / 2), "damaged"],
    ["a wrong checksum", misstating(16, 1), "damaged"],
    ["a part that expands beyond its stated size", misstating(24, 10), "damaged"],
    ["no sheets", xlsx({}), "damaged"],
    ["gigabytes of XML", misstating(24, 2 ** 31), "tooMuchXml"],
    ["a value far from the others", xlsx({ S: [["a"]] }, far), "tooManyCells"],
  ])("%s", async (_, bytes, cause) => {
    expect(await causeOf(bytes)).toBe(cause);
  });
});
