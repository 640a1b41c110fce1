export type Point = readonly [x: number, y: number];

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A box that may be drawn as an ellipse or a diamond, and turned about its centre. */
export interface Outline extends Box {
  type?: string;
  angle?: number;
}

export const center = (box: Box): Point => [box.x + box.width / 2, box.y + box.height / 2];
export const distance = (a: Point, b: Point) => Math.hypot(b[0] - a[0], b[1] - a[1]);
export const between = (a: Point, b: Point, t: number): Point => [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t];
export const shift = (point: Point, by: Point, times = 1): Point => [
  point[0] + by[0] * times,
  point[1] + by[1] * times,
];
export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

export function rotate(point: Point, pivot: Point, angle: number): Point {
  const [x, y] = shift(point, pivot, -1);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return shift(pivot, [x * cos - y * sin, x * sin + y * cos]);
}

export function boxAround(points: readonly Point[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export const union = (boxes: readonly Box[]): Box =>
  boxAround(
    boxes.flatMap((box): Point[] => [
      [box.x, box.y],
      [box.x + box.width, box.y + box.height],
    ]),
  );

export const grow = (box: Box, by: number): Box => ({
  x: box.x - by,
  y: box.y - by,
  width: box.width + 2 * by,
  height: box.height + 2 * by,
});

export const moved = (box: Box, [dx, dy]: Point): Box => ({
  x: box.x + dx,
  y: box.y + dy,
  width: box.width,
  height: box.height,
});

export const areaOf = (box: Box) => box.width * box.height;

/** The box as RBush takes it. */
export const boundsOf = ({ x, y, width, height }: Box) => ({ minX: x, minY: y, maxX: x + width, maxY: y + height });

/** How much of `inner` lies in `outer`, from 0 to 1. */
export function shareInside(outer: Box, inner: Box): number {
  const width = Math.min(outer.x + outer.width, inner.x + inner.width) - Math.max(outer.x, inner.x);
  const height = Math.min(outer.y + outer.height, inner.y + inner.height) - Math.max(outer.y, inner.y);
  return width > 0 && height > 0 ? (width * height) / areaOf(inner) : 0;
}

export const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** The shortest distance between two boxes, which is 0 if they touch or overlap. */
export const gapBetween = (a: Box, b: Box) =>
  Math.hypot(
    Math.max(a.x - b.x - b.width, b.x - a.x - a.width, 0),
    Math.max(a.y - b.y - b.height, b.y - a.y - a.height, 0),
  );

export const encloses = (outer: Box, inner: Box) =>
  outer.x <= inner.x &&
  outer.y <= inner.y &&
  outer.x + outer.width >= inner.x + inner.width &&
  outer.y + outer.height >= inner.y + inner.height;

export const sameBox = (a: Box, b: Box) => a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;

/** The point of `outline` at these fractions of its width and height. */
export const pointAt = (outline: Outline, [u, v]: Point): Point =>
  rotate([outline.x + outline.width * u, outline.y + outline.height * v], center(outline), outline.angle ?? 0);

/** The inverse of {@link pointAt}. */
export function fractionsOf(outline: Outline, point: Point): Point {
  const [x, y] = rotate(point, center(outline), -(outline.angle ?? 0));
  return [(x - outline.x) / (outline.width || 1), (y - outline.y) / (outline.height || 1)];
}

/** Whether the point is inside the outline or within about `margin` of it. */
export function covers(outline: Outline, point: Point, margin = 0): boolean {
  const middle = center(outline);
  const [x, y] = shift(rotate(point, middle, -(outline.angle ?? 0)), middle, -1);
  const [a, b] = [outline.width / 2, outline.height / 2];
  if (outline.type === "ellipse") return Math.hypot(x / (a + margin), y / (b + margin)) <= 1;
  if (outline.type === "diamond") return Math.abs(x) * b + Math.abs(y) * a <= a * b + margin * Math.hypot(a, b);
  return Math.abs(x) <= a + margin && Math.abs(y) <= b + margin;
}

/** Where a line from `from` to `aim`, a point within the outline, comes within `gap` of the outline. */
export function pointNearOutline(outline: Outline, from: Point, aim: Point, gap: number): Point {
  const reach = outline.width + outline.height + 2 * gap;
  const length = distance(aim, from);
  // Starting beyond the outline keeps the answer on its edge even when `from` is inside.
  let outside = length ? between(aim, from, reach / length) : shift(aim, [0, -reach]);
  let inside = aim;
  while (distance(inside, outside) > 0.01) {
    const middle = between(inside, outside, 0.5);
    if (covers(outline, middle, gap)) inside = middle;
    else outside = middle;
  }
  return [Math.round(outside[0] * 10) / 10, Math.round(outside[1] * 10) / 10];
}

export const segmentsOf = (path: readonly Point[]) =>
  path.slice(1).map((end, i): [Point, Point] => [path[i] ?? end, end]);

/** Whether any segment of the path passes through the box. */
export function crosses(path: readonly Point[], { x, y, width, height }: Box): boolean {
  return path.some((b, i) => {
    const a = path[i - 1];
    if (!a || Math.max(a[0], b[0]) <= x || Math.min(a[0], b[0]) >= x + width) return false;
    if (Math.max(a[1], b[1]) <= y || Math.min(a[1], b[1]) >= y + height) return false;
    const dx = b[0] - a[0];
    const dy = b[1] - a[1];
    const offLine = Math.abs(dx * (y + height / 2 - a[1]) - dy * (x + width / 2 - a[0]));
    return 2 * offLine < Math.abs(dx) * height + Math.abs(dy) * width;
  });
}

/** How often two paths cross. Meeting at an end does not count. */
export function countCrossings(a: readonly Point[], b: readonly Point[]): number {
  const side = (p: Point, q: Point, r: Point) => (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]) > 0;
  let count = 0;
  for (let i = 1; i < a.length; i++) {
    const [p, q] = [a[i - 1] as Point, a[i] as Point];
    for (let j = 1; j < b.length; j++) {
      const r = b[j - 1] as Point;
      const s = b[j] as Point;
      if (side(p, q, r) !== side(p, q, s) && side(r, s, p) !== side(r, s, q)) count++;
    }
  }
  return count;
}

/** How often any two of the paths cross. */
export function crossingsAmong(paths: readonly (readonly Point[])[]): number {
  const boxed = paths.map((points) => ({ points, box: grow(boxAround(points), 1) }));
  let count = 0;
  for (const [index, a] of boxed.entries()) {
    for (const b of boxed.slice(index + 1)) if (overlap(a.box, b.box)) count += countCrossings(a.points, b.points);
  }
  return count;
}

export const lengthOfAll = (paths: readonly (readonly Point[])[]) =>
  paths.flatMap(segmentsOf).reduce((sum, [a, b]) => sum + distance(a, b), 0);

/** Points along the curve that Excalidraw draws through a rounded path, which is a Catmull-Rom spline. */
export function curveThrough(path: readonly Point[]): Point[] {
  if (path.length < 3) return [...path];
  const samples = segmentsOf(path).flatMap(([start, end], i) => {
    const out = shift(start, shift(end, path[i - 1] ?? start, -1), 1 / 6);
    const into = shift(end, shift(path[i + 2] ?? end, start, -1), -1 / 6);
    return [0.2, 0.4, 0.6, 0.8, 1].map((t) => {
      const middle = between(out, into, t);
      return between(between(between(start, out, t), middle, t), between(middle, between(into, end, t), t), t);
    });
  });
  return [...path.slice(0, 1), ...samples];
}

/** Where Excalidraw puts an arrow's label: on the middle corner, or halfway along the middle segment. */
export function midpoint(path: readonly Point[]): Point {
  const before = path[Math.floor((path.length - 1) / 2)] ?? [0, 0];
  return between(before, path[Math.floor(path.length / 2)] ?? before, 0.5);
}
