import { extentOf, extentOfAll } from "../../scene/element";
import { type Box, center, clamp, covers, type Point, shift } from "../../scene/geometry";
import type { Transaction } from "../transaction";
import type { GraphEdge } from "./graph";
import type { Layers } from "./layers";

/** How far an arrow runs on beyond a layer before it turns. */
const runOut = 18;

/** The bends by which an arrow is sure to miss every box. */
export interface Lane {
  edge: GraphEdge;
  bends: Point[];
  /** The one among `bends` that has room for the label. */
  label?: Point;
}

/**
 * Dagre gives one point for each layer, and the line between two of those can cut the corner of a box. A lane instead
 * crosses each layer straight, and turns only in the gaps. `offset` leads from dagre's coordinates to the canvas.
 */
export function lanesOf(transaction: Transaction, layers: Layers, offset: Point, isLevel: boolean): Lane[] {
  const [along, across] = isLevel ? ([0, 1] as const) : ([1, 0] as const);
  const depthOf = (box: Box) => (isLevel ? box.width : box.height);
  const breadthOf = (box: Box) => (isLevel ? box.height : box.width);
  const at = (main: number, cross: number): Point => shift(isLevel ? [main, cross] : [cross, main], offset);

  const depths = new Map<number, number>();
  for (const [node, box] of layers.boxes) {
    const layer = Math.round(center(box)[along]);
    if (!node.container) depths.set(layer, Math.max(depths.get(layer) ?? 0, depthOf(box)));
  }
  const reachAt = (main: number) => {
    const depth = depths.get(Math.round(main));
    return depth === undefined ? 0 : depth / 2 + runOut;
  };

  return [...layers.lanes].flatMap(([edge, { points, label }]): Lane[] => {
    const [from, to] = [layers.boxes.get(edge.from), layers.boxes.get(edge.to)];
    const inner = points.slice(1, -1);
    const [first, last] = [inner[0], inner.at(-1)];
    if (!from || !to || !first || !last || edge.from === edge.to) return [];
    const forward = Math.sign((points.at(-1)?.[along] ?? 0) - (points[0]?.[along] ?? 0));

    const labelBend = label && at(label[along], label[across]);
    const bends = inner.flatMap((point) => {
      const [main, cross, reach] = [point[along], point[across], forward * reachAt(point[along])];
      if (labelBend && main === label[along]) return [labelBend];
      return reach ? [at(main - reach, cross), at(main + reach, cross)] : [at(main, cross)];
    });

    // The nearer the next bend is to straight ahead, the nearer to the middle of its box an arrow leaves.
    const exit = (box: Box, targetId: string | undefined, next: Point, way: number) => {
      const target = extentOf(transaction.get(targetId ?? ""));
      const middle = shift(center(target), offset, -1)[across];
      const aside = next[across] - middle;
      const most = breadthOf(target) / 2;
      const main = center(box)[along];
      return at(main + way * reachAt(main), middle + clamp((most * aside) / (Math.abs(aside) + most), -most, most));
    };
    const { startBinding, endBinding } = edge.arrow;
    if (!edge.from.container) bends.unshift(exit(from, startBinding?.elementId, first, forward));
    if (!edge.to.container) bends.push(exit(to, endBinding?.elementId, last, -forward));

    const containers = [edge.from, edge.to].flatMap(({ container }) => transaction.find(container?.id) ?? []);
    const outside = bends.filter(
      (bend) => !containers.some((container) => covers(extentOfAll([container]), bend, runOut)),
    );
    return [{ edge, bends: outside, label: labelBend }];
  });
}
