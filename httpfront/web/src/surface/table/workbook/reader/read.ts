/** Reads the sheets of a workbook. Nothing is evaluated. */

import { dateToSerial, type Sheet as ParsedSheet, readXlsx } from "hucre";
import { quoteField } from "../../quote-field";
import type { Range } from "../../range";
import type { Worksheet } from "../../worksheet";
import { type Parts, pack, unpack } from "./archive";
import { limits, Unreadable } from "./failure";
import { formulaReader } from "./formulas";
import { bounded, firstRows } from "./parts";
import { shownText } from "./shown-text";

export interface SheetData {
  /** Each row's shown values, separated by commas. */
  lines: string[];
  width: number;
  worksheet: Worksheet;
}

/** With more XML than this, which takes a quarter of a second to parse, so many rows are read first. */
const preview = { xmlLength: 4_000_000, rows: 200 };

interface Conventions {
  countsFrom1904: boolean;
  /** The file asks to be calculated when it is opened. A script then writes 0 in place of each result. */
  awaitsCalculation: boolean;
}

/** It rejects with {@link Unreadable} if it knows the cause. `onFirstRows` is called only for a large workbook. */
export async function readWorkbook(file: Blob, onFirstRows?: (sheets: SheetData[]) => void): Promise<SheetData[]> {
  const parts = await unpack(file);
  const length = [...parts.values()].reduce((sum, xml) => sum + xml.length, 0);
  if (onFirstRows && length > preview.xmlLength) onFirstRows(await parse(firstRows(parts, preview.rows)));
  return parse(parts);
}

async function parse(parts: Parts): Promise<SheetData[]> {
  const { sheets, dateSystem } = await readXlsx(await pack(bounded(parts)), { readStyles: true });
  if (sheets.length === 0) throw new Unreadable("damaged");
  const conventions = {
    countsFrom1904: dateSystem === "1904",
    awaitsCalculation: /\sfullCalcOnLoad="(1|true)"/.test(parts.get("xl/workbook.xml") ?? ""),
  };
  return sheets.map((sheet, index) => convert(sheet, index, conventions));
}

function convert(sheet: ParsedSheet, index: number, { countsFrom1904, awaitsCalculation }: Conventions): SheetData {
  const [height, width] = [sheet.rows.length, sheet.rows[0]?.length ?? 0];
  const [numbers, times] = [new Map<number, Float64Array>(), new Map<number, Float64Array>()];
  const formulas = new Map<number, Map<number, string>>();
  const formulaOf = formulaReader();
  let lacksResults = false;

  function store(columns: typeof numbers, row: number, column: number, value: number): void {
    const values = columns.get(column) ?? new Float64Array(height).fill(Number.NaN);
    values[row] = value;
    columns.set(column, values);
  }

  function readCell(row: number, column: number): string {
    const [value = null, cell] = [sheet.rows[row]?.[column], sheet.cells?.get(`${row},${column}`)];
    const formula = cell && formulaOf(cell, row, column);
    if (formula) formulas.set(row, (formulas.get(row) ?? new Map()).set(column, formula));
    const isZero = value === 0 || (value instanceof Date && dateToSerial(value, countsFrom1904) === 0);
    if (formula && (value === null || (awaitsCalculation && isZero))) {
      lacksResults = true;
      return formula;
    }
    if (typeof value === "number") store(numbers, row, column, value);
    if (value instanceof Date) store(times, row, column, value.getTime());
    return shownText(value, cell, countsFrom1904);
  }

  const lines = sheet.rows.map((values, row) => lineOf(values.map((_, column) => readCell(row, column))));
  const hiddenRows = [...(sheet.rowDefs ?? [])].flatMap(([row, { hidden }]) => (hidden && row < height ? row : []));
  return {
    lines,
    width,
    worksheet: {
      name: sheet.name,
      index,
      isHidden: !!(sheet.hidden || sheet.veryHidden),
      hiddenRows: new Set(hiddenRows),
      merges: mergesOf(sheet, height, width),
      formulas,
      lacksResults,
      numbers,
      times,
    },
  };
}

function lineOf(values: string[]): string {
  const filled = values.slice(0, values.findLastIndex(Boolean) + 1);
  return filled.map((value) => (/[",\r\n]/.test(value) ? quoteField(value) : value)).join(",");
}

/** As far as they lie among the sheet's values. */
function mergesOf({ merges = [] }: ParsedSheet, height: number, width: number): Range[] {
  const ranges = merges
    .map(({ startRow: top, startCol: left, endRow, endCol }) => ({
      top,
      left,
      bottom: Math.min(endRow + 1, height),
      right: Math.min(endCol + 1, width),
    }))
    .filter(({ top, left, bottom, right }) => top < bottom && left < right);
  // They can cover more than the sheet only by overlapping, which Excel calls damage too.
  const covered = ranges.reduce((sum, { top, left, bottom, right }) => sum + (bottom - top) * (right - left), 0);
  if (covered > limits.cells) throw new Unreadable("damaged");
  return ranges;
}
