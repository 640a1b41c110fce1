import { alongPath, boxOf, isFrame, isLinear, isShape, pathOf, type SceneElement, shapeTypes } from "../scene/element";
import { fractionsOf, pointAt, sameBox } from "../scene/geometry";
import { fonts, labelColorOf, roundnessOf } from "../scene/style";
import { bind, follow, setBends } from "./arrows";
import type { Call } from "./call";
import { fitFreeLabel } from "./free-label";
import { addLabel, fitLabel, fitText, widenForLabel } from "./labels";
import * as check from "./payload";
import { translate } from "./translate";

const arrowheadNames = check.oneOf(
  ...["none", "arrow", "triangle", "triangle_outline", "bar", "circle", "circle_outline", "diamond"],
  ...["diamond_outline", "crowfoot_one", "crowfoot_many", "crowfoot_one_or_many"],
);
const arrowhead = (value: unknown) => (value === null || value === "none" ? null : arrowheadNames(value));

/** Rows give the fonts that have no name here by Excalidraw's number. */
const font = (value: unknown) =>
  [1, 2, 3, 5, 6, 7, 8, 9].find((id) => id === value) ?? fonts[check.oneOf("hand", "normal", "code")(value)];

const link: check.Check<string> = (value) => {
  if (/^https?:\/\/\S+$/.test(check.text(value))) return String(value);
  throw new Error("must be an http or https address");
};

const placeFields = { x: check.coordinate, y: check.coordinate, width: check.length, height: check.length };
const plainFields = {
  strokeColor: check.color(0),
  backgroundColor: check.color(1),
  fillStyle: check.oneOf("solid", "hachure", "cross-hatch", "zigzag"),
  strokeWidth: check.number(0.5, 20),
  strokeStyle: check.oneOf("solid", "dashed", "dotted"),
  roughness: check.number(0, 2),
  opacity: check.number(0, 100),
  link: check.orNull(link),
};
const fontFields = {
  fontSize: check.number(4, 400),
  fontFamily: font,
  textAlign: check.oneOf("left", "center", "right"),
  verticalAlign: check.oneOf("top", "middle", "bottom"),
};
const wordFields = { text: check.text, textColor: check.color(0), ...fontFields };
const headFields = { startArrowhead: arrowhead, endArrowhead: arrowhead, elbowed: check.flag };
const arrowFields = { from: check.orNull(check.name), to: check.orNull(check.name), ...headFields };
const lineFields = { points: check.path, rounded: check.flag };
const turnFields = { angle: check.number(-360, 360) };
const shapeFields = { type: check.oneOf(...shapeTypes), rounded: check.flag, ...turnFields };

const allFields = { ...placeFields, ...plainFields, ...wordFields, ...arrowFields, ...lineFields, ...shapeFields };
export type Fields = check.Checked<typeof allFields>;

/** The fields that an element of this type takes. */
export function fieldsOf(type: string): typeof allFields {
  const common = { ...placeFields, ...plainFields };
  const byType: Record<string, object> = {
    ...Object.fromEntries(shapeTypes.map((shape) => [shape, { ...wordFields, ...common, ...shapeFields }])),
    text: { ...wordFields, ...common, ...turnFields },
    arrow: { ...wordFields, ...common, ...lineFields, ...arrowFields },
    line: { ...common, ...lineFields },
    freedraw: common,
    frame: { text: check.text, ...placeFields },
  };
  // Typed as the whole, so that one function can apply whichever fields pass.
  return (byType[type] ?? { ...common, ...turnFields }) as typeof allFields;
}

function pick<Schema extends object>(fields: Fields, schema: Schema): Pick<Fields, keyof Schema & keyof Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([field]) => field in schema)) as Fields;
}

const hasAny = (fields: Fields, schema: object) => Object.keys(fields).some((field) => field in schema);

