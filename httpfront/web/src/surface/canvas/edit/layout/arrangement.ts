import { extentOf, isFrame, type SceneElement } from "../../scene/element";
import { isFreeText, isWords } from "../../scene/free-texts";
import { type Box, center, distance, gapBetween, type Point, shareInside } from "../../scene/geometry";
import type { Call } from "../call";
import { isConnector } from "../nesting";
import { gapAlong, usualGap } from "../push";
import type { Transaction } from "../transaction";
import { displacement } from "./carry";
import { directions } from "./direction";
import { bodyOf, type Graph, type GraphNode, idsIn, leavesOf } from "./graph";
import { arrowUnder } from "./loose";
import { isHeadingOf, linkNeighbours, neighbourReach } from "./neighbours";

/** A box that another covers more of than this lies in a heap. */
const heapShare = 0.2;

/** Two neighbours are parted if one moves this much further than the other. */
const partingDistance = 40;

/** Two boxes in a container are in line too often by chance. */
const fewestInBand = 3;

/** Parting two boxes that Easel itself put side by side counts only this much. */
const defaultSpacingWeight = 0.3;

const boxOf = (node: GraphNode) => extentOf(bodyOf(node));

/** How far `b` is out of line with `a`, across a way. Up to 1, they are side by side. */
function skewOf([across]: Point, a: Box, b: Box): number {
  const [axis, size] = across ? ([1, "height"] as const) : ([0, "width"] as const);
  return Math.abs(center(a)[axis] - center(b)[axis]) / (Math.max(a[size], b[size]) / 2);
}

/** Whether two boxes are exactly as far apart as Easel puts them when nobody says how far. */
const isSpacedByEasel = (a: Box, b: Box) =>
  b.x - a.x - a.width === usualGap.across || b.y - a.y - a.height === usualGap.down;

/**
 * The boxes that somebody has put where they are: not wherever there was room, and not in a heap. Where only a few boxes
 * overlap, those are slips of the hand and no heap.
 */
export function settledNodes(call: Call, graph: Graph): GraphNode[] {
  const placed = leavesOf(graph).filter((node) => !call.unplaced.has(bodyOf(node).id));
  const boxes = placed.map(boxOf);
  const isCovered = (box: Box) => boxes.some((other) => other !== box && shareInside(other, box) > heapShare);
  const covered = boxes.map(isCovered);
  const clear = placed.filter((_, at) => !covered[at]);
  return clear.length < placed.length / 2 ? clear : placed;
}

/** What somebody has said by where things stand, and a new layout would lose. */
export class Arrangement {
  /** Whether several rows or columns have a heading, which gives them a meaning. */
  readonly hasHeadings: boolean;
  readonly #settled: GraphNode[];
  /** The bodies of the settled nodes, without those that are only a text. */
  readonly #boxes: SceneElement[];
  /** The texts and strokes that belong to no box. */
  readonly #notes: SceneElement[];

