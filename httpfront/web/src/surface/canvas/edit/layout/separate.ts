import { extentOf } from "../../scene/element";
import { type Box, center, moved, type Point, shift, union } from "../../scene/geometry";
import type { Call } from "../call";
import { containersOf } from "../nesting";
import { gapAlong, makeRoom, margin } from "../push";
import { translate } from "../translate";
import { bodyOf, type Graph, type GraphNode, idsIn, leavesOf } from "./graph";

/** Slides boxes that overlap apart, along with those that they then run into. */
export function separate(call: Call, graph: Graph): void {
  for (const siblings of Map.groupBy(leavesOf(graph), ({ parent }) => parent).values()) {
    const steps = planSteps(siblings);
    if (steps.size === 0) continue;
    const staying = call.subjectsOf(siblings.flatMap(idsIn));
    const containers = containersOf(call, staying);
    const box = union(siblings.map((node) => moved(node.box, steps.get(node) ?? [0, 0])));
    const was = union(siblings.map((node) => node.box));
    if (containers.length > 0) makeRoom(call, { box, was, staying, containers });
    for (const [node, step] of steps) translate(call, call.claim(call.subjectsOf(idsIn(node))), step);
  }
}

/** One sweep to the right and one downwards, so that the boxes keep their order and the drawing its top left corner. */
function planSteps(nodes: readonly GraphNode[]): Map<GraphNode, Point> {
  const steps = new Map<GraphNode, Point>();
  for (const axis of [0, 1] as const) {
    const way: Point = axis ? [0, 1] : [1, 0];
    const boxes = nodes
      .map((node) => ({ node, was: moved(extentOf(bodyOf(node)), steps.get(node) ?? [0, 0]), push: 0 }))
      .sort((a, b) => center(a.was)[axis] - center(b.was)[axis]);
    for (const [at, box] of boxes.entries()) {
      if (box.node.isLocked) continue;
      for (const { was, push } of boxes.slice(0, at))
        box.push = Math.max(box.push, push + shortfall(way, was, box.was));
      if (box.push > 0) steps.set(box.node, shift(steps.get(box.node) ?? [0, 0], way, Math.ceil(box.push)));
    }
  }
  return steps;
}

/** How much further along the way `second` must be from `first`. It is negative if `first` can come that much closer. */
function shortfall(way: Point, first: Box, second: Box): number {
  const across: Point = [way[1], way[0]];
  const isInLane = gapAlong(across, first, second) < -1 && gapAlong(across, second, first) < -1;
  if (!isInLane) return -Infinity;
  const gap = gapAlong(way, first, second);
  if (gap >= -1) return Math.min(0, margin - gap);
  // Boxes that overlap stay a row or a column, whichever they are nearer to being.
  const [dx, dy] = shift(center(second), center(first), -1);
  const isLeftToNextSweep = way[0] !== 0 && Math.abs(dy) > Math.abs(dx);
  return isLeftToNextSweep ? -Infinity : margin - gap;
}
