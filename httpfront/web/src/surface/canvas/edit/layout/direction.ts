import type { Point } from "../../scene/geometry";
import { oneOf } from "../payload";
import { gapAlong, wayBetween } from "../push";
import type { GraphEdge } from "./graph";

export const directions = {
  down: { mermaid: "TB", way: [0, 1] },
  right: { mermaid: "LR", way: [1, 0] },
  up: { mermaid: "BT", way: [0, -1] },
  left: { mermaid: "RL", way: [-1, 0] },
} as const satisfies Record<string, { mermaid: string; way: Point }>;

export type Direction = keyof typeof directions;

const names = Object.keys(directions) as Direction[];

export const isLevel = (direction: Direction) => direction === "right" || direction === "left";

/** Our names, and Mermaid's. */
export function directionOf(value: unknown): Direction {
  const mermaid = String(value).toUpperCase().replace("TD", "TB");
  return names.find((name) => directions[name].mermaid === mermaid) ?? oneOf(...names)(value);
}

/** The way that most arrows lead. Undefined if there is none that half of them do. */
export function flowOf(edges: readonly GraphEdge[]): Direction | undefined {
  const between = edges.filter(({ from, to }) => from !== to);
  const votes = names.map((name) => {
    const { way } = directions[name];
    // An arrow between two rows leads down even if it runs far to the side, so its slope only breaks ties.
    const leading = between.filter(({ from, to }) => gapAlong(way, from.box, to.box) >= 0);
    const steep = leading.filter(({ from, to }) => wayBetween(from.box, to.box).join() === way.join());
    return { name, leading: leading.length, steep: steep.length };
  });
  const [best] = votes.sort((a, b) => b.leading - a.leading || b.steep - a.steep);
  return best && best.leading >= Math.max(between.length / 2, 1) ? best.name : undefined;
}
