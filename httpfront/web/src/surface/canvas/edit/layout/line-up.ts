import { extentOf, extentOfAll } from "../../scene/element";
import { type Box, center, encloses, grow, moved, overlap, type Point } from "../../scene/geometry";
import type { Call } from "../call";
import { translate } from "../translate";
import { bodyOf, type Graph, type GraphNode, idsIn, leavesOf } from "./graph";

/** Boxes that are further out of line than this, or than half their size, are meant to be. */
const maxSkew = 48;

/** Boxes whose sizes differ by more than this factor are not meant to be in line, unless an arrow joins them. */
const maxSizeRatio = 1.5;

/** A box along the axis on which it is lined up. */
interface Span {
  node: GraphNode;
  middle: number;
  size: number;
}

/** Puts boxes that are nearly in a column (axis 0) or a row (axis 1) exactly in it, where there is room. */
export function lineUp(call: Call, graph: Graph, axis: 0 | 1): void {
  for (const siblings of Map.groupBy(leavesOf(graph), ({ parent }) => parent).values()) {
    const spans = siblings.map((node): Span => {
      const box = extentOf(bodyOf(node));
      return { node, middle: center(box)[axis], size: axis ? box.height : box.width };
    });
    for (const line of linesOf(spans, graph)) {
      const fixed = line.filter((span) => span.node.isLocked || line.some((other) => sharesEdge(span, other)));
      const leaders = fixed.length > 0 ? fixed : line;
      const target = leaders[Math.floor((leaders.length - 1) / 2)]?.middle ?? 0;
      for (const { node, middle } of line.filter((span) => !fixed.includes(span))) {
        const step: Point = axis ? [0, target - middle] : [target - middle, 0];
        if (Math.abs(target - middle) < 1 || !hasRoom(call, node, siblings, step)) continue;
        translate(call, call.claim(call.subjectsOf(idsIn(node))), step);
      }
    }
  }
}

function linesOf(spans: readonly Span[], { edges }: Graph): Span[][] {
  const isJoined = (a: GraphNode, b: GraphNode) =>
    edges.some(({ from, to }) => (from === a && to === b) || (from === b && to === a));
  const belong = (a: Span, b: Span) =>
    Math.max(a.size, b.size) <= maxSizeRatio * Math.min(a.size, b.size) || isJoined(a.node, b.node);
  const isNear = (a: Span, b: Span) => b.middle - a.middle <= Math.min(maxSkew, a.size / 2, b.size / 2);
  const lines: Span[][] = [];
  for (const span of spans.toSorted((a, b) => a.middle - b.middle)) {
    const line = lines.find((each) => each.every((a) => isNear(a, span)) && each.some((a) => belong(a, span)));
    if (line) line.push(span);
    else lines.push([span]);
  }
  return lines;
}

/** Whether two boxes of different sizes are lined up by an edge, as in a bar chart or a list. */
const sharesEdge = (a: Span, b: Span) =>
  Math.abs(a.size - b.size) >= 2 && Math.abs(Math.abs(a.middle - b.middle) - Math.abs(a.size - b.size) / 2) < 0.5;

function hasRoom(call: Call, node: GraphNode, siblings: readonly GraphNode[], step: Point): boolean {
  const boxNow = (each: GraphNode): Box => extentOfAll(call.subjectsOf(idsIn(each)));
  const was = boxNow(node);
  const is = moved(was, step);
  const room = node.parent?.box;
  const isHit = (box: Box) => overlap(grow(is, 4), box) && !overlap(grow(was, 4), box);
  const staysInside = !room || encloses(room, is) || !encloses(room, was);
  return staysInside && !siblings.some((other) => other !== node && isHit(boxNow(other)));
}
