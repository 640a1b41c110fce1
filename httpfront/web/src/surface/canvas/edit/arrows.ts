import { alongPath, type End, ends, extentOf, isSolid, pathOf, type SceneElement } from "../scene/element";
import {
  type Box,
  between,
  boxAround,
  center,
  clamp,
  covers,
  crosses,
  distance,
  encloses,
  fractionsOf,
  grow,
  midpoint,
  overlap,
  type Point,
  pointAt,
  shift,
  union,
} from "../scene/geometry";
import { fitLabel } from "./labels";
import { curvedRoute, elbowRoute, steppedRoute, type Terminal, through, tipGap } from "./routes";
import type { Transaction } from "./transaction";

/** The space that a route keeps from what it passes. */
const clearance = 12;

/** The arrow's points, starting from this end. */
const pathFrom = (arrow: SceneElement, end: End) => (end === "startBinding" ? pathOf(arrow) : pathOf(arrow).reverse());

/**
 * Where this end of the arrow belongs now. `was` is its target before the edit: an arrow that the user
 * drew off centre keeps heading for the same part of the target.
 */
function terminal(transaction: Transaction, arrow: SceneElement, end: End, was?: SceneElement): Terminal {
  const [tip = [0, 0], next = tip] = pathFrom(arrow, end);
  const binding = arrow[end];
  const outline = transaction.find(binding?.elementId);
  if (!binding || !outline) return { aim: tip, gap: 0 };
  const atCenter = {
    outline,
    aim: center(outline),
    gap: clamp(binding.gap || tipGap, 1, 32),
    port: binding.fixedPoint,
  };
  if (!binding.focus || arrow.elbowed) return atCenter;

  const met = was?.id === outline.id ? was : outline;
  const [dx, dy] = shift(tip, next, -1);
  const [cx, cy] = shift(center(met), next, -1);
  const nearest = between(next, tip, (dx * cx + dy * cy) / (dx * dx + dy * dy || 1));
  return covers(met, nearest) ? { ...atCenter, aim: pointAt(outline, fractionsOf(met, nearest)) } : atCenter;
}

const terminals = (transaction: Transaction, arrow: SceneElement, was?: SceneElement) =>
  [terminal(transaction, arrow, "startBinding", was), terminal(transaction, arrow, "endBinding", was)] as const;

/** Whether the arrow should keep out of `other`: not if that is one of its ends, or around or inside one. */
export function obstructs(transaction: Transaction, arrow: SceneElement, other: SceneElement): boolean {
  const extent = extentOf(other);
  const isApart = (end: End) => {
    const target = transaction.find(arrow[end]?.elementId);
    const own = target ? extentOf(target) : boxAround(pathFrom(arrow, end).slice(0, 1));
    return !encloses(extent, own) && !encloses(own, extent);
  };
  return isSolid(other) && ends.every(isApart);
}

function isBlocked(transaction: Transaction, arrow: SceneElement, path: readonly Point[]): boolean {
  return transaction.meets(path, clearance, (other) => obstructs(transaction, arrow, other));
}

function isCluttered(transaction: Transaction, arrow: SceneElement, path: readonly Point[]): boolean {
  const { width = 0, height = 0 } = transaction.labelOf(arrow.id) ?? {};
  const [x, y] = midpoint(path);
  const label = grow({ x: x - width / 2, y: y - height / 2, width, height }, 4);
  return transaction.near(union([boxAround(path), label])).some((other) => {
    if (other.id === arrow.id || other.containerId === arrow.id) return false;
    if (other.points) return crosses(pathOf(other), label);
    if (other.containerId) return crosses(path, other) || overlap(label, other);
    return overlap(label, extentOf(other)) && obstructs(transaction, arrow, other);
  });
}

export function setPath(transaction: Transaction, arrow: SceneElement, path: readonly Point[]): void {
  const [start = [0, 0]] = path;
  // Excalidraw drops an element of no size when it opens a file.
  const visible = path.some((point) => distance(point, start) > 0) ? path : [start, shift(start, [1, 0])];
  transaction.patch(arrow.id, alongPath(visible));
  fitLabel(transaction, arrow.id);
}

/** Binds one end of the arrow to an element, or frees it. */
export function bind(transaction: Transaction, id: string, end: End, target: SceneElement | null): void {
  transaction.patch(id, { [end]: target && { elementId: target.id, focus: 0, gap: tipGap } });
}

