import { t } from "../../ui/i18n";
import { freshKey, type Keyed } from "../kit/keyed";
import { isObject } from "../kit/operations";
import { type Container, join, type Member, newMember, print, type Style, split } from "./json";
import { asSaved, linesOf } from "./write-outputs";

export const cellTypes = ["code", "markdown", "raw"] as const;
export type CellType = (typeof cellTypes)[number];

/** An edit changes `type` and `source`, and leaves `stored`, so editing a cell back restores its bytes. */
export interface Cell extends Keyed {
  /** Absent before nbformat 4.5. */
  readonly id?: string;
  /** A later minor version may have more than the three types. */
  readonly type: string;
  readonly source: string;
  readonly stored: Stored;
  /** Takes the place of the stored outputs, once the cell has been run or cleared here. */
  readonly result?: Result;
}

export interface Result {
  /** The code that ran. */
  readonly source: string;
  readonly count: number | null;
  readonly outputs: readonly Record<string, unknown>[];
  /** Higher for a later result. */
  readonly serial: number;
}

let lastSerial = 0;

export function newResult(source: string, count: Result["count"], outputs: Result["outputs"]): Result {
  return { source, count, outputs, serial: ++lastSerial };
}

/** A cell of a type from a later version is shown as such, and can only be moved or deleted. */
export const isKnown = ({ type }: Pick<Cell, "type">) => cellTypes.some((known) => known === type);

/** The cell as the file had it. */
interface Stored {
  readonly member: Member;
  readonly json: Record<string, unknown>;
  readonly source: string;
  /** Its outputs were known to be stale when it was read. */
  readonly stale?: boolean;
}

/** A notebook's text is a string, or a list of lines. */
export function textOf(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  return Array.isArray(value) && value.every((line) => typeof line === "string") ? value.join("") : undefined;
}

export function readCell(member: Member, json: unknown, index: number): Cell {
  if (!isObject(json) || typeof json.cell_type !== "string") throw new Error(t.notebook.badCell(index + 1));
  const source = textOf(json.source) ?? (isKnown({ type: json.cell_type }) ? undefined : "");
  if (source === undefined) throw new Error(t.notebook.badCell(index + 1));
  const id = typeof json.id === "string" && /^[\w-]{1,64}$/.test(json.id) ? json.id : undefined;
  return { key: index, id, type: json.cell_type, source, stored: { member, json, source } };
}

export function createCell(list: Container, style: Style, withId: boolean): Cell {
  const id = withId ? crypto.getRandomValues(new Uint32Array(1))[0]?.toString(16).padStart(8, "0") : undefined;
  const json = { cell_type: "code", execution_count: null, id, metadata: {}, outputs: [], source: [] };
  return { ...readCell(newMember(list, print(json, style, 2)), json, 0), key: freshKey() };
}

export function rawOutputs({ type, stored, result }: Cell): readonly unknown[] {
  const outputs = result?.outputs ?? stored.json.outputs;
  return type === "code" && Array.isArray(outputs) ? outputs : [];
}

export function countOf({ type, stored, result }: Cell): number | null {
  const count = result ? result.count : stored.json.execution_count;
  return type === "code" && typeof count === "number" ? count : null;
}

export function metadataOf({ stored: { json } }: Cell): Record<string, unknown> {
  return isObject(json.metadata) ? json.metadata : {};
}

export function hasTag(cell: Cell, tag: string): boolean {
  const { tags } = metadataOf(cell);
  return Array.isArray(tags) && tags.includes(tag);
}

export function isStale(cell: Cell): boolean {
  const { source, stored, result } = cell;
  return (
    rawOutputs(cell).length > 0 && (result ? source !== result.source : source !== stored.source || !!stored.stale)
  );
}

export function writeCell({ type, source, stored, result }: Cell, style: Style): Member {
  const keepsFields = type === stored.json.cell_type && !result;
  if (keepsFields && source === stored.source) return stored.member;
  const object = split(stored.member.value, style, 2);
  const members = (keepsFields ? object.members : retyped(object, type)).map((member) => {
    const { name, value } = member;
    if (name === "source" && source !== stored.source) return { ...member, value: writeSource(value, source, style) };
    if (name === "outputs" && result) return { ...member, value: print(asSaved(result.outputs), style, 3) };
    return name === "execution_count" && result ? { ...member, value: String(result.count) } : member;
  });
  return { ...stored.member, value: join({ ...object, members }) };
}

/** The schema demands outputs and a count of code, forbids them elsewhere, and forbids code to have attachments. */
function retyped(object: Container, type: string): Member[] {
  const forbidden = type === "code" ? ["attachments"] : ["execution_count", "outputs"];
  const members = object.members
    .filter(({ name = "" }) => !forbidden.includes(name))
    .map((member) => (member.name === "cell_type" ? { ...member, value: JSON.stringify(type) } : member));
  for (const [name, value] of type === "code" ? Object.entries({ execution_count: "null", outputs: "[]" }) : []) {
    if (members.some((member) => member.name === name)) continue;
    // Jupyter sorts keys, and there is always `source` to come later.
    members.splice(
      members.findIndex((member) => (member.name ?? "") > name),
      0,
      newMember(object, value, name),
    );
  }
  return members;
}

/** Keeps the form of the old source, and the spelling of each line that is still there. */
function writeSource(old: string, source: string, style: Style): string {
  if (!old.startsWith("[")) return print(source, style);
  const list = split(old, style, 3);
  const spelling = new Map(list.members.map(({ value }) => [JSON.parse(value), value]));
  const lines = linesOf(source);
  return join({ ...list, members: lines.map((line) => newMember(list, spelling.get(line) ?? print(line, style))) });
}
