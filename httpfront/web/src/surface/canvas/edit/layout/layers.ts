import { Graph as DagreGraph, type EdgeLabel, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { type Box, crossingsAmong, lengthOfAll, type Point } from "../../scene/geometry";
import { type Direction, directions, isLevel } from "./direction";
import { type Graph, type GraphEdge, type GraphNode, joinedNodes } from "./graph";
import { reduceCrossings } from "./ordering";

export interface Layers {
  boxes: Map<GraphNode, Box>;
  /** For each edge, a point in every layer and gap that it passes, and the place of its label. */
  lanes: Map<GraphEdge, { points: Point[]; label?: Point }>;
}

/** A graph gets as many tries, each with its input in another order, as fit in this many nodes and edges. */
const workBudget = 400;
const [fewestTries, mostTries] = [1, 16];

/** Places the nodes in layers. `titleHeight` is what a container needs above its contents. */
export function arrangeInLayers(graph: Graph, direction: Direction, titleHeight: number): Layers {
  const tries = Math.floor(workBudget / (graph.nodes.length + graph.edges.length));
  const spacing = isLevel(direction)
    ? { nodesep: 50, edgesep: Math.max(titleHeight + 20, 24), ranksep: 110 }
    : { nodesep: 50, edgesep: 28, ranksep: Math.max(2 * titleHeight + 40, 90) };
  const results = Array.from({ length: Math.min(Math.max(tries, fewestTries), mostTries) }, (_, turn) => {
    const shuffled = { nodes: reordered(graph.nodes, turn), edges: reordered(graph.edges, turn) };
    const layers = runDagre(
      shuffled,
      { rankdir: directions[direction].mermaid, ...spacing },
      turn + (tries > 3 ? 0 : 1),
    );
    const paths = [...layers.lanes.values()].map(({ points }) => points);
    return { layers, crossings: crossingsAmong(paths), length: lengthOfAll(paths) };
  });
  // The first is in the order of drawing, which another must clearly beat.
  const best = results.reduce((a, b) =>
    b.crossings < a.crossings || (b.crossings === a.crossings && b.length < 0.95 * a.length) ? b : a,
  );
  return best.layers;
}

/** The same for the same turn, so that tidying twice changes nothing. */
function reordered<T>(items: readonly T[], turn: number): T[] {
  const key = (index: number) => (turn === 0 ? index : Math.sin((index + 1) * turn * 997));
  return [...items.entries()].sort(([a], [b]) => key(a) - key(b)).map(([, item]) => item);
}

function runDagre({ nodes, edges }: Graph, options: GraphLabel, seed: number): Layers {
  const compound = nodes.some(({ container }) => container);
  const dagre = new DagreGraph<GraphLabel, NodeLabel, EdgeLabel>({ compound, multigraph: true }).setGraph(options);
  // Dagre keeps nodes in plain objects, where an element's own id could be "constructor", or sort as a number.
  const keys = new Map(nodes.map((node, index) => [node, `n${index}`]));
  const keyOf = (node: GraphNode) => keys.get(node) ?? "";
  const children = Map.groupBy(nodes, ({ parent }) => parent);
  for (const node of nodes) dagre.setNode(keyOf(node), { width: node.box.width, height: node.box.height });
  for (const node of nodes) if (node.parent) dagre.setParent(keyOf(node), keyOf(node.parent));

  // Dagre takes no edge at a container, so something inside stands in for it.
  const leafOf = (node: GraphNode): GraphNode => {
    const [child] = children.get(node) ?? [];
    return child ? leafOf(child) : node;
  };
  const endsOf = (edge: GraphEdge, index: number) => ({
    v: keyOf(leafOf(edge.from)),
    w: keyOf(leafOf(edge.to)),
    name: `e${index}`,
  });
  for (const [index, edge] of edges.entries()) {
    const size = edge.label && { width: edge.label.width + 8, height: edge.label.height + 8 };
    dagre.setEdge(endsOf(edge, index), { ...size, labelpos: "c" });
  }
  const connected = joinedNodes({ nodes, edges });
  for (const siblings of children.values()) {
    const apart = siblings.filter((node) => !connected.has(node) && !node.container);
    for (const [above, below] of gridLinks(apart)) dagre.setEdge(keyOf(above), keyOf(below), {});
  }

  layout(dagre, {
    useDynamic: false,
    customOrder(layered, order) {
      // The first try of a small graph keeps dagre's order, which follows the order of drawing.
      order(layered, { disableOptimalOrderHeuristic: seed > 0 });
      if (seed > 0) reduceCrossings(layered, seed);
    },
  });
  const boxOf = ({ x = 0, y = 0, width, height }: NodeLabel): Box => ({
    x: x - width / 2,
    y: y - height / 2,
    width,
    height,
  });
  const laneOf = ({ points = [], x, y }: EdgeLabel) => ({
    points: points.map((point): Point => [point.x, point.y]),
    label: x === undefined || y === undefined ? undefined : ([x, y] as const),
  });
  return {
    boxes: new Map(nodes.map((node) => [node, boxOf(dagre.node(keyOf(node)))])),
    lanes: new Map(edges.map((edge, index) => [edge, laneOf(dagre.edge(endsOf(edge, index)))])),
  };
}

/** Unseen edges that fold nodes without arrows into a grid. They would otherwise make one long layer. */
function gridLinks(nodes: readonly GraphNode[]): [GraphNode, GraphNode][] {
  const columns = Math.max(3, Math.ceil(Math.sqrt(nodes.length)));
  return nodes.flatMap((node, index) => {
    const below = nodes[index + columns];
    return below ? [[node, below]] : [];
  });
}
