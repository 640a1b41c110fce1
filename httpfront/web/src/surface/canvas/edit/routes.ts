import {
  type Box,
  between,
  center,
  crosses,
  distance,
  grow,
  midpoint,
  type Outline,
  type Point,
  pointAt,
  pointNearOutline,
  segmentsOf,
  shift,
} from "../scene/geometry";

/** The space between an arrow's tip and its target. */
export const tipGap = 6;

/** How many clear but cluttered curves to pass over before settling for the first. */
const maxClutteredCurves = 8;

/** How far an elbow arrow runs straight out of a box. */
const elbowExitLength = 30;

/** The cost of an elbow arrow that runs through its own box. */
const throughOwnBoxCost = 1e9;

/** Where an arrow starts or ends: on an outline, or, with none, at the point itself. */
export interface Terminal {
  outline?: Outline;
  /** The point that the arrow heads for. */
  aim: Point;
  gap: number;
  /** Where an elbow arrow met the outline so far, as fractions of its size. */
  port?: Point | null;
}

export interface Surroundings {
  /** Whether the path crosses or grazes a box. */
  isBlocked(path: readonly Point[]): boolean;
  /** Whether the path crosses a label, or would put its own label on something. */
  isCluttered(path: readonly Point[]): boolean;
  /** The midpoints of other arrows between the same two elements. */
  taken: readonly Point[];
  /** The size of the arrow's label. */
  label: { width: number; height: number };
}

/** The path from one terminal to the other by way of `bends`. */
export function through(from: Terminal, bends: readonly Point[], to: Terminal): Point[] {
  const tip = ({ outline, aim, gap }: Terminal, next: Point) =>
    outline ? pointNearOutline(outline, next, aim, gap) : aim;
  return [tip(from, bends[0] ?? to.aim), ...bends, tip(to, bends.at(-1) ?? from.aim)];
}

function isClear(path: readonly Point[], { isBlocked, taken, label }: Surroundings): boolean {
  const [x, y] = midpoint(path);
  const crowds = ([u, v]: Point) => Math.abs(u - x) < label.width + 24 && Math.abs(v - y) < label.height + 24;
  return !taken.some(crowds) && !isBlocked(path);
}

/** A straight line if that is clear, or else the gentlest curve that is. Failing both, the straight line. */
export function curvedRoute(from: Terminal, to: Terminal, around: Surroundings): Point[] {
  const options = from.outline && from.outline === to.outline ? loops(from.outline) : bows(through(from, [], to));
  const clear: Point[][] = [];
  let plainest: Point[] | undefined;
  for (const bends of options) {
    const path = through(from, bends, to);
    plainest ??= path;
    if (!isClear(path, around)) continue;
    if (bends.length === 0 || !around.isCluttered(path)) return path;
    if (clear.push(path) === maxClutteredCurves) break;
  }
  return clear[0] ?? plainest ?? [];
}

/** Bends to either side of the line, ever further out, starting with none. */
function* bows([start = [0, 0], end = start]: readonly Point[]): Generator<Point[]> {
  yield [];
  const length = distance(start, end) || 1;
  const sideways: Point = [(end[1] - start[1]) / length, (start[0] - end[0]) / length];
  for (const reach of [40, 70, 100, 140, 190, 250, 330, 450]) {
    for (const stops of [[0.5], [0.2, 0.8], [0.03, 0.5, 0.97]]) {
      for (const side of [1, -1]) yield stops.map((t) => shift(between(start, end, t), sideways, side * reach));
    }
  }
}

/** Bends that lead out of a box and back in, over each side in turn. */
function* loops(box: Box): Generator<Point[]> {
  const [x, y] = center(box);
  for (const reach of [40, 80]) {
    const [across, down] = [box.width / 2 + reach, box.height / 2 + reach];
    for (const side of [-1, 1]) {
      yield [-1, 0, 1].map((step) => [x + step * 36, y + side * (down + (step ? 0 : 14))]);
      yield [-1, 0, 1].map((step) => [x - side * (across + (step ? 0 : 14)), y + step * 30]);
    }
  }
}