/** Runs the arrow through `bends`, or, without any, straight until {@link routeArrows} finds its route. */
export function setBends(transaction: Transaction, id: string, bends?: readonly Point[], was?: SceneElement): void {
  const arrow = transaction.get(id);
  const [from, to] = terminals(transaction, arrow, was);
  setPath(transaction, arrow, through(from, bends ?? [], to));
  if (bends && !arrow.elbowed) transaction.unrouted.delete(id);
  else transaction.unrouted.add(id);
}

/** The path that the arrow would take through `bends`. */
export function pathVia(transaction: Transaction, arrow: SceneElement, bends: readonly Point[]): Point[] {
  const [from, to] = terminals(transaction, arrow);
  return through(from, bends, to);
}

/** Runs an elbow arrow through `bends`, which advance along one axis. It steps sideways halfway between two. */
export function setElbows(transaction: Transaction, id: string, bends: readonly Point[], isLevel: boolean): void {
  const [from, to] = terminals(transaction, transaction.get(id));
  const path = steppedRoute(from, bends, to, isLevel);
  if (!path) return;
  setPath(transaction, transaction.get(id), path);
  pinElbow(transaction, transaction.get(id));
  transaction.unrouted.delete(id);
}

/** Has the arrows that cross a box routed anew, after something was put there. */
export function rerouteAround(transaction: Transaction, box: Box): void {
  for (const arrow of transaction.near(box)) {
    const isOurs = !arrow.locked && ends.every((end) => arrow[end]);
    if (isOurs && crosses(pathOf(arrow), box) && isBlocked(transaction, arrow, pathOf(arrow)))
      setBends(transaction, arrow.id);
  }
}

/** Keeps an arrow on a target that has moved or changed size since it `was`. */
export function follow(transaction: Transaction, arrow: SceneElement, was: SceneElement): void {
  const path = pathOf(arrow);
  const bends = path.slice(1, -1);
  const chord = [...path.slice(0, 1), ...path.slice(-1)];
  // Bends that only led around something are chosen anew.
  if (bends.length === 0 || arrow.elbowed || isBlocked(transaction, arrow, chord)) {
    setBends(transaction, arrow.id, undefined, was);
    return;
  }
  // Bends that somebody chose are kept, each moving as much as it is near the end that moved.
  const moved = shift(center(transaction.get(was.id)), center(was), -1);
  const [first = 0, last = 0] = ends.map((end) => Number(arrow[end]?.elementId === was.id));
  const share = (i: number) => first + ((last - first) * (i + 1)) / (bends.length + 1);
  const carried = bends.map((bend, i) => shift(bend, moved, share(i)));
  setBends(transaction, arrow.id, carried, was);
}

/** Finds a route for each arrow that needs one, around boxes and clear of arrows between the same two elements. */
export function routeArrows(transaction: Transaction): void {
  for (const id of transaction.unrouted) {
    transaction.unrouted.delete(id);
    const arrow = transaction.find(id);
    if (!arrow) continue;
    const [from, to] = terminals(transaction, arrow);
    if (!arrow.elbowed && !(from.outline && to.outline)) continue;
    const path = (arrow.elbowed ? elbowRoute : curvedRoute)(from, to, {
      isBlocked: (candidate) => isBlocked(transaction, arrow, candidate),
      isCluttered: (candidate) => isCluttered(transaction, arrow, candidate),
      taken: parallelArrows(transaction, arrow).map((twin) => midpoint(pathOf(twin))),
      label: transaction.labelOf(id) ?? { width: 0, height: 0 },
    });
    setPath(transaction, arrow, path);
    if (arrow.elbowed) pinElbow(transaction, transaction.get(id));
  }
}

function parallelArrows(transaction: Transaction, arrow: SceneElement): SceneElement[] {
  const pairOf = (other: SceneElement) => JSON.stringify(ends.map((end) => other[end]?.elementId).sort());
  const pair = pairOf(arrow);
  return transaction
    .arrowsAt(arrow.endBinding?.elementId ?? "")
    .filter((other) => other.id !== arrow.id && !transaction.unrouted.has(other.id) && pairOf(other) === pair);
}

/** Excalidraw holds an elbow arrow by fixed points on its targets, and drops a binding that has none. */
function pinElbow(transaction: Transaction, arrow: SceneElement): void {
  transaction.patch(arrow.id, { fixedSegments: null });
  for (const end of ends) {
    const [binding, target] = [arrow[end], transaction.find(arrow[end]?.elementId)];
    const [tip] = pathFrom(arrow, end);
    if (!binding || !target || !tip) continue;
    transaction.patch(arrow.id, { [end]: { ...binding, fixedPoint: fractionsOf(target, tip) } });
  }
}
