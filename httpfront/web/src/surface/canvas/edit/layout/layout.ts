import { ends, type SceneElement } from "../../scene/element";
import { type Box, center, grow, moved, overlap, type Point, shift, union } from "../../scene/geometry";
import { bind, setBends } from "../arrows";
import type { Call } from "../call";
import { containersOf, withContents } from "../nesting";
import { names, oneOf, read } from "../payload";
import { makeRoom, margin, resizeContainer, usualGap, wayBetween } from "../push";
import { translate } from "../translate";
import { type Graph, type GraphNode, graphOf } from "./graph";
import { lanesOf } from "./lanes";
import { arrangeInLayers, type Direction, directions, isLevel, type Layers } from "./layers";
import { bindLooseParts } from "./loose";
import { straighten } from "./straighten";

/** Dagre's time grows faster than the graph, and the page waits for it. */
const [maxNodes, maxEdges] = [400, 600];

/** Our names, and Mermaid's. */
function directionOf(value: unknown): Direction {
  const names = Object.keys(directions) as Direction[];
  const mermaid = String(value).toUpperCase().replace("TD", "TB");
  return names.find((name) => directions[name] === mermaid) ?? oneOf(...names)(value);
}

/** Arranges the drawing, or some of its elements, as a layered graph. */
export function layout(call: Call, payload: Record<string, unknown>): void {
  const fields = read(payload, { ids: names, direction: directionOf });
  const named =
    fields.ids &&
    withContents(
      call,
      fields.ids.flatMap((id) => call.unit(id)),
    );
  const ids = (named ?? call.subjects()).map(({ id }) => id);
  bindLooseParts(call, call.subjectsOf(ids));
  const graph = graphOf(call, call.subjectsOf(ids));
  if (graph.nodes.length > maxNodes || graph.edges.length > maxEdges) {
    throw new Error(`layout takes at most ${maxNodes} boxes and ${maxEdges} arrows; name a part of the drawing in ids`);
  }
  const free = graph.nodes.filter(({ isLocked }) => !isLocked);
  const locked = graph.nodes.filter(({ isLocked }) => isLocked);
  const lockedIds = locked.flatMap(({ elements }) => elements.filter((each) => each.locked).map(({ id }) => id));
  if (locked.length > 0)
    call.remarks.push(`Left in place, with what they belong to, since locked: ${lockedIds.join(", ")}.`);
  if (free.length === 0) return;

  const direction = fields.direction ?? usualDirection(graph);
  const titles = graph.nodes.map(({ container }) => (container && call.titleOf(container.id)?.height) ?? 0);
  const connected = new Set(graph.edges.flatMap(({ from, to }) => [from, to]));
  const nodes = graph.nodes.filter((node) => !node.isLocked || connected.has(node));
  const layers = arrangeInLayers({ nodes, edges: graph.edges }, direction, Math.max(...titles));
  const offset = offsetOf(layers, free, locked);
  const placeOf = (node: GraphNode) => moved(layers.boxes.get(node) ?? node.box, offset);

  const arranged = call.claim(free.flatMap(({ elements }) => elements));
  const box = union(free.map(placeOf));
  makeRoom(call, { box, staying: arranged, containers: containersOf(call, arranged) });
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

  const [x, y, width, height] = [box.x, box.y, box.width, box.height].map(Math.round);
  call.remarks.push(`Laid out at ${x},${y}, ${width} by ${height}, flowing ${direction}.`);
}

const isNear = (a: Box, b: Box) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y) < 2;

/** Right if most arrows run that way now, and otherwise down. */
function usualDirection({ edges }: Graph): Direction {
  const level = edges.filter(({ from, to }) => wayBetween(from.box, to.box)[0] > 0);
  return level.length > edges.length / 2 ? "right" : "down";
}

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

function moveNode(call: Call, { elements, container, box }: GraphNode, to: Box): void {
  if (container) resizeContainer(call, call.get(container.id), to);
  else
    translate(call, call.subjectsOf(elements.map(({ id }) => id)), [
      Math.round(to.x - box.x),
      Math.round(to.y - box.y),
    ]);
}
