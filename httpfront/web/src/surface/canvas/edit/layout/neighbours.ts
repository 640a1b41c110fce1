import { extentOf } from "../../scene/element";
import { isWords } from "../../scene/free-texts";
import { type Box, gapBetween, grow, moved, overlap, type Point, shift, union } from "../../scene/geometry";
import { type Direction, directions } from "./direction";
import { bodyOf, type Graph, type GraphNode, joinedNodes } from "./graph";
import { headingReach } from "./loose";

/** What is further apart than this does not read as belonging together. */
export const neighbourReach = 160;

type Link = readonly [GraphNode, GraphNode];

/** Nodes in sets, each of which starts with one node. */
class Clusters {
  readonly #sets = new Map<GraphNode, GraphNode[]>();

  of(node: GraphNode): GraphNode[] {
    const set = this.#sets.get(node) ?? [node];
    this.#sets.set(node, set);
    return set;
  }

  merge([a, b]: Link): void {
    const merged = [...this.of(a), ...this.of(b)];
    for (const node of merged) this.#sets.set(node, merged);
  }
}

/** Whether a node is a text that stands close to a box, with no arrow between the two. */
export function isHeadingOf(text: GraphNode, node: GraphNode, { edges }: Graph): boolean {
  if (!isWords(bodyOf(text)) || isWords(bodyOf(node)) || gapBetween(text.box, node.box) > headingReach) return false;
  return !edges.some(({ from, to }) => (from === text && to === node) || (from === node && to === text));
}

/**
 * Links each box without arrows to its nearest neighbours, but never so that two boxes with arrows would be tied together.
 * A heading that an arrow ends at is linked to the box under it.
 */
export function linkNeighbours(nodes: readonly GraphNode[], graph: Graph): Link[] {
  const joined = joinedNodes(graph);
  const free = nodes.filter(({ isLocked }) => !isLocked);
  const pairs = free.flatMap((a, at) =>
    free.slice(at + 1).flatMap((b) => {
      const gap = gapBetween(a.box, b.box);
      return a.parent === b.parent && gap <= neighbourReach ? { link: [a, b] as const, gap } : [];
    }),
  );
  const clusters = new Clusters();
  const links: Link[] = [];
  for (const { link } of pairs.sort((a, b) => a.gap - b.gap)) {
    const [first, second] = [clusters.of(link[0]), clusters.of(link[1])];
    const tiesArrows = [first, second].every((set) => set.some((node) => joined.has(node)));
    const isHeading = (text: GraphNode, node: GraphNode) =>
      clusters.of(text).length === 1 && isHeadingOf(text, node, graph);
    if (first === second || (tiesArrows && !isHeading(link[0], link[1]) && !isHeading(link[1], link[0]))) continue;
    clusters.merge(link);
    links.push(link);
  }
  return links;
}

/** All that lies straight ahead of a box. */
const laneFrom = (box: Box, way: Point) => grow(union([box, moved(box, shift([0, 0], way, 1e6))]), -1);

/**
 * The graph with linked boxes as one node, so that they move together. A link is left out if the box would stand in the
 * way of its neighbour's arrows. Settled boxes with no part in the graph, such as a legend, are `apart`.
 */
export function withNeighbours(
  graph: Graph,
  settled: readonly GraphNode[],
  direction: Direction,
): { graph: Graph; apart: GraphNode[] } {
  const { way } = directions[direction];
  const lanes = new Map<GraphNode, Box[]>();
  const addLane = (node: GraphNode, towards: Point) =>
    lanes.set(node, [...(lanes.get(node) ?? []), laneFrom(extentOf(bodyOf(node)), towards)]);
  for (const { from, to } of graph.edges) {
    addLane(from, way);
    addLane(to, shift([0, 0], way, -1));
  }
  const clusters = new Clusters();
  for (const link of linkNeighbours(settled, graph)) {
    const members = link.flatMap((node) => clusters.of(node));
    const ways = members.flatMap((node) => lanes.get(node) ?? []);
    const blocks = (node: GraphNode) => !lanes.has(node) && ways.some((lane) => overlap(lane, node.box));
    if (!members.some(blocks)) clusters.merge(link);
  }

  const merged = new Map<GraphNode, GraphNode>();
  for (const node of graph.nodes.filter((each) => clusters.of(each)[0] === each)) {
    const members = clusters.of(node);
    const [elements, box] = [members.flatMap((each) => each.elements), union(members.map((each) => each.box))];
    const whole = members.length > 1 ? { ...node, elements, box } : node;
    for (const member of members) merged.set(member, whole);
  }
  const wholeOf = (node: GraphNode) => merged.get(node) ?? node;
  const edges = graph.edges.map((edge) => ({ ...edge, from: wholeOf(edge.from), to: wholeOf(edge.to) }));
  const nodes = [...new Set(graph.nodes.map(wholeOf))];
  const joined = joinedNodes({ nodes, edges });
  const apart = new Set(settled.map(wholeOf).filter((node) => !joined.has(node) && !node.parent && !node.isLocked));
  return { graph: { nodes: nodes.filter((node) => !apart.has(node)), edges }, apart: [...apart] };
}
