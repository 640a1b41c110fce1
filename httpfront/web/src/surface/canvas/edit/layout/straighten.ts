import { extentOf, type SceneElement } from "../../scene/element";
import {
  type Box,
  between,
  boxAround,
  countCrossings,
  crosses,
  curveThrough,
  distance,
  grow,
  midpoint,
  overlap,
  type Point,
  segmentsOf,
  union,
} from "../../scene/geometry";
import { obstructs, pathVia, setBends, setElbows } from "../arrows";
import { setOnArrow } from "../labels";
import type { Transaction } from "../transaction";
import type { Lane } from "./lanes";

/** What each flaw of a route costs. An adjustment is kept if the route costs no more for it. */
const costs = {
  throughBox: 1000,
  coveredLabel: 300,
  crossing: 100,
  throughContainer: 60,
  throughWords: 20,
  twin: 20,
  sharpness: 4,
  bend: 1,
};

/** The space that a route keeps from what it passes. */
const clearance = 8;

interface Route {
  arrow: SceneElement;
  bends: Point[];
  /** As Excalidraw draws it. */
  line: Point[];
  label?: Box;
  sharpness: number;
  middle: Point;
  extent: Box;
}

/** Runs each arrow along its lane, with as few of the bends as keep it clear. */
export function straighten(
  transaction: Transaction,
  lanes: readonly Lane[],
  containers: readonly SceneElement[],
  isLevel: boolean,
): void {
  const judge = new Judge(transaction, containers);
  const curved = lanes
    .filter(({ edge }) => !edge.arrow.elbowed)
    .map((lane) => ({ ...lane, bends: withoutStraights(lane) }));
  for (const lane of lanes.filter(({ edge }) => edge.arrow.elbowed)) {
    setElbows(transaction, lane.edge.arrow.id, withoutStraights(lane), isLevel);
  }
  for (const lane of curved) judge.accept(routeOf(transaction, lane));
  for (const lane of curved.toSorted((a, b) => a.bends.length - b.bends.length))
    judge.accept(simplest(transaction, judge, lane));
  for (const { arrow, bends } of judge.routes.values()) setBends(transaction, arrow.id, bends);
}

function simplest(transaction: Transaction, judge: Judge, lane: Lane): Route {
  const trial = (course: Lane, isTight = false) => {
    const route = routeOf(transaction, course, isTight);
    return { course, route, cost: judge.costOf(route) };
  };
  const straight = trial({ ...lane, bends: [] });
  if (straight.cost === 0) return straight.route;
  let best = trial(lane);
  const consider = (course: Lane) => {
    const other = trial(course);
    if (other.cost <= best.cost) best = other;
  };
  const dropBends = () => {
    for (const bend of best.course.bends)
      consider({ ...best.course, bends: best.course.bends.filter((each) => each !== bend) });
  };
  dropBends();
  for (let pass = 0; pass < 2; pass++) {
    for (const index of best.course.bends.keys()) consider(relaxed(transaction, best.course, index));
  }
  dropBends();
  const last =
    best.route.sharpness < 3 && best.cost < costs.crossing ? [] : [trial(best.course, true), trial(lane, true)];
  return [straight, best, ...last].reduce((a, b) => (b.cost < a.cost ? b : a)).route;
}

/** Moves one bend part of the way to the middle of its neighbours, as in a string that is pulled. */
function relaxed(transaction: Transaction, lane: Lane, index: number): Lane {
  const [before, bend, after] = pathVia(transaction, transaction.get(lane.edge.arrow.id), lane.bends).slice(index);
  if (!before || !bend || !after) return lane;
  const eased = between(bend, between(before, after, 0.5), 0.3);
  return { ...lane, bends: lane.bends.with(index, eased), label: bend === lane.label ? eased : lane.label };
}

/** The sum of the squared turns, in radians, so that one sharp turn is worse than several soft ones. */
function sharpnessOf(path: readonly Point[]): number {
  const headings = segmentsOf(path).map(([a, b]) => Math.atan2(b[1] - a[1], b[0] - a[0]));
  const turns = headings.slice(1).map((heading, i) => Math.acos(Math.cos(heading - (headings[i] ?? heading))));
  return turns.reduce((sum, turn) => sum + turn ** 2, 0);
}

