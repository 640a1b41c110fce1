import type { Operation } from "../contract";
import { byKey, revertOrder } from "../kit/keyed";
import { describeShift, fieldsOf, type Payload, runOperations } from "../kit/operations";
import { type Cell, type CellType, cellTypes, isKnown } from "./cell";
import type { NotebookFile } from "./file";
import { cellId, requireIndex, type StaleEditGuard } from "./stale-edits";

export interface Outcome {
  cells: readonly Cell[];
  created: string[];
  changed: string[];
  remarks: string[];
  /** Keys of the cells that were added, edited or moved. */
  touched: ReadonlySet<number>;
}

/** Runs the agent's call as a transaction. If it throws, the cells are as they were. */
export function applyOperations(
  file: NotebookFile,
  cells: readonly Cell[],
  operations: Operation[],
  guard: StaleEditGuard,
): Outcome {
  const transaction = new Transaction(file, cells, guard);
  runOperations(operations, {
    update: (payload) => transaction.update(fieldsOf(payload, "update", ["id", "fields"])),
    add: (payload) => transaction.add(fieldsOf(payload, "add", ["source", "type", "before", "after"])),
    move: (payload) => transaction.move(fieldsOf(payload, "move", ["id", "before", "after"])),
    delete: (payload) => transaction.delete(fieldsOf(payload, "delete", ["id"])),
  });
  return transaction.commit();
}

class Transaction {
  private readonly cells: Cell[];
  private readonly created: number[] = [];
  private readonly changed: string[] = [];
  private readonly remarks: string[] = [];
  private readonly written = new Set<number>();
  private readonly moved = new Set<number>();

  constructor(
    private readonly file: NotebookFile,
    private readonly original: readonly Cell[],
    private readonly guard: StaleEditGuard,
  ) {
    this.cells = [...original];
  }

  update({ id, fields }: Payload): void {
    const { cell, index } = this.find(id, true);
    const { source, type } = fieldsOf(fields, "fields", ["source", "type"]);
    if (!isKnown(cell)) throw new Error(`cell ${id} has an unknown type, and can only be moved or deleted`);
    if (source === undefined && type === undefined) throw new Error("fields needs source or type");
    this.cells[index] = {
      ...cell,
      source: source === undefined ? cell.source : sourceOf(source),
      type: type === undefined ? cell.type : typeOf(type),
    };
    this.written.add(cell.key);
    this.changed.push(String(id));
  }

  add({ source = "", type = "code", before, after }: Payload): void {
    const cell = this.file.newCell(typeOf(type), sourceOf(source));
    this.cells.splice(this.destination(before, after) ?? this.cells.length, 0, cell);
    this.written.add(cell.key);
    this.created.push(cell.key);
  }

  move({ id, before, after }: Payload): void {
    const { cell, index } = this.find(id);
    const to = this.destination(before, after);
    if (to === undefined) throw new Error("move needs before or after");
    this.cells.splice(index, 1);
    this.cells.splice(to > index ? to - 1 : to, 0, cell);
    this.moved.add(cell.key);
    this.changed.push(String(id));
  }

  delete({ id }: Payload): void {
    this.cells.splice(this.find(id, true).index, 1);
    this.changed.push(String(id));
  }

  commit(): Outcome {
    const { cells, changed, remarks } = this;
    this.guard.follow(this.original, cells);
    for (const [index, cell] of cells.entries()) if (this.written.has(cell.key)) this.guard.record(cell, index);
    const ids = new Map(cells.map(({ key }, index) => [key, cellId(cells, index)]));
    const created = this.created.flatMap((key) => ids.get(key) ?? []);
    return { cells, created, changed, remarks, touched: new Set([...this.written, ...this.moved]) };
  }

  private destination(before: unknown, after: unknown): number | undefined {
    if (before !== undefined && after !== undefined) throw new Error("give before or after, not both");
    if (before !== undefined) return this.find(before).index;
    return after === undefined ? undefined : this.find(after).index + 1;
  }

  /** The recorded values describe the notebook before this call, so the cell is checked at its position there. */
  private find(id: unknown, overwriting = false): { cell: Cell; index: number } {
    const index = requireIndex(this.cells, id);
    const cell = this.cells[index] as Cell;
    const origin = this.original.findIndex(({ key }) => key === cell.key);
    const original = this.original[origin];
    if (original && id !== cell.id) this.guard.checkNumber(original, origin);
    if (original && id !== cell.id && origin !== index)
      this.remarks[0] ??= describeShift(`#${index + 1}`, `#${origin + 1}`);
    if (original && overwriting) this.guard.checkContent(original, origin);
    return { cell, index };
  }
}

function sourceOf(value: unknown): string {
  if (typeof value !== "string") throw new Error("source must be one string, with \\n between its lines");
  return value;
}

function typeOf(value: unknown): CellType {
  const type = cellTypes.find((known) => known === value);
  if (!type) throw new Error(`type must be one of ${cellTypes.join(", ")}`);
  return type;
}

/** Takes back the step from `before` to `after`. A source or type that has been edited since stays, even in a new cell. */
export function revert(before: readonly Cell[], after: readonly Cell[], current: readonly Cell[]): readonly Cell[] {
  if (current === after) return before;
  const [was, became, is] = [byKey(before), byKey(after), byKey(current)];
  const undone = after.filter(({ key, source }) => was.has(key) || is.get(key)?.source === source);
  return revertOrder(before, undone, current).map((cell) => {
    const [old, made] = [was.get(cell.key), became.get(cell.key)];
    if (!old || !made || old === made) return cell;
    return {
      ...cell,
      source: cell.source === made.source ? old.source : cell.source,
      type: cell.type === made.type ? old.type : cell.type,
    };
  });
}
