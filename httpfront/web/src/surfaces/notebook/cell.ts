import { freshKey, type Keyed } from "../../editing/keyed";
import { isObject } from "../../editing/operations";
import { type Container, join, type Member, newMember, print, type Style, split } from "./json";
import { t } from "./words";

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
}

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
  const source = isObject(json) ? textOf(json.source) : undefined;
  if (!isObject(json) || typeof json.cell_type !== "string" || source === undefined)
    throw new Error(t.badCell(index + 1));
  const id = typeof json.id === "string" && /^[\w-]{1,64}$/.test(json.id) ? json.id : undefined;
  return { key: index, id, type: json.cell_type, source, stored: { member, json, source } };
}

export function createCell(list: Container, style: Style, withId: boolean): Cell {
  const id = withId ? crypto.getRandomValues(new Uint32Array(1))[0]?.toString(16).padStart(8, "0") : undefined;
  const json = { cell_type: "code", execution_count: null, id, metadata: {}, outputs: [], source: [] };
  return { ...readCell(newMember(list, print(json, style, 2)), json, 0), key: freshKey() };
}

export function storedOutputs({ type, stored }: Cell): unknown[] {
  return type === "code" && Array.isArray(stored.json.outputs) ? stored.json.outputs : [];
}

export function isStale(cell: Cell): boolean {
  return storedOutputs(cell).length > 0 && (cell.source !== cell.stored.source || cell.stored.stale === true);
}

export function writeCell({ type, source, stored }: Cell, style: Style): Member {
  if (type === stored.json.cell_type && source === stored.source) return stored.member;
  const object = split(stored.member.value, style, 2);
  const members = (type === stored.json.cell_type ? object.members : retyped(object, type)).map((member) =>
    member.name === "source" && source !== stored.source
      ? { ...member, value: writeSource(member.value, source, style) }
      : member,
  );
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
  const lines = source.match(/[^\n]*\n|[^\n]+/g) ?? [];
  return join({ ...list, members: lines.map((line) => newMember(list, spelling.get(line) ?? print(line, style))) });
}
