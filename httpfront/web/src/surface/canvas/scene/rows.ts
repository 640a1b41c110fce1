import type { ElementRow, ReadValues } from "../../contract";
import { bytesOf } from "../../kit/excerpt";
import { boxOf, isFrame, isLinear, pathOf, type SceneElement } from "./element";
import type { Scene } from "./scene";
import { arrowFontSize, defaultFont, defaultStyle, fonts, labelColorOf } from "./style";

/** Rows leave out longer paths, which the model understands better from a picture. */
const maxPoints = 12;

/** What the model learns of an element, in the words that `update` takes. Absent fields are undefined. */
export function rowOf(scene: Scene, element: SceneElement): ElementRow {
  const { x, y, width, height } = boxOf(element);
  const words = element.type === "text" ? element : scene.labelOf(element.id);
  const from = scene.find(element.startBinding?.elementId)?.id;
  const to = scene.find(element.endBinding?.elementId)?.id;
  const links = scene.arrowsAt(element.id).map((arrow) => ({
    arrow: arrow.id,
    ...(arrow.startBinding?.elementId === element.id
      ? { to: arrow.endBinding?.elementId ?? null }
      : { from: arrow.startBinding?.elementId ?? null }),
  }));
  const path = isLinear(element) && !(from && to) ? pathOf(element) : [];
  return {
    id: element.id,
    type: element.type,
    text: scene.wordsOf(element)?.originalText ?? element.name ?? undefined,
    x: Math.round(x),
    y: Math.round(y),
    width: Math.round(width),
    height: Math.round(height),
    angle: element.points ? undefined : Math.round((element.angle * 180) / Math.PI) || undefined,
    from,
    to,
    points: path.length > 0 && path.length <= maxPoints ? path.map((point) => point.map(Math.round)) : undefined,
    style: isFrame(element) ? undefined : styleOf(element, words),
    groups: element.groupIds.length > 0 ? element.groupIds : undefined,
    inside: scene.shapeUnder(element.id)?.id,
    frame: element.frameId ?? undefined,
    link: element.link ?? undefined,
    locked: element.locked || undefined,
    links: links.length > 0 ? links : undefined,
  };
}

function styleOf(element: SceneElement, words: SceneElement | undefined): ElementRow["style"] {
  const style: Record<string, unknown> = {};
  const addIfUnusual = (field: string, value: unknown, usual: unknown) => {
    if (value !== usual) style[field] = value;
  };
  for (const [field, usual] of Object.entries(defaultStyle)) {
    addIfUnusual(field, element[field as keyof typeof defaultStyle], usual);
  }
  const isArrow = element.type === "arrow";
  if (isArrow || element.type === "text") delete style.backgroundColor;
  if (!style.backgroundColor) delete style.fillStyle;
  if (element.type === "rectangle" || element.type === "diamond")
    addIfUnusual("rounded", element.roundness !== null, true);
  if (isArrow) {
    addIfUnusual("startArrowhead", element.startArrowhead ?? "none", "none");
    addIfUnusual("endArrowhead", element.endArrowhead ?? "none", "arrow");
    addIfUnusual("elbowed", element.elbowed ?? false, false);
  }
  if (words) {
    addIfUnusual("fontSize", words.fontSize, isArrow ? arrowFontSize : defaultFont.fontSize);
    addIfUnusual(
      "fontFamily",
      Object.entries(fonts).find(([, id]) => id === words.fontFamily)?.[0] ?? words.fontFamily,
      "hand",
    );
    addIfUnusual("textColor", words.strokeColor, words === element ? element.strokeColor : labelColorOf(element));
    addIfUnusual("textAlign", words.textAlign, words === element ? "left" : "center");
    addIfUnusual("verticalAlign", words.verticalAlign, words === element ? words.verticalAlign : "middle");
  }
  return Object.keys(style).length > 0 ? style : undefined;
}

/**
 * The value by which the user's edits to an element are noticed. It leaves out what changes through its
 * neighbours: a box's arrows, and the route of an arrow that is bound at both ends.
 */
export function fingerprint(row: ElementRow): string {
  const routeFields = row.from && row.to ? { x: 0, y: 0, width: 0, height: 0 } : undefined;
  return JSON.stringify({ ...row, ...routeFields, links: undefined, inside: undefined });
}

/** The host may cut the rows past `budget` bytes, so an edit by the user to one of those stays unseen. */
export function recordRead(readValues: ReadValues, rows: readonly ElementRow[], budget: number): void {
  for (const row of rows) {
    if (budget >= 0) budget -= bytesOf(row);
    const value = fingerprint(row);
    if (budget >= 0 || !readValues.isStale(row.id, value)) readValues.remember(row.id, value);
  }
}
