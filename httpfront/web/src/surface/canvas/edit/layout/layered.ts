import { ends, type SceneElement } from "../../scene/element";
import { type Box, center, grow, moved, overlap, type Point, shift, union } from "../../scene/geometry";
import { bind, routeArrows, setBends } from "../arrows";
import type { Call } from "../call";
import { containersOf } from "../nesting";
import { gapAlong, makeRoom, margin, resizeContainer, usualGap, wayBetween } from "../push";
import { translate } from "../translate";
import { settledNodes } from "./arrangement";
import { carryLooseEnds } from "./carry";
import { type Direction, isLevel } from "./direction";
import { type Graph, type GraphNode, graphOf, idsIn, joinedNodes } from "./graph";
import { lanesOf } from "./lanes";
import { arrangeInLayers, type Layers } from "./layers";
import { bindLooseLabels } from "./loose";
import { withNeighbours } from "./neighbours";
import { straighten } from "./straighten";

/** A trial in which these elements stand in layers. Boxes without arrows and loose ends go along with their neighbours. */
export function tryLayers(call: Call, ids: readonly string[], direction: Direction): Call {
  const trial = call.trial();
  bindLooseLabels(trial, trial.subjectsOf(ids));
  const whole = graphOf(trial, trial.subjectsOf(ids));
  const { graph, apart } = withNeighbours(whole, settledNodes(call, whole), direction);
  const box = layOutInLayers(trial, graph, direction, apart);
  if (box) {
    const [x, y, width, height] = [box.x, box.y, box.width, box.height].map(Math.round);
    trial.remarks.push(`Laid out at ${x},${y}, ${width} by ${height}, flowing ${direction}.`);
  }
  carryLooseEnds(call, trial);
  routeArrows(trial);
  return trial;
}

/**
 * Moves a graph's boxes into layers, and routes its arrows between them. Those `apart` move only to make room. Returns
 * the space that the layers take, if there are any.
 */
export function layOutInLayers(
  call: Call,
  graph: Graph,
  direction: Direction,
  apart: readonly GraphNode[] = [],
): Box | undefined {
  const free = graph.nodes.filter(({ isLocked }) => !isLocked);
  const locked = graph.nodes.filter(({ isLocked }) => isLocked);
  if (free.length === 0) return undefined;

  const titles = graph.nodes.map(({ container }) => (container && call.titleOf(container.id)?.height) ?? 0);
  const connected = joinedNodes(graph);
  const nodes = graph.nodes.filter((node) => !node.isLocked || connected.has(node));
  const layers = arrangeInLayers({ nodes, edges: graph.edges }, direction, Math.max(...titles));
  const offset = offsetOf(layers, free, locked);
  const placeOf = (node: GraphNode) => moved(layers.boxes.get(node) ?? node.box, offset);

  const arranged = call.claim(free.flatMap(({ elements }) => elements));
  const box = union(free.map(placeOf));
  const was = union(free.map((node) => node.box));
  for (const node of apart) moveClear(call, node, box, wayBetween(was, node.box));
  const staying = [...arranged, ...apart.flatMap(({ elements }) => elements)];
  makeRoom(call, { box, staying, containers: containersOf(call, arranged) });
  for (const node of free) moveNode(call, node, placeOf(node));

  const isInPlace = (node: GraphNode) => !node.isLocked || isNear(node.box, placeOf(node));
  const edges = graph.edges.filter(({ arrow, from, to }) => !arrow.locked && !(from.isLocked && to.isLocked));
  for (const { arrow } of edges) {
    for (const end of ends) bind(call, arrow.id, end, call.get(arrow[end]?.elementId ?? ""));
    setBends(call, arrow.id);
  }
  const routed = new Set(edges.filter(({ from, to }) => isInPlace(from) && isInPlace(to)));
  const lanes = lanesOf(call, layers, offset, isLevel(direction)).filter(({ edge }) => routed.has(edge));
  straighten(
    call,
    lanes,
    free.flatMap(({ container }): SceneElement[] => (container ? [container] : [])),
    isLevel(direction),
  );
  return box;
}

const isNear = (a: Box, b: Box) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y) < 2;

/** Where the layers go: about a locked box among them, or where the nodes were, or else clear of all that is locked. */
function offsetOf({ boxes }: Layers, free: readonly GraphNode[], locked: readonly GraphNode[]): Point {
  const placed = free.flatMap((node) => boxes.get(node) ?? []);
  const [was, is] = [union(free.map(({ box }) => box)), union(placed)];
  const anchored = locked.flatMap((node): Point[] => {
    const box = boxes.get(node);
    return box ? [shift(center(node.box), center(box), -1)] : [];
  });
  const isClear = (offset: Point) =>
    !placed.some((box) => locked.some((node) => overlap(grow(moved(box, offset), margin / 2), node.box)));
  const clear = [...anchored, [was.x - is.x, was.y - is.y] as const].find(isClear);
  if (clear) return clear;
  const stuck = union(locked.map(({ box }) => box));
  return [was.x - is.x, stuck.y + stuck.height + usualGap.down - is.y];
}

function moveClear(call: Call, node: GraphNode, of: Box, way: Point): void {
  if (!overlap(grow(of, margin / 2), node.box)) return;
  call.recordPushed(node.elements);
  moveNode(call, node, moved(node.box, shift([0, 0], way, margin - gapAlong(way, of, node.box))));
}

function moveNode(call: Call, node: GraphNode, to: Box): void {
  const { container, box } = node;
  if (container) resizeContainer(call, call.get(container.id), to);
  else translate(call, call.subjectsOf(idsIn(node)), [Math.round(to.x - box.x), Math.round(to.y - box.y)]);
}
