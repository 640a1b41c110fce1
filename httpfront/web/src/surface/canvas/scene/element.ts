import { type Box, boxAround, center, curveThrough, type Point, rotate, union } from "./geometry";

export interface Binding {
  elementId: string;
  focus: number;
  gap: number;
  /** Where an elbow arrow meets its target, as fractions of the target's size. */
  fixedPoint?: Point | null;
}

/** The fields of an Excalidraw element that Easel reads, as one flat shape. Other fields are kept unchanged. */
export interface SceneElement extends Box {
  id: string;
  type: string;
  angle: number;
  version: number;
  versionNonce: number;
  updated: number;
  index: string | null;
  seed: number;
  isDeleted: boolean;
  locked: boolean;
  link: string | null;
  groupIds: readonly string[];
  frameId: string | null;
  boundElements: readonly { id: string; type: string }[] | null;
  strokeColor: string;
  backgroundColor: string;
  fillStyle: string;
  strokeWidth: number;
  strokeStyle: string;
  roughness: number;
  opacity: number;
  roundness: { type: number } | null;

  /** As wrapped; `originalText` is as typed. */
  text?: string;
  originalText?: string;
  fontSize?: number;
  fontFamily?: number;
  lineHeight?: number;
  textAlign?: string;
  verticalAlign?: string;
  autoResize?: boolean;
  containerId?: string | null;

  /** Relative to `x` and `y`, which are the first point and not a corner. */
  points?: readonly Point[];
  startBinding?: Binding | null;
  endBinding?: Binding | null;
  startArrowhead?: string | null;
  endArrowhead?: string | null;
  elbowed?: boolean;
  fixedSegments?: readonly unknown[] | null;

  name?: string | null;
  fileId?: string | null;
  crop?: unknown;
}

export const ends = ["startBinding", "endBinding"] as const;
export type End = (typeof ends)[number];

export const shapeTypes = ["rectangle", "ellipse", "diamond"] as const;

export const isShape = (element: SceneElement) => shapeTypes.some((type) => type === element.type);
export const isFrame = (element: SceneElement) => element.type === "frame" || element.type === "magicframe";
export const isLinear = (element: SceneElement) => element.type === "arrow" || element.type === "line";

/** Whether the element fills its box: arrows can bind to it and go around it. */
export const isSolid = (element: SceneElement) => !element.points && !element.containerId;

/** The corners of a line, arrow or stroke on the canvas. */
export function pathOf(element: SceneElement): Point[] {
  const path = (element.points ?? []).map(([x, y]): Point => [element.x + x, element.y + y]);
  if (!element.angle) return path;
  const pivot = center(boxAround(path));
  return path.map((point) => rotate(point, pivot, element.angle));
}

/** A line or an arrow as Excalidraw draws it, which is a curve if it is rounded. */
export const lineOf = (element: SceneElement): Point[] =>
  element.roundness && !element.elbowed ? curveThrough(pathOf(element)) : pathOf(element);

/** The first and the last point of a line or an arrow. */
export function tipsOf(element: SceneElement): [Point, Point] {
  const path = pathOf(element);
  const [start = [element.x, element.y]] = path;
  return [start, path.at(-1) ?? start];
}

/** The fields that make an element follow `path`. */
export function alongPath(path: readonly Point[]): Partial<SceneElement> {
  const [x, y] = path[0] ?? [0, 0];
  const { width, height } = boxAround(path);
  return { x, y, width, height, angle: 0, points: path.map((point) => [point[0] - x, point[1] - y]) };
}

/** Position and size as the model reads and writes them: the top left corner, before a shape's rotation. */
export function boxOf(element: SceneElement): Box {
  const { x, y, width, height } = element.points?.length ? boxAround(pathOf(element)) : element;
  return { x, y, width, height };
}

/** The upright box that the element covers. */
export function extentOf(element: SceneElement): Box {
  const box = boxOf(element);
  if (!element.angle || element.points) return box;
  const [cos, sin] = [Math.abs(Math.cos(element.angle)), Math.abs(Math.sin(element.angle))];
  const [width, height] = [box.width * cos + box.height * sin, box.width * sin + box.height * cos];
  const [x, y] = center(box);
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export const extentOfAll = (elements: readonly SceneElement[]) => union(elements.map(extentOf));

export const randomInteger = () => Math.floor(Math.random() * 2 ** 31);

/** Short, because the model reads and repeats it. */
export const randomId = () => Math.random().toString(36).slice(2, 10);

/** The fields whose values differ. */
export function differingFields<T extends object>(a: T, b: T): (keyof T)[] {
  const fields = Object.keys({ ...a, ...b }) as (keyof T)[];
  return fields.filter((field) => a[field] !== b[field] && JSON.stringify(a[field]) !== JSON.stringify(b[field]));
}

/** Fields that Excalidraw changes without an edit; `status` says whether an image could be decoded. */
export const internalFields: ReadonlySet<string> = new Set(["version", "versionNonce", "updated", "status"]);

export const isEdited = (before: SceneElement, after: SceneElement) =>
  differingFields(before, after).some((field) => !internalFields.has(field));
