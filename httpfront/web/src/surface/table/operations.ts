import type { Operation } from "../contract";
import { describeShift, fieldsOf, type Payload, runOperations } from "../kit/operations";
import { type Address, area, clip, columnName, rangeName, requireAddress, span } from "./address";
import { deleteColumns, deleteRows, insertColumns, insertRows, type Write, writeCells } from "./edits";
import type { Range } from "./range";
import { describeHeader } from "./read-page";
import { keysOf, rangesOfKeys } from "./selection";
import { type Sheet, withHeader } from "./sheet";
import { type Axis, placeName, type StaleEditGuard } from "./stale-edits";

const maxCells = 2_000_000;

export interface Outcome {
  sheet: Sheet;
  created: string[];
  changed: string[];
  remarks: string[];
  touched: Touched;
}

/** A range, and the values to write in it. */
type Block = [Range, string[][]];

/** By key. */
export interface Touched {
  /** New rows. */
  rows: Set<number>;
  /** New columns. */
  columns: Set<number>;
  /** For each written row, its written columns. */
  cells: Map<number, Set<number>>;
}

/** Gives the cells of a scattered selection's id, and nothing for any other id. */
type FindScattered = (id: string) => Range[] | undefined;

/** Runs the agent's call as a transaction. If it throws, the sheet is as it was. */
export function applyOperations(
  sheet: Sheet,
  operations: Operation[],
  guard: StaleEditGuard,
  findScattered: FindScattered,
): Outcome {
  const transaction = new Transaction(sheet, guard, findScattered);
  runOperations(operations, {
    update: (payload) => transaction.update(fieldsOf(payload, "update", ["id", "fields"])),
    add: (payload) => transaction.add(fieldsOf(payload, "add", ["rows", "columns", "before"])),
    delete: (payload) => transaction.delete(fieldsOf(payload, "delete", ["id"])),
    header: (payload) => transaction.header(fieldsOf(payload, "header", ["row"])),
  });
  transaction.commit();
  return transaction;
}

class Transaction implements Outcome {
  readonly created: string[] = [];
  readonly changed: string[] = [];
  readonly remarks: string[] = [];
  readonly touched: Touched = { rows: new Set(), columns: new Set(), cells: new Map() };
  sheet: Sheet;
  private readonly indexes: Partial<Record<Axis, Map<number, number>>> = {};
  private cells = 0;
  private shift?: string;

  constructor(
    private readonly original: Sheet,
    private readonly guard: StaleEditGuard,
    private readonly findScattered: FindScattered,
  ) {
    this.sheet = original;
  }

  update({ id, fields }: Payload): void {
    const scattered = this.scattered(id);
    const { value, values } = fieldsOf(fields, "fields", ["value", "values"]);
    if ((value === undefined) === (values === undefined)) throw new Error("fields needs either value or values");
    if (values === undefined) this.fill(scattered ?? [requireAddress(id, this.sheet)], textOf(value));
    else {
      const lines = linesOf(values, "values");
      this.overwrite(
        scattered ? fittedRows(scattered, lines) : [[fitted(requireAddress(id, this.sheet), lines), lines]],
      );
    }
  }

  add({ rows, columns, before }: Payload): void {
    if ((rows === undefined) === (columns === undefined)) throw new Error("add needs either rows or columns");
    const axis = rows === undefined ? "columns" : "rows";
    const content = rows ?? columns;
    const lines = typeof content === "number" ? [] : linesOf(content, axis);
    const count = typeof content === "number" ? content : lines.length;
    if (!Number.isInteger(count) || count < 1) throw new Error(`the count of ${axis} must be a whole number from 1`);
    const at = this.insertionPoint(axis, before);
    this.spend(count * this.sheet[axis === "rows" ? "columns" : "rows"].length);
    this.sheet = (axis === "rows" ? insertRows : insertColumns)(this.sheet, at, count);
    for (const { key } of this.sheet[axis].slice(at, at + count)) this.touched[axis].add(key);
    if (axis === "rows") {
      this.write(writesOf(at, 0, lines));
      this.created.push(`${at + 1}:${at + count}`);
    } else {
      const across = span(0, longest(lines)).map((row) => lines.map((line) => line[row] ?? ""));
      this.write(writesOf(0, at, across));
      this.created.push(`${columnName(at)}:${columnName(at + count - 1)}`);
    }
  }

