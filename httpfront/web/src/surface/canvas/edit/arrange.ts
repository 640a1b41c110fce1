import { boxOf, extentOf, extentOfAll, type SceneElement } from "../scene/element";
import { encloses, grow, union } from "../scene/geometry";
import type { Call } from "./call";
import { idFields, idsOf } from "./elements";
import { placeLabel } from "./labels";
import { coordinate, name, names, oneOf, quote, read, required, spacing } from "./payload";
import { offsetBeside, relativeFields } from "./position";
import { translate } from "./translate";

type Payload = Record<string, unknown>;

const claimAll = (call: Call, ids: string[]) => call.claim([...new Set(ids.flatMap((id) => call.unit(id)))]);

/** What moves with the elements. A rectangle with no label in its middle, such as a subgraph, holds what is on it. */
function claimWithContents(call: Call, ids: string[]): SceneElement[] {
  const holds = (outer?: SceneElement, inner?: SceneElement) =>
    !outer || !inner || encloses(grow(extentOf(outer), -1), extentOf(inner));
  const contentsOf = (outer: SceneElement) =>
    call
      .near(extentOf(outer))
      .filter((inner) => !inner.containerId && !inner.locked && call.isAbove(inner.id, outer.id))
      // Two that swap places stand on each other for a moment.
      .filter((inner) => holds(outer, inner) && holds(call.original(outer.id), call.original(inner.id)));
  const named = claimAll(call, ids);
  const holders = named.filter(({ id, type }) => type === "rectangle" && call.labelOf(id)?.verticalAlign !== "middle");
  return [...new Set([...named, ...holders.flatMap(contentsOf)])];
}

export function move(call: Call, payload: Payload): void {
  const fields = read(payload, { ...idFields, dx: coordinate, dy: coordinate, x: coordinate, y: coordinate });
  required(fields.dx ?? fields.dy ?? fields.x ?? fields.y, "dx, dy, x or y");
  const elements = claimWithContents(call, idsOf(fields));
  const box = union(elements.map(boxOf));
  const { x = box.x, y = box.y, dx = 0, dy = 0 } = fields;
  translate(call, elements, [x - box.x + dx, y - box.y + dy]);
  call.placeTexts(elements);
}

export function place(call: Call, payload: Payload): void {
  const fields = read(payload, { ...idFields, ...relativeFields });
  const elements = claimWithContents(call, idsOf(fields));
  const offset = offsetBeside(call, extentOfAll(elements), elements, fields);
  translate(call, elements, required(offset, "one of rightOf, leftOf, above, below, inside"));
  call.placeTexts(elements);
}

/** Each edge as an axis and a fraction of the size along it. */
const edges = {
  left: ["x", 0],
  center: ["x", 0.5],
  right: ["x", 1],
  top: ["y", 0],
  middle: ["y", 0.5],
  bottom: ["y", 1],
} as const;
const sizes = { x: "width", y: "height" } as const;

export function align(call: Call, payload: Payload): void {
  const edge = oneOf(...(Object.keys(edges) as (keyof typeof edges)[]));
  const fields = read(payload, { ids: names, edge, gap: spacing });
  const [axis, fraction] = edges[required(fields.edge, "edge")];
  const along = axis === "x" ? "y" : "x";
  // A bound arrow has no place of its own to align.
  const isFree = (id: string) => !(call.find(id)?.startBinding || call.find(id)?.endBinding);
  const [first, ...others] = [...new Set(required(fields.ids, "ids"))].filter(isFree);
  if (!first || others.length === 0) throw new Error("ids must name at least two elements other than bound arrows");

  let previous = extentOfAll(call.unit(first));
  const line = previous[axis] + previous[sizes[axis]] * fraction;
  for (const id of others) {
    const elements = claimWithContents(call, [id]);
    const box = extentOfAll(elements);
    const target = { ...box, [axis]: line - box[sizes[axis]] * fraction };
    if (fields.gap !== undefined) target[along] = previous[along] + previous[sizes[along]] + fields.gap;
    translate(call, elements, [target.x - box.x, target.y - box.y]);
    previous = target;
  }
}

function setGroups(call: Call, { id }: SceneElement, groupIds: readonly string[]): void {
  call.patch(id, { groupIds });
  placeLabel(call, id);
}

export function group(call: Call, payload: Payload): void {
  const fields = read(payload, idFields);
  // Groups nest and never intersect, so a member brings its whole outermost group along.
  const named = required(fields.ids, "ids").flatMap((id) => call.unit(id));
  const members = claimAll(call, [...new Set(named.map(({ id, groupIds }) => groupIds.at(-1) ?? id))]);
  if (members.length < 2) throw new Error("ids must name at least two elements");
  if (fields.id && call.members(fields.id).length > 0) throw new Error(`id ${quote(fields.id)} is taken by a group`);
  const groupId = call.newId(fields.id);
  for (const member of members) setGroups(call, member, [...member.groupIds, groupId]);
}

export function ungroup(call: Call, payload: Payload): void {
  const groupId = required(read(payload, { id: name }).id, "id");
  const members = call.claim(call.members(groupId));
  if (members.length === 0) throw new Error(`no group ${quote(groupId)}; a row's groups field lists its group ids`);
  for (const member of members) {
    const remaining = member.groupIds.filter((id) => id !== groupId);
    setGroups(call, member, remaining);
  }
}
