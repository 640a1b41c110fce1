import { alongPath, boxOf, extentOf, isShape, isSolid, type SceneElement, shapeTypes } from "../scene/element";
import { encloses } from "../scene/geometry";
import { roundnessOf } from "../scene/style";
import { rerouteAround } from "./arrows";
import { arrowBetween, insertOnArrow } from "./between";
import type { Call } from "./call";
import { fieldsOf, setFields } from "./fields";
import { naturalSize, textFields } from "./labels";
import { containersOf, withContents } from "./nesting";
import { flatten, name, names, oneOf, read, required } from "./payload";
import { offsetOfNew, positionFields } from "./position";
import { makeRoom } from "./push";
import { surround } from "./surround";
import { translate } from "./translate";

type Payload = Record<string, unknown>;

const lineFields = { startBinding: null, endBinding: null, startArrowhead: null, endArrowhead: null };

const blanks: Record<string, Partial<SceneElement>> = {
  text: { ...textFields, textAlign: "left", verticalAlign: "top" },
  line: lineFields,
  arrow: { ...lineFields, endArrowhead: "arrow", elbowed: false, roundness: roundnessOf("arrow") },
  frame: { name: null, width: 600, height: 400, roughness: 0, strokeColor: "#bbb" },
};

export function add(call: Call, payload: Payload): void {
  const { type: typeName = "rectangle", ...rest } = flatten(payload);
  const { type = "" } = read({ type: typeName }, { type: oneOf(...shapeTypes, ...Object.keys(blanks)) });
  const schema = { id: name, ...fieldsOf(type), ...positionFields, around: names, between: names };
  const {
    id: chosen,
    x,
    y,
    rightOf,
    leftOf,
    above,
    below,
    inside,
    gap,
    around,
    between,
    ...fields
  } = read(rest, schema);
  const position = { x, y, rightOf, leftOf, above, below, inside, gap };
  const isPlaced = [x, y, rightOf, leftOf, above, below, inside].some((value) => value !== undefined);

  if (type === "text") required(fields.text, "text");
  if (type === "line") required(fields.points, "points");
  if (type === "arrow" && !fields.points && !(fields.from && fields.to)) {
    throw new Error("an arrow needs from and to, or points");
  }
  if (around && (isPlaced || (type !== "rectangle" && type !== "frame"))) {
    throw new Error("around is for a rectangle or a frame, and takes the place of a position");
  }

  if (between && (isPlaced || around || type === "line" || type === "arrow")) {
    throw new Error("between is for a shape or a text, and takes the place of a position");
  }
  const arrow = between && arrowBetween(call, between);

  const blank = blanks[type] ?? { roundness: roundnessOf(type) };
  const path = fields.from || fields.points ? alongPath(fields.points ?? [[0, 0]]) : undefined;
  const element = call.add({ id: call.newId(chosen), type, ...blank, ...path });
  const members = around?.flatMap((id) => call.unit(id));
  if (members) {
    surround(call, element, members, fields);
    return;
  }
  setFields(call, element.id, fields);
  if (isShape(element)) {
    const size = naturalSize(call, element, fields.width);
    setFields(call, element.id, { width: size.width, height: fields.height ?? size.height });
  }
  if (path && (!isPlaced || (fields.from && fields.to))) return;
  const sized = call.get(element.id);
  if (arrow) insertOnArrow(call, sized, arrow);
  else translate(call, [sized], offsetOfNew(call, boxOf(sized), [sized], position));
  call.placeTexts([sized]);
}

export function connect(call: Call, payload: Payload): void {
  const fields = flatten(payload);
  required(fields.from, "from");
  required(fields.to, "to");
  add(call, { ...fields, type: "arrow" });
}

export function update(call: Call, { id, ...payload }: Payload): void {
  const element = call.named(read({ id: required(id, "id") }, { id: name }).id ?? "");
  call.claim([element]);
  const { type, ...rest } = flatten(payload);
  const fields = read(type === undefined || type === element.type ? rest : { type, ...rest }, fieldsOf(element.type));
  if (Object.keys(fields).length === 0) throw new Error('fields is empty; give what to change, such as {"text": "…"}');
  const containers = containersOf(call, [element]);
  const contents = withContents(call, [element]);
  setFields(call, element.id, fields);
  if (fields.x !== undefined || fields.y !== undefined) call.placeTexts([element]);

  // A size or a place that the model chose is its own affair. It cannot know how large words come out.
  const [was, box] = [extentOf(element), extentOf(call.get(element.id))];
  const isChosen = [fields.x, fields.y, fields.width, fields.height, fields.angle].some((value) => value !== undefined);
  if (isChosen || !isSolid(element) || encloses(was, box)) return;
  makeRoom(call, { box, was, containers, staying: call.subjectsOf(contents.map(({ id }) => id)) });
  rerouteAround(call, box);
}

/** The ids of an operation that takes `id` or `ids`. */
export const idFields = { id: name, ids: names };
export const idsOf = ({ id, ids = [] }: { id?: string; ids?: string[] }) =>
  required(id ? [id, ...ids] : ids.length > 0 ? ids : undefined, "id or ids");

export function remove(call: Call, payload: Payload): void {
  const ids = idsOf(read(payload, idFields));
  // A label's own id deletes the label alone.
  const labels = new Set(ids.filter((id) => call.find(id)?.containerId));
  const doomed = ids.flatMap((id) => (labels.has(id) ? [] : call.unit(id)));
  call.claim([...doomed, ...call.subjectsOf(labels)]);
  for (const id of [...labels, ...doomed.map((element) => element.id)]) call.remove(id);
}
