import { ends, extentOf, isFrame, isSolid, lineOf, pathOf, type SceneElement, tipsOf } from "../../scene/element";
import { isWords } from "../../scene/free-texts";
import {
  center,
  crosses,
  crossingsAmong,
  encloses,
  grow,
  lengthOfAll,
  overlap,
  type Point,
} from "../../scene/geometry";
import { obstructs } from "../arrows";
import { contains } from "../nesting";
import { gapAlong } from "../push";
import type { Transaction } from "../transaction";
import { type Direction, directions } from "./direction";
import type { Counts, Damage } from "./drawbacks";
import { bodyOf, type Graph, type GraphEdge, type GraphNode, idsIn, joinedNodes, leavesOf } from "./graph";

/** A shorter arrow is little more than its head. */
const shortestArrow = 16;

/** An arrow brushes a box if it comes within `reach` of it, and cuts it no deeper than `depth`. */
const brushing = { reach: 6, depth: 2, weight: 0.125 };

/** A box whose middle is this near to another's row or column stands in line with it. */
const lineTolerance = 30;

/** Finds what a reader would object to in a graph, wherever its elements stand in the transaction that is asked about. */
export class Flaws {
  readonly #containers: Set<string>;

  constructor(readonly graph: Graph) {
    this.#containers = new Set(graph.nodes.flatMap(({ container }) => container?.id ?? []));
  }

  /** With a `direction`, arrows that do not lead that way count too. */
  count(transaction: Transaction, direction?: Direction): Counts {
    const arrows = this.arrows(transaction);
    const boxOf = (node: GraphNode) => extentOf(transaction.get(bodyOf(node).id));
    const isDetour = (arrow: SceneElement) =>
      this.runsThroughBox(transaction, arrow, tipsOf(arrow)) && !this.runsThroughBox(transaction, arrow);
    const isOffCourse = ({ from, to }: GraphEdge) =>
      direction && from !== to && gapAlong(directions[direction].way, boxOf(from), boxOf(to)) < 0;
    const middles = leavesOf(this.graph).map((node) => center(boxOf(node)));
    const isAskew = ([x, y]: Point) =>
      middles.filter(([u, v]) => Math.min(Math.abs(u - x), Math.abs(v - y)) < lineTolerance).length < 2;
    return {
      ...this.countDamage(transaction),
      detours: arrows.filter(isDetour).length,
      offCourse: this.graph.edges.filter(isOffCourse).length,
      length: lengthOfAll(arrows.map(lineOf)),
      askew: [...joinedNodes(this.graph)].filter((node) => !node.container && isAskew(center(boxOf(node)))).length,
    };
  }

  /** Counts only the flaws that make the graph hard to read. */
  countDamage(transaction: Transaction): Damage {
    const arrows = this.arrows(transaction);
    const overlapped = leavesOf(this.graph).filter((node) => this.#isOverlapped(transaction, node));
    return {
      overlaps: overlapped.length + arrows.filter((arrow) => this.isCramped(transaction, arrow)).length / 2,
      through: arrows.reduce((sum, arrow) => sum + this.#countBoxesHit(transaction, arrow), 0),
      crossings: crossingsAmong(arrows.map(lineOf)),
    };
  }

  /** Those with an end in the graph. */
  arrows(transaction: Transaction): SceneElement[] {
    return [...new Set(this.graph.nodes.flatMap(idsIn).flatMap((id) => transaction.arrowsAt(id)))];
  }

  runsThroughBox(transaction: Transaction, arrow: SceneElement, line: readonly Point[] = lineOf(arrow)): boolean {
    return transaction.meets(line, 0, (other) => this.#isInTheWay(transaction, arrow, other));
  }

  /** A box that the arrow only brushes counts less, and a picture made of several shapes counts once. */
  #countBoxesHit(transaction: Transaction, arrow: SceneElement): number {
    const line = lineOf(arrow);
    const hits = new Map<string, number>();
    transaction.meets(line, brushing.reach, (other) => {
      if (!this.#isInTheWay(transaction, arrow, other)) return false;
      const picture = other.groupIds.at(-1) ?? other.id;
      const weight = crosses(line, grow(extentOf(other), -brushing.depth)) ? 1 : brushing.weight;
      hits.set(picture, Math.max(weight, hits.get(picture) ?? 0));
      return false;
    });
    return [...hits.values()].reduce((sum, weight) => sum + weight, 0);
  }

  /** Whether something that is no part of a node lies partly on its boxes. */
  #isOverlapped(transaction: Transaction, node: GraphNode): boolean {
    const own = new Set(idsIn(node));
    const boxes = transaction.subjectsOf(own).filter((each) => isSolid(each) && !isWords(each));
    return boxes.some((box) => {
      const inner = grow(extentOf(box), -1);
      const isOver = (other: SceneElement) =>
        !own.has(other.id) && overlap(inner, extentOf(other)) && !contains(other, box) && !contains(box, other);
      return transaction.solidsNear(inner).some(isOver);
    });
  }

  #isInTheWay(transaction: Transaction, arrow: SceneElement, other: SceneElement): boolean {
    if (isWords(other) || this.#containers.has(other.id)) return false;
    const isPartOfEnd = ends.some((end) =>
      transaction.find(arrow[end]?.elementId)?.groupIds.some((group) => other.groupIds.includes(group)),
    );
    return !isPartOfEnd && obstructs(transaction, arrow, other);
  }

  /** Whether the arrow is too short to be seen, or its label lies on the edge of a box or on another arrow's label. */
  isCramped(transaction: Transaction, arrow: SceneElement): boolean {
    if (lengthOfAll([pathOf(arrow)]) < shortestArrow) return true;
    const label = transaction.labelOf(arrow.id);
    if (!label) return false;
    const isCovered = (other: SceneElement) =>
      isSolid(other)
        ? !isFrame(other) && !encloses(extentOf(other), label)
        : other.id !== label.id && transaction.find(other.containerId)?.type === "arrow";
    return transaction.near(grow(label, -1)).some(isCovered);
  }
}