function withoutStraights({ bends, label }: Lane): Point[] {
  return bends.filter((bend, index) => {
    const [before, after] = [bends[index - 1], bends[index + 1]];
    return (
      bend === label ||
      !before ||
      !after ||
      distance(before, bend) + distance(bend, after) > distance(before, after) + 0.01
    );
  });
}

function routeOf(transaction: Transaction, { edge, bends, label }: Lane, isTight = false): Route {
  const arrow = transaction.get(edge.arrow.id);
  const plain = pathVia(transaction, arrow, bends);
  const path = centredOn(isTight ? withTightCorners(plain) : plain, label);
  const line = arrow.roundness ? curveThrough(path) : path;
  const [x, y] = midpoint(path);
  const text = transaction.labelOf(arrow.id);
  const { width = 0, height = 0 } = text ? setOnArrow(transaction, text, boxAround(path)) : {};
  const box = { x: x - width / 2, y: y - height / 2, width, height };
  const extent = grow(union([boxAround(line), box]), clearance);
  return {
    arrow,
    bends: path.slice(1, -1),
    line,
    label: edge.label && box,
    sharpness: sharpnessOf(path) + sharpnessOf(line),
    middle: [x, y],
    extent,
  };
}

/** A curve swings wide at the end of a long segment, unless a further point holds it in. */
function withTightCorners(path: readonly Point[]): Point[] {
  const inner = segmentsOf(path).flatMap(([a, b]) => {
    const length = distance(a, b);
    const stops = [30, 110, 400, 1400].filter((stop) => length > 3 * stop).map((stop) => stop / length);
    return [...[...stops, ...stops.map((t) => 1 - t).reverse()].map((t) => between(a, b, t)), b];
  });
  return [...path.slice(0, 1), ...inner];
}

/** Excalidraw shows a label on the middle point, so the shorter side gets further points on its longest segments. */
function centredOn(path: readonly Point[], label: Point | undefined): Point[] {
  const index = label ? path.indexOf(label) : -1;
  if (index < 0) return [...path];
  const [before, after] = [path.slice(0, index + 1), path.slice(index)];
  while (before.length !== after.length) {
    const side = before.length < after.length ? before : after;
    const [a, b] = segmentsOf(side).reduce((p, q) => (distance(q[0], q[1]) > distance(p[0], p[1]) ? q : p));
    side.splice(side.indexOf(b), 0, between(a, b, 0.5));
  }
  return [...before, ...after.slice(1)];
}

/** The routes so far, against which another is priced. */
class Judge {
  readonly routes = new Map<string, Route>();
  readonly #containers: Set<string>;

  constructor(
    private readonly transaction: Transaction,
    containers: readonly SceneElement[],
  ) {
    this.#containers = new Set(containers.map(({ id }) => id));
  }

  accept(route: Route): void {
    this.routes.set(route.arrow.id, route);
  }

  costOf({ arrow, bends, sharpness, line, label, middle, extent }: Route): number {
    let cost = costs.bend * bends.length + costs.sharpness * sharpness;
    for (const other of this.transaction.solidsNear(extent)) {
      const box = extentOf(other);
      const isContainer = this.#containers.has(other.id);
      const title = isContainer ? this.transaction.titleOf(other.id) : undefined;
      if (title && crosses(line, title)) cost += costs.throughWords;
      if (label && overlap(label, grow(title ?? box, 4)) && (title || !isContainer)) cost += costs.coveredLabel;
      if (!crosses(line, grow(box, clearance)) || !obstructs(this.transaction, arrow, other)) continue;
      const isWords = this.#containers.has(this.transaction.shapeUnder(other.id)?.id ?? "");
      cost += isContainer ? costs.throughContainer : isWords ? costs.throughWords : costs.throughBox;
    }
    for (const other of this.routes.values()) {
      if (other.arrow.id === arrow.id || !overlap(extent, other.extent)) continue;
      cost += costs.crossing * countCrossings(line, other.line);
      if (label && other.label && overlap(grow(label, 2), other.label)) cost += costs.coveredLabel;
      if ((label && crosses(other.line, label)) || (other.label && crosses(line, other.label)))
        cost += costs.throughWords;
      if (distance(middle, other.middle) < 2 * clearance) cost += costs.twin;
    }
    return cost;
  }
}
