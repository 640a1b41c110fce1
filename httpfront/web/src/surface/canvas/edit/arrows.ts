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
import type { Draft } from "./draft";
import { fitLabel } from "./labels";
import { curvedRoute, elbowRoute, steppedRoute, type Terminal, through, tipGap } from "./routes";

/** The space that a route keeps from what it passes. */
const clearance = 12;

/** The arrow's points, starting from this end. */
const pathFrom = (arrow: SceneElement, end: End) => (end === "startBinding" ? pathOf(arrow) : pathOf(arrow).reverse());

/**
 * Where this end of the arrow belongs now. `was` is its target before the change: an arrow that the user
 * drew off centre keeps heading for the same part of the target.
 */
function terminal(draft: Draft, arrow: SceneElement, end: End, was?: SceneElement): Terminal {
  const [tip = [0, 0], next = tip] = pathFrom(arrow, end);
  const binding = arrow[end];
  const outline = draft.find(binding?.elementId);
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

const terminals = (draft: Draft, arrow: SceneElement, was?: SceneElement) =>
  [terminal(draft, arrow, "startBinding", was), terminal(draft, arrow, "endBinding", was)] as const;

/** Whether the arrow should keep out of `other`: not if that is one of its ends, or around or inside one. */
export function obstructs(draft: Draft, arrow: SceneElement, other: SceneElement): boolean {
  const extent = extentOf(other);
  const isApart = (end: End) => {
    const target = draft.find(arrow[end]?.elementId);
    const own = target ? extentOf(target) : boxAround(pathFrom(arrow, end).slice(0, 1));
    return !encloses(extent, own) && !encloses(own, extent);
  };
  return isSolid(other) && ends.every(isApart);
}

function isBlocked(draft: Draft, arrow: SceneElement, path: readonly Point[]): boolean {
  return draft.meets(path, clearance, (other) => obstructs(draft, arrow, other));
}

function isCluttered(draft: Draft, arrow: SceneElement, path: readonly Point[]): boolean {
  const { width = 0, height = 0 } = draft.labelOf(arrow.id) ?? {};
  const [x, y] = midpoint(path);
  const label = grow({ x: x - width / 2, y: y - height / 2, width, height }, 4);
  return draft.near(union([boxAround(path), label])).some((other) => {
    if (other.id === arrow.id || other.containerId === arrow.id) return false;
    if (other.points) return crosses(pathOf(other), label);
    if (other.containerId) return crosses(path, other) || overlap(label, other);
    return overlap(label, extentOf(other)) && obstructs(draft, arrow, other);
  });
}

function setPath(draft: Draft, arrow: SceneElement, path: readonly Point[]): void {
  const [start = [0, 0]] = path;
  // Excalidraw drops an element of no size when it opens a file.
  const visible = path.some((point) => distance(point, start) > 0) ? path : [start, shift(start, [1, 0])];
  draft.patch(arrow.id, alongPath(visible));
  fitLabel(draft, arrow.id);
}

/** Binds one end of the arrow to an element, or frees it. */
export function bind(draft: Draft, id: string, end: End, target: SceneElement | null): void {
  draft.patch(id, { [end]: target && { elementId: target.id, focus: 0, gap: tipGap } });
}

/** Runs the arrow through `bends`, or, without any, straight until {@link routeArrows} finds its route. */
export function setBends(draft: Draft, id: string, bends?: readonly Point[], was?: SceneElement): void {
  const arrow = draft.get(id);
  const [from, to] = terminals(draft, arrow, was);
  setPath(draft, arrow, through(from, bends ?? [], to));
  if (bends && !arrow.elbowed) draft.unrouted.delete(id);
  else draft.unrouted.add(id);
}

/** The path that the arrow would take through `bends`. */
export function pathVia(draft: Draft, arrow: SceneElement, bends: readonly Point[]): Point[] {
  const [from, to] = terminals(draft, arrow);
  return through(from, bends, to);
}

/** Runs an elbow arrow through `bends`, which advance along one axis. It steps sideways halfway between two. */
export function setElbows(draft: Draft, id: string, bends: readonly Point[], isLevel: boolean): void {
  const [from, to] = terminals(draft, draft.get(id));
  const path = steppedRoute(from, bends, to, isLevel);
  if (!path) return;
  setPath(draft, draft.get(id), path);
  pinElbow(draft, draft.get(id));
  draft.unrouted.delete(id);
}

/** Has the arrows that cross a box routed anew, after something was put there. */
export function rerouteAround(draft: Draft, box: Box): void {
  for (const arrow of draft.near(box)) {
    const isOurs = !arrow.locked && ends.every((end) => arrow[end]);
    if (isOurs && crosses(pathOf(arrow), box) && isBlocked(draft, arrow, pathOf(arrow))) setBends(draft, arrow.id);
  }
}

/** Keeps an arrow on a target that has moved or changed size since it `was`. */
export function follow(draft: Draft, arrow: SceneElement, was: SceneElement): void {
  const path = pathOf(arrow);
  const bends = path.slice(1, -1);
  const chord = [...path.slice(0, 1), ...path.slice(-1)];
  // Bends that only led around something are chosen anew.
  if (bends.length === 0 || arrow.elbowed || isBlocked(draft, arrow, chord)) {
    setBends(draft, arrow.id, undefined, was);
    return;
  }
  // Bends that somebody chose are kept, each moving as much as it is near the end that moved.
  const moved = shift(center(draft.get(was.id)), center(was), -1);
  const [first = 0, last = 0] = ends.map((end) => Number(arrow[end]?.elementId === was.id));
  const share = (i: number) => first + ((last - first) * (i + 1)) / (bends.length + 1);
  const carried = bends.map((bend, i) => shift(bend, moved, share(i)));
  setBends(draft, arrow.id, carried, was);
}

/** Finds a route for each arrow that needs one, around boxes and clear of arrows between the same two elements. */
export function routeArrows(draft: Draft): void {
  for (const id of draft.unrouted) {
    draft.unrouted.delete(id);
    const arrow = draft.find(id);
    if (!arrow) continue;
    const [from, to] = terminals(draft, arrow);
    if (!arrow.elbowed && !(from.outline && to.outline)) continue;
    const path = (arrow.elbowed ? elbowRoute : curvedRoute)(from, to, {
      isBlocked: (candidate) => isBlocked(draft, arrow, candidate),
      isCluttered: (candidate) => isCluttered(draft, arrow, candidate),
      taken: parallelArrows(draft, arrow).map((twin) => midpoint(pathOf(twin))),
      label: draft.labelOf(id) ?? { width: 0, height: 0 },
    });
    setPath(draft, arrow, path);
    if (arrow.elbowed) pinElbow(draft, draft.get(id));
  }
}

function parallelArrows(draft: Draft, arrow: SceneElement): SceneElement[] {
  const pairOf = (other: SceneElement) => JSON.stringify(ends.map((end) => other[end]?.elementId).sort());
  const pair = pairOf(arrow);
  return draft
    .arrowsAt(arrow.endBinding?.elementId ?? "")
    .filter((other) => other.id !== arrow.id && !draft.unrouted.has(other.id) && pairOf(other) === pair);
}

/** Excalidraw holds an elbow arrow by fixed points on its targets, and drops a binding that has none. */
function pinElbow(draft: Draft, arrow: SceneElement): void {
  draft.patch(arrow.id, { fixedSegments: null });
  for (const end of ends) {
    const [binding, target] = [arrow[end], draft.find(arrow[end]?.elementId)];
    const [tip] = pathFrom(arrow, end);
    if (!binding || !target || !tip) continue;
    draft.patch(arrow.id, { [end]: { ...binding, fixedPoint: fractionsOf(target, tip) } });
  }
}
