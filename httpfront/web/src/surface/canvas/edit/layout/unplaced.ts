import { extentOfAll } from "../../scene/element";
import { setBends } from "../arrows";
import type { Call } from "../call";
import { offsetBeside } from "../position";
import { translate } from "../translate";
import type { Direction } from "./direction";
import { bodyOf, type Graph, type GraphNode, graphOf, idsIn } from "./graph";
import { layOutInLayers } from "./layered";

/** Where the end of an arrow goes, seen from its start, and the reverse. */
const sides = {
  down: ["below", "above"],
  up: ["above", "below"],
  right: ["rightOf", "leftOf"],
  left: ["leftOf", "rightOf"],
} as const;

/**
 * Finds places in an arranged drawing for the boxes that were given none. Each goes beside one that an arrow joins it to,
 * and those that none leads to are laid out by themselves.
 */
export function placeUnplaced(call: Call, graph: Graph, unplaced: ReadonlySet<string>, direction: Direction): void {
  const outermost = (node: GraphNode): GraphNode => (node.parent ? outermost(node.parent) : node);
  const waiting = new Set(graph.nodes.filter((node) => !node.container && unplaced.has(bodyOf(node).id)));
  const [ahead, behind] = sides[direction];
  // A box in a container would have to leave it.
  const canGo = (node: GraphNode, beside: GraphNode) => waiting.has(node) && !node.parent && !waiting.has(beside);
  for (;;) {
    const edge = graph.edges.find(({ from, to }) => canGo(to, from) || canGo(from, to));
    if (!edge) break;
    const [node, neighbour, side] = waiting.has(edge.to) ? [edge.to, edge.from, ahead] : [edge.from, edge.to, behind];
    const elements = call.subjectsOf(idsIn(node));
    const offset = offsetBeside(call, extentOfAll(elements), elements, { [side]: bodyOf(neighbour).id });
    translate(call, elements, offset ?? [0, 0]);
    setBends(call, edge.arrow.id);
    waiting.delete(node);
  }
  const roots = new Set([...waiting].map(outermost));
  const rest = graph.nodes.filter((node) => roots.has(outermost(node)));
  const isAllWaiting = rest.every((node) => node.container || waiting.has(node));
  if (isAllWaiting) layOutInLayers(call, graphOf(call, call.subjectsOf(rest.flatMap(idsIn))), direction);
}