/** Sets the fields of an element, and makes its label and arrows follow. */
export function setFields(call: Call, id: string, fields: Fields): void {
  const was = call.get(id);
  const freeLabel = call.freeLabelOf(id);
  setStyle(call, was, fields);
  setWords(call, was, fields);
  resize(call, call.get(id), fields);
  if (isShape(was) && was.width > 0 && fields.text && !fields.width) widenForLabel(call, id);
  if (isLinear(was)) setRoute(call, call.get(id), fields);

  if (hasAny(fields, { ...wordFields, ...shapeFields, width: true, height: true })) {
    if (was.type === "text") fitText(call, id);
    else if (freeLabel) fitFreeLabel(call, was, freeLabel);
    else fitLabel(call, id);
  }
  const now = call.get(id);
  if (!sameBox(was, now) || was.angle !== now.angle || was.type !== now.type) {
    for (const arrow of call.arrowsAt(id)) follow(call, arrow, was);
  }
  const { x, y } = boxOf(now);
  translate(call, [now], [(fields.x ?? x) - x, (fields.y ?? y) - y]);
}

function setStyle(call: Call, element: SceneElement, fields: Fields): void {
  const { type = element.type, angle, elbowed } = fields;
  const rounded = fields.rounded ?? (elbowed === undefined ? element.roundness !== null : !elbowed);
  call.patch(element.id, {
    ...pick(fields, { ...plainFields, ...headFields }),
    ...(hasAny(fields, { type, rounded, elbowed }) && { type, roundness: rounded ? roundnessOf(type) : null }),
    ...(angle !== undefined && { angle: (((angle + 360) % 360) * Math.PI) / 180 }),
  });
}

function setWords(call: Call, element: SceneElement, fields: Fields): void {
  const { text } = fields;
  if (isFrame(element)) {
    if (text !== undefined) call.patch(element.id, { name: text || null });
    return;
  }
  let words = call.wordsOf(element);
  if (words && hasAny(fields, wordFields)) call.claim(call.subjectsOf([words.id]));
  if (text?.trim() === "") {
    if (words === element) throw new Error("a text element cannot be empty; use delete");
    if (words) call.remove(words.id);
    return;
  }
  if (text && (isShape(element) || element.type === "arrow")) words ??= addLabel(call, call.get(element.id));
  if (!words) return;
  // A label follows a new colour of its container, unless it was given one of its own.
  const isPlain = words !== element && [element.strokeColor, labelColorOf(element)].includes(words.strokeColor);
  const follows = isPlain && hasAny(fields, { strokeColor: true, backgroundColor: true, fillStyle: true });
  const color = fields.textColor ?? (follows ? labelColorOf(call.get(element.id)) : undefined);
  call.patch(words.id, {
    ...pick(fields, { ...fontFields, opacity: true }),
    ...(text && { originalText: text.replace(/\r\n?/g, "\n") }),
    ...(fields.fontFamily && { lineHeight: undefined }),
    ...(color && { strokeColor: color }),
  });
}

function resize(call: Call, element: SceneElement, fields: Fields): void {
  if (!hasAny(fields, { width: true, height: true })) return;
  const box = boxOf(element);
  const { width = box.width, height = box.height } = fields;
  if (element.points) {
    const scaled = pathOf(element).map((point) => pointAt({ ...box, width, height }, fractionsOf(box, point)));
    call.patch(element.id, alongPath(scaled));
  } else {
    call.patch(element.id, { width, height, ...(element.type === "text" && fields.width && { autoResize: false }) });
  }
}

function setRoute(call: Call, line: SceneElement, fields: Fields): void {
  const { from, to, points } = fields;
  if (points) call.patch(line.id, alongPath(points));
  if (line.type !== "arrow") return;
  if (from !== undefined) bind(call, line.id, "startBinding", from === null ? null : call.bindable(from));
  if (to !== undefined) bind(call, line.id, "endBinding", to === null ? null : call.bindable(to));
  if (points || hasAny(fields, { width: true, height: true })) {
    setBends(call, line.id, pathOf(call.get(line.id)).slice(1, -1));
  } else if (from || to || fields.elbowed !== undefined) {
    setBends(call, line.id);
  }
}
