import { isSolid, pathOf, type SceneElement } from "../scene/element";
import { type Box, center, encloses, midpoint, rotate } from "../scene/geometry";
import { arrowFontSize, defaultFont, labelColorOf } from "../scene/style";
import type { Font, Transaction } from "./transaction";

/** Excalidraw's own space between a label and its box. Using the same keeps the wrapping when the user edits. */
const padding = 5;

/** A new box is at least this large, so that boxes with short labels match. */
const usualSize = { width: 160, height: 80 };

/** A new box widens until its label is this many ems long, and then wraps it. */
const usualMeasure = 13;

/** How much wider and higher a shape is than the largest rectangle inside it. */
export const shapeToTextRatio = ({ type }: SceneElement) =>
  type === "diamond" ? 2 : type === "ellipse" ? Math.SQRT2 : 1;

const fontOf = (text: SceneElement): Font => ({
  fontSize: text.fontSize ?? defaultFont.fontSize,
  fontFamily: text.fontFamily ?? defaultFont.fontFamily,
  lineHeight: text.lineHeight,
});

/** The fields of a text element before it is measured. */
export const textFields = { type: "text", ...defaultFont, autoResize: true, containerId: null } as const;

export function addLabel(transaction: Transaction, container: SceneElement): SceneElement {
  return transaction.add({
    ...textFields,
    ...(container.type === "arrow" && { fontSize: arrowFontSize }),
    containerId: container.id,
    textAlign: "center",
    verticalAlign: "middle",
    strokeColor: labelColorOf(container),
  });
}

/** Measures a text without wrapping it. */
export const setWhole = (transaction: Transaction, text: SceneElement) =>
  transaction.typeset(text.originalText ?? "", fontOf(text));

/** Measures free text; with `autoResize` off it wraps at its width. */
export function fitText(transaction: Transaction, id: string): void {
  const text = transaction.get(id);
  const set = transaction.typeset(text.originalText ?? "", fontOf(text), text.autoResize ? undefined : text.width);
  transaction.patch(id, { ...set, width: text.autoResize ? set.width : text.width });
}

/** A comfortable size for a new shape and its label. */
export function naturalSize(
  transaction: Transaction,
  shape: SceneElement,
  width?: number,
): Pick<Box, "width" | "height"> {
  const label = transaction.labelOf(shape.id);
  if (!label) return { ...usualSize, width: width ?? usualSize.width };
  const font = fontOf(label);
  const ratio = shapeToTextRatio(shape);
  const measure = width ? width / ratio - 2 * padding : (usualMeasure * font.fontSize) / Math.sqrt(ratio);
  const set = transaction.typeset(label.originalText ?? "", font, Math.max(measure, longestWord(transaction, label)));
  const roomy = (length: number, least: number) =>
    Math.max(least, Math.ceil(((length + 2 * padding) * ratio + 20) / 20) * 20);
  return { width: width ?? roomy(set.width, usualSize.width), height: roomy(set.height, usualSize.height) };
}

/** Widens a shape that is too small for a new label, so that it need not grow tall. A locked neighbour prevents it. */
export function widenForLabel(transaction: Transaction, id: string): void {
  const shape = transaction.get(id);
  const label = transaction.labelOf(id);
  if (!label) return;
  const inside = (length: number) => length / shapeToTextRatio(shape) - 2 * padding;
  const { height } = transaction.typeset(label.originalText ?? "", fontOf(label), inside(shape.width));
  if (height <= inside(shape.height)) return;
  const { width } = naturalSize(transaction, shape);
  const needed = { ...shape, width: width + 60 };
  const isInTheWay = (other: SceneElement) => other.locked && isSolid(other) && !encloses(other, needed);
  if (width > shape.width && !transaction.near(needed).some(isInTheWay)) transaction.patch(id, { width });
}

/** Wraps the label anew and grows the shape until it fits, without breaking a word. */
export function fitLabel(transaction: Transaction, id: string): void {
  const container = transaction.get(id);
  const label = transaction.labelOf(id);
  if (!label) return;
  const font = fontOf(label);
  if (container.type === "arrow") {
    transaction.patch(label.id, setOnArrow(transaction, label, container));
  } else {
    const ratio = shapeToTextRatio(container);
    const around = (length: number) => Math.ceil((length + 2 * padding) * ratio);
    const width = Math.max(container.width, around(longestWord(transaction, label)));
    const set = transaction.typeset(label.originalText ?? "", font, width / ratio - 2 * padding);
    transaction.patch(label.id, set);
    transaction.patch(id, { width, height: Math.max(container.height, around(set.height)) });
  }
  placeLabel(transaction, id);
}

/** Puts the label where Excalidraw would, in its container's groups and frame. */
export function placeLabel(transaction: Transaction, id: string): void {
  const container = transaction.get(id);
  const label = transaction.labelOf(id);
  if (!label) return;
  const isArrow = container.type === "arrow";
  const [x, y] = isArrow ? midpoint(pathOf(container)) : labelCenter(container, label);
  const { groupIds, frameId } = container;
  const angle = isArrow ? 0 : container.angle;
  transaction.patch(label.id, { x: x - label.width / 2, y: y - label.height / 2, angle, groupIds, frameId });
}

function labelCenter(shape: SceneElement, label: SceneElement) {
  const lean: Record<string, number> = { left: -1, top: -1, right: 1, bottom: 1 };
  const offset = (align = "", outer: number, inner: number) =>
    ((lean[align] ?? 0) * (outer / shapeToTextRatio(shape) - 2 * padding - inner)) / 2;
  const [x, y] = center(shape);
  const dx = offset(label.textAlign, shape.width, label.width);
  const dy = offset(label.verticalAlign, shape.height, label.height);
  return rotate([x + dx, y + dy], [x, y], shape.angle);
}

/** A label on an arrow of this size. It wraps as in Excalidraw, but sooner on a short level arrow, which it would hide. */
export function setOnArrow(transaction: Transaction, label: SceneElement, arrow: Pick<Box, "width" | "height">) {
  const usual = Math.max(0.7 * arrow.width, 11 * fontOf(label).fontSize);
  const room = arrow.width > 2 * arrow.height ? arrow.width - 40 : usual;
  const whole = setWhole(transaction, label);
  if (whole.width <= Math.min(usual, room)) return whole;
  const measure = Math.max(Math.floor(Math.min(usual, room) / 8) * 8, longestWord(transaction, label));
  return transaction.typeset(label.originalText ?? "", fontOf(label), measure);
}

/** Capped, since an address or a Chinese sentence has no spaces and may break anywhere. */
function longestWord(transaction: Transaction, label: SceneElement): number {
  const font = fontOf(label);
  const words = (label.originalText ?? "").replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ");
  const { width } = transaction.typeset(words.trim().replace(/\s+/g, "\n"), font);
  return Math.ceil(Math.min(width, 20 * font.fontSize)) + 1;
}
