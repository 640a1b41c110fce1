import { ends, extentOf, isSolid, pathOf, type SceneElement, tipsOf } from "../../scene/element";
import { isWords } from "../../scene/free-texts";
import { center, crossingsAmong, curveThrough, grow, lengthOfAll, overlap, type Point } from "../../scene/geometry";
import { obstructs } from "../arrows";
import { contains } from "../nesting";
import { gapAlong } from "../push";
import type { Transaction } from "../transaction";
import { type Direction, directions } from "./direction";
import type { Counts } from "./drawbacks";
import { bodyOf, type Graph, type GraphNode, idsIn, joinedNodes, leavesOf } from "./graph";

/** A shorter arrow is little more than its head. */
const shortestArrow = 16;

/** The arrow as Excalidraw draws it. */
export const lineOf = (arrow: SceneElement): Point[] =>
  arrow.roundness && !arrow.elbowed ? curveThrough(pathOf(arrow)) : pathOf(arrow);

/** Finds what a reader would object to in a graph, wherever its elements stand in the transaction that is asked about. */
export class Flaws {
  readonly #containers: Set<string>;

  constructor(readonly graph: Graph) {
    this.#containers = new Set(graph.nodes.flatMap(({ container }) => container?.id ?? []));
  }

  /** With a `direction`, arrows that do not lead that way count too. */
  count(transaction: Transaction, direction?: Direction): Required<Omit<Counts, "stranded" | "parted" | "mixed">> {
    const arrows = this.arrows(transaction);
    const lines = arrows.map(lineOf);
    const clear = arrows.filter((arrow) => !this.runsThroughBox(transaction, arrow));
    const boxOf = (node: GraphNode) => extentOf(transaction.get(bodyOf(node).id));
    const offCourse = this.graph.edges.filter(
      ({ from, to }) => direction && from !== to && gapAlong(directions[direction].way, boxOf(from), boxOf(to)) < 0,
    );
    const middles = leavesOf(this.graph).map((node) => center(boxOf(node)));
    const isAskew = ([x, y]: Point) =>
      middles.filter(([u, v]) => Math.min(Math.abs(u - x), Math.abs(v - y)) < 30).length < 2;
    const overlapping = leavesOf(this.graph).filter((node) => this.overlapping(transaction, node).length > 0);
    return {
      overlaps: overlapping.length + arrows.filter((arrow) => this.#isCramped(transaction, arrow)).length / 2,
      through: arrows.length - clear.length,
      detours: clear.filter((arrow) => this.runsThroughBox(transaction, arrow, tipsOf(arrow))).length,
      crossings: crossingsAmong(lines),
      offCourse: offCourse.length,
      length: lengthOfAll(lines),
      askew: [...joinedNodes(this.graph)].filter((node) => !node.container && isAskew(center(boxOf(node)))).length,
    };
  }

  /** Those with an end in the graph. */
  arrows(transaction: Transaction): SceneElement[] {
    return [...new Set(this.graph.nodes.flatMap(idsIn).flatMap((id) => transaction.arrowsAt(id)))];
  }

  runsThroughBox(transaction: Transaction, arrow: SceneElement, line: readonly Point[] = lineOf(arrow)): boolean {
    return transaction.meets(line, 0, (other) => this.#isInTheWay(transaction, arrow, other));
  }

  /** What lies partly on a node's boxes, and is no part of it. */
  overlapping(transaction: Transaction, node: GraphNode): SceneElement[] {
    const own = new Set(idsIn(node));
    const boxes = transaction.subjectsOf(own).filter((each) => isSolid(each) && !isWords(each));
    return boxes.flatMap((box) => {
      const inner = grow(extentOf(box), -1);
      const isOver = (other: SceneElement) =>
        !own.has(other.id) && overlap(inner, extentOf(other)) && !contains(other, box) && !contains(box, other);
      return transaction.solidsNear(inner).filter(isOver);
    });
  }

  #isInTheWay(transaction: Transaction, arrow: SceneElement, other: SceneElement): boolean {
    if (isWords(other) || this.#containers.has(other.id)) return false;
    const isPartOfEnd = ends.some((end) =>
      transaction.find(arrow[end]?.elementId)?.groupIds.some((group) => other.groupIds.includes(group)),
    );
    return !isPartOfEnd && obstructs(transaction, arrow, other);
  }

  /** Whether the arrow is too short to be seen, or its label lies on a box. */
  #isCramped(transaction: Transaction, arrow: SceneElement): boolean {
    const label = transaction.labelOf(arrow.id);
    const isCovered = (box: SceneElement) => label && !this.#containers.has(box.id) && !contains(box, label);
    const covers = label && transaction.solidsNear(grow(label, -2)).some(isCovered);
    return covers || lengthOfAll([pathOf(arrow)]) < shortestArrow;
  }
}
