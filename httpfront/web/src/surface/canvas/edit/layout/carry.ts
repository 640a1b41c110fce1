import { ends, extentOf, isLinear, pathOf, type SceneElement, tipsOf } from "../../scene/element";
import {
  areaOf,
  between,
  boxAround,
  center,
  distance,
  encloses,
  gapBetween,
  grow,
  type Point,
  shift,
} from "../../scene/geometry";
import { pathVia, setBends, setPath } from "../arrows";
import { contains, isConnector } from "../nesting";
import type { Transaction } from "../transaction";

/** An end that is not bound points at what is this near. */
const pointingReach = 60;

/** An end this near to where Easel would put it is aimed at the middle of its box. */
const aimTolerance = 8;

/** How far an element has moved between two states of a drawing. */
export const displacement = (before: Transaction, after: Transaction, id: string): Point =>
  shift(center(extentOf(after.get(id))), center(extentOf(before.get(id))), -1);

/** Arrows, and open lines, that are not bound at both ends. One in a group is a stroke of a picture. */
function looseLines(transaction: Transaction): SceneElement[] {
  const isLoose = (line: SceneElement) => isLinear(line) && !isConnector(line) && line.groupIds.length === 0;
  return transaction.all().filter((line) => isLoose(line) && distance(...tipsOf(line)) > 0);
}

/** What each end is bound to, or else points at. A plain line points at things only if both its ends touch one. */
function targetsOf(transaction: Transaction, line: SceneElement): (SceneElement | undefined)[] {
  const reach = line.type === "arrow" ? pointingReach : aimTolerance;
  const targets = tipsOf(line).map((tip, at) => {
    const spot = boxAround([tip]);
    const gapTo = (other: SceneElement) => gapBetween(spot, extentOf(other));
    const isTarget = (other: SceneElement) =>
      other.id !== line.id &&
      other.type !== "arrow" &&
      !other.containerId &&
      gapTo(other) <= reach &&
      !contains(other, line) &&
      !encloses(grow(extentOf(other), -pointingReach), spot);
    const near = transaction.near(grow(spot, reach)).filter(isTarget);
    const [nearest] = near.sort((a, b) => gapTo(a) - gapTo(b) || areaOf(a) - areaOf(b));
    return transaction.find(line[ends[at] ?? "endBinding"]?.elementId) ?? nearest;
  });
  return line.type === "arrow" || targets.every(Boolean) ? targets : [];
}

/** The line's path with each end moved as its target has, and each bend as much as it is near that end. */
function carriedPath(before: Transaction, after: Transaction, line: SceneElement): Point[] | undefined {
  const [first, last] = targetsOf(before, line).map((target) => target && displacement(before, after, target.id));
  const [from, to] = [first ?? last, last ?? first];
  if (!from || !to || [...from, ...to].every((step) => step === 0)) return undefined;
  return pathOf(line).map((point, at, path) => shift(point, between(from, to, at / (path.length - 1))));
}

/** Keeps loose ends at what they pointed at `before`. */
export function carryLooseEnds(before: Transaction, after: Transaction): void {
  for (const line of looseLines(before).filter(({ locked }) => !locked)) {
    const path = carriedPath(before, after, line);
    if (!path) continue;
    setPath(after, line, path);
    if (!line.elbowed) after.unrouted.delete(line.id);
  }
}

/** After boxes have moved a little, gives their arrows the course that they had, where routing would choose its own. */
export function carryConnectors(before: Transaction, after: Transaction): void {
  for (const arrow of before.all().filter((each) => isConnector(each) && !each.elbowed)) {
    const path = carriedPath(before, after, arrow);
    if (!path || before.unrouted.has(arrow.id)) continue;
    const drawn = pathOf(arrow);
    const aimed = pathVia(before, arrow, drawn.slice(1, -1));
    const isAimed =
      ends.every((end) => !arrow[end]?.focus) &&
      drawn.every((point, at) => distance(point, aimed[at] ?? point) < aimTolerance);
    setBends(after, arrow.id, path.slice(1, -1));
    if (!isAimed) setPath(after, arrow, path);
  }
}

/** How many loose ends no longer point at what they did, or now lie on the far side of it. */
export function countStranded(before: Transaction, after: Transaction): number {
  const stranded = looseLines(before).flatMap((line) => {
    const [was, is] = [pathOf(line), pathOf(after.get(line.id))];
    return targetsOf(before, line).filter((target, end) => {
      if (!target) return false;
      const isApproaching = (path: Point[], box: SceneElement) => {
        const [tip = [0, 0], next = tip] = end === 0 ? path : path.toReversed();
        const [heading, toBox] = [shift(tip, next, -1), shift(center(extentOf(box)), tip, -1)];
        const isNear = gapBetween(boxAround([tip]), extentOf(box)) <= pointingReach + 1;
        return isNear && heading[0] * toBox[0] + heading[1] * toBox[1] > 0;
      };
      return isApproaching(was, target) && !isApproaching(is, after.get(target.id));
    });
  });
  return stranded.length;
}
