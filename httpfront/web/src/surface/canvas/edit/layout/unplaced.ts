import { extentOf, extentOfAll } from "../../scene/element";
import {
  type Box,
  boxAround,
  center,
  crosses,
  distance,
  encloses,
  grow,
  moved,
  type Point,
  shift,
} from "../../scene/geometry";
import { setBends } from "../arrows";
import type { Call } from "../call";
import { nearestFree } from "../position";
import { gapAlong, margin, takesRoom, usualGap } from "../push";
import { translate } from "../translate";
import { type Direction, directions } from "./direction";
import { bodyOf, type Graph, type GraphNode, graphOf, idsIn } from "./graph";
import { layOutInLayers } from "./layered";

/** A spot counts as this much further away if it is not along the flow, and for each box between it and its neighbour. */
const [offCoursePenalty, obstaclePenalty] = [200, 400];

/**
 * Finds places in an arranged drawing for the boxes that were given none. Each goes to a free spot near one that an arrow
 * joins it to, and those that none leads to are laid out by themselves.
 */
export function placeUnplaced(call: Call, graph: Graph, direction: Direction): void {
  const outermost = (node: GraphNode): GraphNode => (node.parent ? outermost(node.parent) : node);
  const waiting = new Set(graph.nodes.filter((node) => !node.container && call.unplaced.has(bodyOf(node).id)));
  const { way } = directions[direction];
  // A box in a container would have to leave it.
  const canGo = (node: GraphNode, beside: GraphNode) => waiting.has(node) && !node.parent && !waiting.has(beside);
  for (;;) {
    const edge = graph.edges.find(({ from, to }) => canGo(to, from) || canGo(from, to));
    if (!edge) break;
    const [node, neighbour, sign] = waiting.has(edge.to) ? [edge.to, edge.from, 1] : [edge.from, edge.to, -1];
    moveBeside(call, node, extentOf(call.get(bodyOf(neighbour).id)), shift([0, 0], way, sign));
    setBends(call, edge.arrow.id);
    waiting.delete(node);
  }
  const roots = new Set([...waiting].map(outermost));
  const rest = graph.nodes.filter((node) => roots.has(outermost(node)));
  const isAllWaiting = rest.every((node) => node.container || waiting.has(node));
  if (isAllWaiting) layOutInLayers(call, graphOf(call, call.subjectsOf(rest.flatMap(idsIn))), direction);
}

/** Moves a node to the best free spot around `anchor`, preferably `ahead` of it. Nothing else moves. */
function moveBeside(call: Call, node: GraphNode, anchor: Box, ahead: Point): void {
  const elements = call.subjectsOf(idsIn(node));
  const box = extentOfAll(elements);
  const obstaclesIn = (area: Box) =>
    call
      .near(area)
      .filter((other) => takesRoom(other) && !elements.includes(other))
      .map(extentOf);
  const centred = moved(box, shift(center(anchor), center(box), -1));
  const spots = Object.values(directions).flatMap(({ way }) => {
    const gap = way[0] ? usualGap.across : usualGap.down;
    const wanted = moved(centred, shift([0, 0], way, gap - gapAlong(way, anchor, centred)));
    const blockers = (area: Box) => obstaclesIn(grow(area, margin - 1));
    return (["x", "y"] as const).map((axis) => nearestFree(wanted, axis, margin - 1, blockers));
  });
  const costAt = (spot: Box) => {
    const line = [center(anchor), center(spot)] as const;
    const between = obstaclesIn(boxAround(line)).filter((other) => crosses(line, other) && !encloses(other, anchor));
    const offCourse = gapAlong(ahead, anchor, spot) < 0 ? offCoursePenalty : 0;
    return distance(...line) + offCourse + obstaclePenalty * between.length;
  };
  const best = spots.reduce((a, b) => (costAt(b) < costAt(a) ? b : a));
  translate(call, elements, [Math.round(best.x - box.x), Math.round(best.y - box.y)]);
}