  delete({ id }: Payload): void {
    const scattered = this.scattered(id);
    if (scattered) {
      this.fill(scattered, "");
      this.remarks.push(`${id} were emptied; to remove their rows, delete those by their numbers, from the bottom up`);
      return;
    }
    const address = requireAddress(id, this.sheet);
    const axis = address.whole;
    if (!axis) {
      this.fill([this.existing(address)], "");
      this.remarks.push(`${id} was emptied; to remove its rows, delete "${address.top + 1}:${address.bottom}"`);
      return;
    }
    const [start, end] = axis === "rows" ? [address.top, address.bottom] : [address.left, address.right];
    if (end > this.sheet[axis].length) throw this.outside(String(id));
    this.check(address, [axis]);
    this.sheet = (axis === "rows" ? deleteRows : deleteColumns)(this.sheet, (index) => index >= start && index < end);
    this.changed.push(String(id));
  }

  header({ row }: Payload): void {
    const { length } = this.sheet.rows;
    const number = row === null ? 0 : Number(row);
    if (!Number.isInteger(number) || number < 0 || number > length) {
      throw new Error(`row must be a number from 1 to ${length}, or 0 for no header`);
    }
    this.sheet = withHeader(this.sheet, number - 1);
    this.remarks.push(describeHeader(this.sheet));
  }

  /** Records the cells that the agent wrote as read. */
  commit(): void {
    if (this.shift) this.remarks.push(this.shift);
    this.guard.follow(this.original, this.sheet);
    const { rows, columns } = this.sheet;
    const columnIndexes = new Map(columns.map(({ key }, index) => [key, index]));
    const cells = rows.flatMap(({ key }, row) => {
      const written = this.touched.cells.get(key);
      return written ? { row, columns: [...written].flatMap((column) => columnIndexes.get(column) ?? []) } : [];
    });
    this.guard.recordCells(this.sheet, cells);
  }

  /** The recorded values describe the table before this call, so the cells are checked at their addresses there. */
  private check({ top, left, bottom, right }: Range, axes: Axis[]): void {
    const origins = (axis: Axis, start: number, end: number) => {
      const [now, then] = [this.sheet[axis], this.original[axis]];
      this.indexes[axis] ??= new Map(then.map(({ key }, index) => [key, index]));
      const origin = this.indexes[axis].get(now[start]?.key ?? -1) ?? start;
      if (origin !== start && axes.includes(axis))
        this.shift ??= describeShift(placeName(axis, start), placeName(axis, origin));
      return span(start, end).flatMap((index) => {
        const item = now[index];
        return item ? (this.indexes[axis]?.get(item.key) ?? []) : then.length + index - now.length;
      });
    };
    this.guard.check(this.original, origins("rows", top, bottom), origins("columns", left, right), axes);
  }

  private insertionPoint(axis: Axis, before: unknown): number {
    if (before === undefined) return this.sheet[axis].length;
    const address = requireAddress(before, this.sheet);
    if (address.whole && address.whole !== axis) {
      throw new Error(`before must be ${axis === "rows" ? "a row number, such as 5" : 'a column, such as "C"'}`);
    }
    const at = axis === "rows" ? address.top : address.left;
    const edge = axis === "rows" ? { bottom: at + 1, right: address.left } : { bottom: address.top, right: at + 1 };
    this.check({ ...address, ...edge }, [axis]);
    if (at > this.sheet[axis].length) throw this.outside(String(before));
    return at;
  }