interface Port {
  tip: Point;
  /** The first corner, a little way out from the tip. */
  exit: Point;
  cost: number;
}

function portsOf({ outline, aim, port }: Terminal): Port[] {
  if (!outline) return [{ tip: aim, exit: aim, cost: 0 }];
  const sides: Point[] = [
    [0, -1],
    [1, 0],
    [0, 1],
    [-1, 0],
  ];
  return sides.map((side) => {
    const [u, v] = port ? shift(port, [-0.5, -0.5]) : [0, 0];
    const inUse = u * side[0] + v * side[1] > Math.abs(u * side[1] + v * side[0]);
    const tip = port && inUse ? pointAt(outline, port) : pointNearOutline(outline, shift(aim, side), aim, tipGap);
    return { tip, exit: shift(tip, side, elbowExitLength), cost: inUse ? -elbowExitLength : 0 };
  });
}

/** The shortest path of level and upright segments, counting corners as extra length, and clear if any is. */
export function elbowRoute(from: Terminal, to: Terminal, around: Surroundings): Point[] {
  const candidates = portsOf(from).flatMap((a) =>
    portsOf(to).flatMap((b) =>
      cornersBetween(a.exit, b.exit).map((corners) => {
        const inner = [a.exit, ...corners, b.exit];
        const path = straighten([a.tip, ...inner, b.tip]);
        const length = segmentsOf([a.tip, ...inner, b.tip]).reduce((sum, [p, q]) => sum + distance(p, q), 0);
        const own = [from, to].filter(({ outline }) => outline && crosses(inner, grow(outline, tipGap + 1))).length;
        const collapsed = distance(a.tip, b.tip) === 0 ? 1 : 0;
        return { path, cost: length + 60 * path.length + a.cost + b.cost + throughOwnBoxCost * (own + collapsed) };
      }),
    ),
  );
  candidates.sort((a, b) => a.cost - b.cost);
  return (
    (candidates.find(({ path, cost }) => cost < throughOwnBoxCost && isClear(path, around)) ?? candidates[0])?.path ??
    []
  );
}

/** Level and upright segments through `bends`, with each sideways step halfway between two. Undefined without bends. */
export function steppedRoute(
  from: Terminal,
  bends: readonly Point[],
  to: Terminal,
  isLevel: boolean,
): Point[] | undefined {
  const [first, last] = [bends[0], bends.at(-1)];
  if (!first || !last) return undefined;
  const tip = ({ outline, aim, gap }: Terminal, [x, y]: Point) =>
    outline ? pointNearOutline(outline, [x, y], isLevel ? [aim[0], y] : [x, aim[1]], gap) : aim;
  const corners = segmentsOf(bends).flatMap(([a, b]) => [...(cornersBetween(a, b)[isLevel ? 0 : 3] ?? []), b]);
  return straighten([tip(from, first), first, ...corners, tip(to, last)]);
}

function cornersBetween([ax, ay]: Point, [bx, by]: Point): Point[][] {
  const [mx, my] = between([ax, ay], [bx, by], 0.5);
  return [
    ...[mx, ax, bx].map((x) => [ay, by].map((y): Point => [x, y])),
    ...[my, ay, by].map((y) => [ax, bx].map((x): Point => [x, y])),
  ];
}

/** Drops the points at which a path of level and upright segments does not turn. */
function straighten(path: readonly Point[]): Point[] {
  const kept: Point[] = [];
  for (const point of path) {
    const [before, last] = [kept.at(-2), kept.at(-1)];
    const inLine = (axis: 0 | 1) => before?.[axis] === point[axis] && last?.[axis] === point[axis];
    if (inLine(0) || inLine(1)) kept.pop();
    kept.push(point);
  }
  return kept;
}