  constructor(
    private readonly call: Call,
    private readonly graph: Graph,
    elements: readonly SceneElement[],
  ) {
    this.#settled = settledNodes(call, graph);
    this.#boxes = this.#settled.map(bodyOf).filter((body) => !isWords(body));
    const texts = elements.filter((each) => isFreeText(each) && this.#isRemark(each));
    const headed = new Set(texts.flatMap((text) => this.#headedBy(text) ?? []));
    this.hasHeadings = headed.size + graph.nodes.filter((node) => this.#isBand(node)).length > 1;
    const inNodes = new Set(graph.nodes.flatMap(idsIn));
    const strokes = elements.filter((each) => each.points && !isConnector(each));
    this.#notes = [...texts.filter((text) => !this.#isTitle(text)), ...strokes].filter(
      ({ id }) => !inNodes.has(id) || call.arrowsAt(id).length > 0,
    );
  }

  /** What `after` has lost. Who asks for another direction expects new rows, unless these have headings. */
  lostIn(after: Transaction, isTurned: boolean): { parted: number; mixed: number } {
    const isParted = (a: SceneElement, b: SceneElement) =>
      distance(displacement(this.call, after, a.id), displacement(this.call, after, b.id)) > partingDistance;
    let parted = 0;
    for (const [a, b] of linkNeighbours(this.#settled, this.graph)) {
      const isDefault = isSpacedByEasel(boxOf(a), boxOf(b)) || isSpacedByEasel(boxOf(b), boxOf(a));
      if (isParted(bodyOf(a), bodyOf(b))) parted += isDefault ? defaultSpacingWeight : 1;
    }
    for (const note of this.#notes) {
      const neighbour = nearest(extentOf(note), this.#boxes);
      if (neighbour && isParted(note, neighbour)) parted++;
    }
    return { parted, mixed: isTurned && !this.hasHeadings ? 0 : this.#countMixed(after) };
  }

  /** How many boxes no longer have the same one to their right, or below them. Those only roughly in line count half. */
  #countMixed(after: Transaction): number {
    const created = new Set(this.hasHeadings ? [] : this.call.created);
    const bodies = this.#settled.map(bodyOf).filter(({ id }) => !created.has(id));
    const boxes = bodies.map((body) => ({ was: extentOf(body), is: extentOf(after.get(body.id)) }));
    let count = 0;
    for (const { way } of [directions.right, directions.down]) {
      const follows = (a: Box, b: Box) => gapAlong(way, a, b) >= -1 && skewOf(way, a, b) <= 1;
      for (const { was, is } of boxes) {
        const ahead = boxes.filter((other) => follows(was, other.was));
        const [next] = ahead.sort((a, b) => gapAlong(way, was, a.was) - gapAlong(way, was, b.was));
        if (!next || follows(is, next.is) || (!this.hasHeadings && isSpacedByEasel(was, next.was))) continue;
        count += skewOf(way, was, next.was) < 0.5 ? 1 : 0.5;
      }
    }
    return count;
  }

  /** The box nearest to a text, if that stands in a row or a column with a close neighbour. */
  #headedBy(text: SceneElement): SceneElement | undefined {
    const first = nearest(extentOf(text), this.#boxes);
    if (!first) return undefined;
    const box = extentOf(first);
    const isNext = (other: Box) =>
      gapBetween(box, other) <= Math.max(neighbourReach, box.width) &&
      [directions.right, directions.down].some(({ way }) => skewOf(way, box, other) <= 1);
    return this.#boxes.some((body) => body !== first && isNext(extentOf(body))) ? first : undefined;
  }

  /** Whether a node is a frame or a titled shape around one row or column that somebody has spaced. */
  #isBand(node: GraphNode): boolean {
    const { container } = node;
    if (!container || !(isFrame(container) || this.call.titleOf(container.id))) return false;
    const [first, ...others] = this.#settled.filter(({ parent }) => parent === node).map(boxOf);
    if (!first || others.length + 1 < fewestInBand || others.some((box) => isSpacedByEasel(first, box))) return false;
    return [directions.right, directions.down].some(({ way }) => others.every((box) => skewOf(way, first, box) <= 1));
  }

  /** Whether a text speaks of the boxes near it, and is neither a label nor a node of the graph in its own right. */
  #isRemark(text: SceneElement): boolean {
    const shape = this.call.shapeUnder(text.id);
    const isOpen = this.graph.nodes.some(({ container }) => container?.id === shape?.id);
    if (shape && (!isOpen || this.call.titleOf(shape.id)?.id === text.id)) return false;
    if (this.call.arrowsAt(text.id).length === 0) return !arrowUnder(this.call, text);
    const node = this.#settled.find((each) => bodyOf(each).id === text.id);
    return node !== undefined && this.#settled.some((other) => isHeadingOf(node, other, this.graph));
  }

  /** Whether a text stands alone above all the boxes, so that it speaks of the whole drawing. */
  #isTitle(text: SceneElement): boolean {
    const level = { x: -1e9, y: text.y, width: 2e9, height: text.height };
    return this.#boxes.every(({ y }) => y > text.y) && this.call.solidsNear(level).filter(isWords).length === 1;
  }
}

function nearest(to: Box, bodies: readonly SceneElement[]): SceneElement | undefined {
  const gapTo = (body: SceneElement) => gapBetween(to, extentOf(body));
  const near = bodies.filter((body) => gapTo(body) <= neighbourReach);
  return near.sort((a, b) => gapTo(a) - gapTo(b))[0];
}