  /** Where a scattered selection's cells are after the operations so far. */
  private scattered(id: unknown): Range[] | undefined {
    const ranges = this.findScattered(String(id));
    return ranges && rangesOfKeys(this.sheet, keysOf(this.original, ranges));
  }

  private fill(ranges: Range[], value: string): void {
    const filled = ({ top, left, bottom, right }: Range) =>
      new Array(bottom - top).fill(span(left, right).map(() => value));
    this.overwrite(ranges.map((range) => [range, filled(range)]));
  }

  private overwrite(blocks: Block[]): void {
    for (const [range] of blocks) {
      this.spend(area(range));
      this.check(range, ["rows", "columns"]);
      this.changed.push(rangeName(range));
    }
    this.write(blocks.flatMap(([{ top, left }, lines]) => writesOf(top, left, lines)));
  }

  private write(writes: Write[]): void {
    this.sheet = writeCells(this.sheet, writes);
    for (const { row, left, values } of writes) {
      const key = this.sheet.rows[row]?.key;
      if (key === undefined) continue;
      const columns = this.touched.cells.get(key) ?? new Set();
      for (const column of this.sheet.columns.slice(left, left + values.length)) columns.add(column.key);
      this.touched.cells.set(key, columns);
    }
  }

  private spend(cells: number): void {
    this.cells += cells;
    if (this.cells > maxCells) throw new Error(`one call can write at most ${maxCells} cells`);
  }

  private existing(range: Range): Range {
    const inside = clip(range, this.sheet);
    if (!inside) throw this.outside(rangeName(range));
    return inside;
  }

  private outside(id: string): Error {
    const { rows, columns } = this.sheet;
    return new Error(`${id} is outside the table, which has ${rows.length} rows and ${columns.length} columns`);
  }
}

const writesOf = (top: number, left: number, lines: string[][]): Write[] =>
  lines.map((values, offset) => ({ row: top + offset, left, values }));

/** The range that `lines` cover. A single cell stands for their top left corner. */
function fitted(address: Address, lines: string[][]): Range {
  const { top, left } = address;
  const width = longest(lines);
  if (width === 0 || lines.some(({ length }) => length !== width)) {
    throw new Error('every row of values needs the same number of cells; write "" for an empty one');
  }
  const range = { top, left, bottom: top + lines.length, right: left + width };
  if (area(address) > 1 && rangeName(range) !== rangeName(address)) {
    throw new Error(
      `values has ${lines.length} rows of ${width}, which is ${rangeName(range)}, not ${rangeName(address)}`,
    );
  }
  return range;
}

/** Deals `lines` out to scattered ranges, in the order in which `surface_read` lists their rows. */
function fittedRows(ranges: Range[], lines: string[][]): Block[] {
  const rows = ranges.flatMap((range) =>
    span(range.top, range.bottom).map((top) => ({ ...range, top, bottom: top + 1 })),
  );
  if (lines.length !== rows.length || rows.some((row, at) => lines[at]?.length !== area(row))) {
    throw new Error(
      `values needs ${rows.length} rows of ${area(rows[0] as Range)}, in the order that surface_read gives`,
    );
  }
  return rows.map((row, at) => [row, lines.slice(at, at + 1)]);
}

function longest(lines: string[][]): number {
  return lines.reduce((most, { length }) => Math.max(most, length), 0);
}

function linesOf(value: unknown, name: string): string[][] {
  if (!Array.isArray(value) || !value.every(Array.isArray)) {
    throw new Error(`${name} must be a list of lists of strings, such as [["a","b"]]`);
  }
  return value.map((line) => line.map(textOf));
}

function textOf(value: unknown): string {
  // Beyond the safe range, a number has lost digits on its way here.
  if (typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  if (typeof value !== "string") throw new Error(`a value must be a string, not ${JSON.stringify(value)}`);
  if (value.includes("\0") || !value.isWellFormed())
    throw new Error("a value cannot hold NUL or half a surrogate pair");
  return value;
}
