import { alongPath, boxOf, isFrame, isShape, type SceneElement, shapeTypes } from "../scene/element";
import { grow } from "../scene/geometry";
import { roundnessOf } from "../scene/style";
import type { Call } from "./call";
import { type Fields, fieldsOf, setFields } from "./fields";
import { naturalSize, placeLabel, textFields } from "./labels";
import { flatten, name, names, oneOf, read, required } from "./payload";
import { extentOfAll, offsetOfNew, positionFields, translate } from "./position";

type Payload = Record<string, unknown>;

const lineFields = { startBinding: null, endBinding: null, startArrowhead: null, endArrowhead: null };

const blanks: Record<string, Partial<SceneElement>> = {
  text: { ...textFields, textAlign: "left", verticalAlign: "top" },
  line: lineFields,
  arrow: { ...lineFields, endArrowhead: "arrow", elbowed: false, roundness: roundnessOf("arrow") },
  frame: { name: null, width: 600, height: 400, roughness: 0, strokeColor: "#bbb" },
};

/** The space between a surrounding box and what it surrounds. */
const inset = 30;

export function add(call: Call, payload: Payload): void {
  const { type: typeName = "rectangle", ...rest } = flatten(payload);
  const { type = "" } = read({ type: typeName }, { type: oneOf(...shapeTypes, ...Object.keys(blanks)) });
  const schema = { id: name, ...fieldsOf(type), ...positionFields, around: names };
  const { id: chosen, x, y, rightOf, leftOf, above, below, gap, around, ...fields } = read(rest, schema);
  const position = { x, y, rightOf, leftOf, above, below, gap };
  const isPlaced = [x, y, rightOf, leftOf, above, below].some((value) => value !== undefined);

  if (type === "text") required(fields.text, "text");
  if (type === "line") required(fields.points, "points");
  if (type === "arrow" && !fields.points && !(fields.from && fields.to)) {
    throw new Error("an arrow needs from and to, or points");
  }
  if (around && (isPlaced || (type !== "rectangle" && type !== "frame"))) {
    throw new Error("around is for a rectangle or a frame, and takes the place of a position");
  }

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
  translate(call, [sized], offsetOfNew(call, boxOf(sized), [sized], position));
}

/** Fits a new frame or rectangle around elements, beneath them, with room for its title. */
function surround(call: Call, element: SceneElement, members: SceneElement[], fields: Fields): void {
  if (members.some(({ id }) => id === element.id)) throw new Error("around must name other elements");
  const box = grow(extentOfAll(members), inset);
  call.patch(element.id, box);
  if (isFrame(element)) {
    setFields(call, element.id, fields);
    for (const member of members.filter((other) => !isFrame(other))) {
      call.patch(member.id, { frameId: element.id });
      placeLabel(call, member.id);
    }
    return;
  }
  setFields(call, element.id, { verticalAlign: "top", rounded: false, ...fields });
  const title = call.labelOf(element.id)?.height ?? 0;
  setFields(call, element.id, { y: box.y - title, height: box.height + title });
  call.sink(element.id, [...members, ...call.near(box).filter((other) => other.points)]);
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
  setFields(call, element.id, fields);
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
