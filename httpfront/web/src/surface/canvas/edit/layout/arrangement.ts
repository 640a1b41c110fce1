import { extentOf, type SceneElement } from "../../scene/element";
import { isFreeText, isWords } from "../../scene/free-texts";
import { type Box, center, distance, gapBetween, type Point, shareInside } from "../../scene/geometry";
import type { Call } from "../call";
import { isConnector } from "../nesting";
import { gapAlong, usualGap } from "../push";
import type { Transaction } from "../transaction";
import { displacement } from "./carry";
import { directions } from "./direction";
import type { Counts } from "./drawbacks";
import { bodyOf, type Graph, type GraphNode, idsIn, joinedNodes, leavesOf } from "./graph";
import { arrowUnder, reach } from "./loose";
import { linkNeighbours, neighbourReach } from "./neighbours";

/** A box that another covers more of than this lies in a heap. */
const heapShare = 0.2;

/** Two neighbours are parted if one moves this much further than the other. */
const partingDistance = 40;

/** Rows under headings have a meaning, so mixing them up counts this many times. */
const headedWeight = 3;

const boxOf = (node: GraphNode) => extentOf(bodyOf(node));

/** How far `b` is out of line with `a`, across a way. Up to 1, they are side by side. */
function skewOf([across]: Point, a: Box, b: Box): number {
  const [axis, size] = across ? ([1, "height"] as const) : ([0, "width"] as const);
  return Math.abs(center(a)[axis] - center(b)[axis]) / (Math.max(a[size], b[size]) / 2);
}

/** Whether two boxes are exactly as far apart as Easel puts them when nobody says how far. */
const isSpacedByEasel = (a: Box, b: Box) =>
  b.x - a.x - a.width === usualGap.across || b.y - a.y - a.height === usualGap.down;

/** The boxes that somebody has put where they are: not in a heap, and not wherever there was room. */
export function settledNodes(call: Call, graph: Graph): GraphNode[] {
  const leaves = leavesOf(graph).map((node) => ({ node, box: boxOf(node) }));
  const isHeaped = (box: Box) => leaves.some((other) => other.box !== box && shareInside(other.box, box) > heapShare);
  return leaves.flatMap(({ node, box }) => (call.unplaced.has(bodyOf(node).id) || isHeaped(box) ? [] : node));
}

/** What somebody has said by where things stand, and a new layout would lose. */
export class Arrangement {
  readonly #settled: GraphNode[];
  /** The texts and strokes that belong to no box. */
  readonly #notes: SceneElement[];
  readonly #hasHeadings: boolean;

  constructor(
    private readonly call: Call,
    private readonly graph: Graph,
    elements: readonly SceneElement[],
  ) {
    this.#settled = settledNodes(call, graph);
    const texts = elements.filter((each) => isFreeText(each) && this.#isHeading(each));
    this.#hasHeadings = texts.length > 1;
    const inNodes = new Set(graph.nodes.flatMap(idsIn));
    const strokes = elements.filter((each) => each.points && !isConnector(each));
    this.#notes = [...texts, ...strokes].filter(({ id }) => !inNodes.has(id) || call.arrowsAt(id).length > 0);
  }

  /** What `after` has lost. Who asks for another direction expects new rows, unless these have headings. */
  lostIn(after: Transaction, isTurned: boolean): Counts {
    const isParted = (a: SceneElement, b: SceneElement) =>
      distance(displacement(this.call, after, a.id), displacement(this.call, after, b.id)) > partingDistance;
    let parted = 0;
    for (const [a, b] of linkNeighbours(this.#settled, joinedNodes(this.graph))) {
      const isDefault = isSpacedByEasel(boxOf(a), boxOf(b)) || isSpacedByEasel(boxOf(b), boxOf(a));
      if (isParted(bodyOf(a), bodyOf(b))) parted += isDefault ? 0.3 : 1;
    }
    const bodies = this.#settled.map(bodyOf);
    for (const note of this.#notes) {
      const neighbour = nearest(extentOf(note), bodies);
      if (neighbour && isParted(note, neighbour)) parted++;
    }
    const weight = this.#hasHeadings ? headedWeight : Number(!isTurned);
    return { parted, mixed: weight * this.#countMixed(after) };
  }

  /** How many boxes no longer have the same one to their right, or below them. Those only roughly in line count half. */
  #countMixed(after: Transaction): number {
    const created = new Set(this.#hasHeadings ? [] : this.call.created);
    const bodies = this.#settled.map(bodyOf).filter(({ id }) => !created.has(id));
    const boxes = bodies.map((body) => ({ was: extentOf(body), is: extentOf(after.get(body.id)) }));
    let count = 0;
    for (const { way } of [directions.right, directions.down]) {
      const follows = (a: Box, b: Box) => gapAlong(way, a, b) >= -1 && skewOf(way, a, b) <= 1;
      for (const { was, is } of boxes) {
        const ahead = boxes.filter((other) => follows(was, other.was));
        const [next] = ahead.sort((a, b) => gapAlong(way, was, a.was) - gapAlong(way, was, b.was));
        if (!next || follows(is, next.is) || (!this.#hasHeadings && isSpacedByEasel(was, next.was))) continue;
        count += skewOf(way, was, next.was) < 0.5 ? 1 : 0.5;
      }
    }
    return count;
  }

  /** Whether a text speaks of the boxes near it, and is no label, no node of the graph and not the drawing's title. */
  #isHeading(text: SceneElement): boolean {
    const shape = this.call.shapeUnder(text.id);
    const isOpen = this.graph.nodes.some(({ container }) => container?.id === shape?.id);
    if (shape && (!isOpen || this.call.titleOf(shape.id)?.id === text.id)) return false;
    const boxes = this.#settled.filter((node) => !isWords(bodyOf(node))).map(boxOf);
    const isBesideBox = boxes.some((box) => gapBetween(box, text) <= reach);
    if (this.call.arrowsAt(text.id).length > 0) return isBesideBox;
    const level = { x: -1e9, y: text.y, width: 2e9, height: text.height };
    const isTitle = boxes.every(({ y }) => y > text.y) && this.call.solidsNear(level).filter(isWords).length === 1;
    return !arrowUnder(this.call, text) && (isBesideBox || !isTitle);
  }
}

function nearest(to: Box, bodies: readonly SceneElement[]): SceneElement | undefined {
  const gapTo = (body: SceneElement) => gapBetween(to, extentOf(body));
  const near = bodies.filter((body) => !isWords(body) && gapTo(body) <= neighbourReach);
  return near.sort((a, b) => gapTo(a) - gapTo(b))[0];
}
