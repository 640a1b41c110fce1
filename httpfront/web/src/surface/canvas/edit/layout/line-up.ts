import { extentOf, extentOfAll } from "../../scene/element";
import { type Box, center, encloses, gapBetween, moved, type Point } from "../../scene/geometry";
import type { Call } from "../call";
import { translate } from "../translate";
import { bodyOf, type Graph, type GraphNode, idsIn, leavesOf } from "./graph";

/** Boxes that are further out of line than this, or than half their size, are meant to be. */
const maxSkew = 48;

/** Boxes whose sizes differ by more than this factor are not meant to be in line, unless an arrow joins them. */
const maxSizeRatio = 1.5;

/** No box is moved closer to another than this. */
const leastGap = 20;

/** A box along the axis on which it is lined up. */
interface Span {
  node: GraphNode;
  middle: number;
  size: number;
}

/** One edit for each column (axis 0) or row (axis 1) whose boxes are nearly in line. It lines up those that have room. */
export function planLineUps(graph: Graph, axis: 0 | 1): ((call: Call) => void)[] {
  return [...Map.groupBy(leavesOf(graph), ({ parent }) => parent).values()].flatMap((siblings) => {
    const spans = siblings.map((node): Span => {
      const box = extentOf(bodyOf(node));
      return { node, middle: center(box)[axis], size: axis ? box.height : box.width };
    });
    const plans = linesOf(spans, graph).map((line) => stepsInto(line, axis));
    return plans
      .filter((steps) => steps.length > 0)
      .map((steps) => (call: Call) => {
        for (const [node, step] of steps) {
          if (hasRoom(call, node, siblings, step)) translate(call, call.claim(call.subjectsOf(idsIn(node))), step);
        }
      });
  });
}

/** How far the boxes of a line must move to meet the middle one, or one that has to stay. */
function stepsInto(line: readonly Span[], axis: 0 | 1): [GraphNode, Point][] {
  const fixed = line.filter((span) => span.node.isLocked || line.some((other) => sharesEdge(span, other)));
  const leaders = fixed.length > 0 ? fixed : line;
  const target = leaders[Math.floor((leaders.length - 1) / 2)]?.middle ?? 0;
  return line
    .filter((span) => !fixed.includes(span) && Math.abs(target - span.middle) >= 1)
    .map(({ node, middle }) => [node, axis ? [0, target - middle] : [target - middle, 0]]);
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
  const isHit = (box: Box) => gapBetween(is, box) < Math.min(leastGap, gapBetween(was, box) - 1);
  const staysInside = !room || encloses(room, is) || !encloses(room, was);
  return staysInside && !siblings.some((other) => other !== node && isHit(boxNow(other)));
}
