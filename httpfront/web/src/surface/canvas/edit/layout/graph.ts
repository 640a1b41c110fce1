import { ends, extentOf, extentOfAll, isShape, isSolid, type SceneElement } from "../../scene/element";
import { isWords } from "../../scene/free-texts";
import { areaOf, type Box, grow, overlap } from "../../scene/geometry";
import { setOnArrow } from "../labels";
import { containersOf, isConnector } from "../nesting";
import type { Transaction } from "../transaction";
import { reach } from "./loose";

/** Elements that move as one, or a container whose contents are arranged too. */
export interface GraphNode {
  elements: SceneElement[];
  box: Box;
  parent?: GraphNode;
  /** Set if other nodes stand in this one. */
  container?: SceneElement;
  isLocked: boolean;
}

export interface GraphEdge {
  arrow: SceneElement;
  from: GraphNode;
  to: GraphNode;
  /** The size of its label on an upright arrow. */
  label?: Pick<Box, "width" | "height">;
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

/** The nodes that an arrow ends at. */
export const joinedNodes = ({ edges }: Graph) => new Set(edges.flatMap(({ from, to }) => [from, to]));

/** The nodes that hold no others. */
export const leavesOf = ({ nodes }: Graph) => nodes.filter(({ container }) => !container);

/** The element by which a node is lined up: its largest, so that a caption does not count. */
export const bodyOf = ({ container, elements }: GraphNode): SceneElement =>
  container ?? elements.reduce((a, b) => (bulkOf(b) > bulkOf(a) ? b : a));

const bulkOf = (element: SceneElement) =>
  isWords(element) || element.type === "arrow" ? 0 : areaOf(extentOf(element));

export const idsIn = ({ elements }: GraphNode) => elements.map(({ id }) => id);

/** Reads elements as boxes and arrows. Texts and strokes that belong to nothing, such as a heading, are left out. */
export function graphOf(transaction: Transaction, elements: readonly SceneElement[]): Graph {
  const structure = new Structure(transaction, elements);
  const nodes = structure.units().map((unit): GraphNode => {
    const container = unit.find((element) => structure.isOpen(element));
    const box = container ? extentOf(container) : extentOfAll(unit);
    return { elements: unit, box, container, isLocked: unit.some(({ locked }) => locked) };
  });
  const nodeOf = new Map(nodes.flatMap((node) => node.elements.map(({ id }) => [id, node])));
  for (const node of nodes) node.parent = nodeOf.get(structure.openContainerOf(node.elements)?.id ?? "");

  const arrows = transaction.subjectsOf(
    [...nodeOf.keys()].flatMap((id) => transaction.arrowsAt(id).map((arrow) => arrow.id)),
  );
  const edges = arrows.flatMap((arrow): GraphEdge[] => {
    const [start, end] = ends.map((each) => arrow[each]?.elementId ?? "");
    const [from, to] = [nodeOf.get(start ?? ""), nodeOf.get(end ?? "")];
    const text = transaction.labelOf(arrow.id);
    const label = text && setOnArrow(transaction, text, { width: 0, height: 0 });
    return from && to && (from !== to || start === end) ? [{ arrow, from, to, label }] : [];
  });
  const connected = joinedNodes({ nodes, edges });
  const isBox = (element: SceneElement) => isSolid(element) && element.type !== "text";
  return { nodes: nodes.filter((node) => node.parent || connected.has(node) || node.elements.some(isBox)), edges };
}

/** What stands in what, and what belongs together. */
class Structure {
  readonly #transaction: Transaction;
  readonly #items: SceneElement[];
  /** Each item's containers, the innermost first. */
  readonly #containers = new Map<string, SceneElement[]>();
  readonly #groups: Map<string | undefined, SceneElement[]>;
  /** The containers whose contents are arranged. Any other is a picture, such as a class or an icon, and moves whole. */
  readonly #open = new Set<string>();
  readonly #units = new Map<string, SceneElement[]>();

  constructor(transaction: Transaction, elements: readonly SceneElement[]) {
    this.#transaction = transaction;
    this.#items = elements.filter((element) => !isConnector(element));
    const ids = new Set(this.#items.map(({ id }) => id));
    for (const item of this.#items) {
      const containers = new Set([transaction.shapeUnder(item.id) ?? [], containersOf(transaction, [item])].flat());
      this.#containers.set(
        item.id,
        [...containers].filter(({ id }) => ids.has(id)),
      );
      this.#units.set(item.id, [item]);
    }
    // A group that holds everything is the drawing to arrange.
    const isPart = (group: string) => !this.#items.every(({ groupIds }) => groupIds.includes(group));
    this.#groups = Map.groupBy(this.#items, ({ groupIds }) => groupIds.findLast(isPart));
    this.#groups.delete(undefined);
    this.#findOpenContainers();
  }

  isOpen({ id }: SceneElement): boolean {
    return this.#open.has(id);
  }

  openContainerOf(unit: readonly SceneElement[]): SceneElement | undefined {
    const lists = unit.filter((item) => !unit.some((own) => this.#transaction.shapeUnder(item.id) === own));
    const [first = [], ...others] = lists.map((item) => this.#containersOf(item));
    return first.find((container) => this.isOpen(container) && others.every((list) => list.includes(container)));
  }

  /** The sets of items that move as one. */
  units(): SceneElement[][] {
    for (const item of this.#items) {
      const containers = this.#containersOf(item);
      const titled = containers.find(({ id }) => this.#transaction.titleOf(id)?.id === item.id);
      this.#join(item, containers.findLast((container) => !this.isOpen(container)) ?? titled);
      // An arrow with one loose end goes with the other.
      for (const end of ends) this.#join(item, this.#transaction.find(item[end]?.elementId));
    }
    for (const [first, ...others] of this.#groups.values()) for (const other of others) this.#join(other, first);
    const decorations = new Set([...new Set(this.#units.values())].filter((unit) => this.#isDecoration(unit)).flat());
    for (const item of decorations) this.#join(item, this.#decorated(item, decorations));
    for (const item of this.#items) for (const other of this.#pictureAround(item)) this.#join(item, other);
    return [...new Set(this.#units.values())];
  }

  #findOpenContainers(): void {
    for (const item of this.#items.filter((each) => this.#isConnected(each))) {
      const own = this.#transaction.shapeUnder(item.id);
      const isLabel = own && this.#transaction.titleOf(own.id)?.id === item.id;
      for (const { id } of this.#containersOf(item).slice(isLabel ? 1 : 0)) this.#open.add(id);
    }
    for (const item of this.#items.filter(({ locked }) => locked)) {
      for (const { id } of [item, ...this.#containersOf(item)]) this.#open.delete(id);
    }
    for (const members of this.#groups.values()) {
      const parts = members.filter(
        ({ id }) => !this.#transaction.shapeUnder(id) || this.#transaction.arrowsAt(id).length > 0,
      );
      if (parts.length > 1) for (const { id } of parts) this.#open.delete(id);
    }
    for (const item of this.#items) {
      if (!this.#containersOf(item).every((container) => this.isOpen(container))) this.#open.delete(item.id);
    }
  }

  #containersOf({ id }: SceneElement): SceneElement[] {
    return this.#containers.get(id) ?? [];
  }

  #isConnected({ id }: SceneElement): boolean {
    return this.#transaction.arrowsAt(id).some(isConnector);
  }

  /** Such as a caption, an icon or a shadow. */
  #isDecoration(unit: readonly SceneElement[]): boolean {
    const isNamed = (item: SceneElement) => isShape(item) && this.#transaction.titleOf(item.id);
    return !unit.some((item) => item.locked || isNamed(item) || this.#isConnected(item) || this.isOpen(item));
  }

  #decorated(item: SceneElement, decorations: ReadonlySet<SceneElement>): SceneElement | undefined {
    if (this.#units.get(item.id)?.some((member) => !decorations.has(member))) return undefined;
    const area = grow(extentOf(item), isShape(item) ? 0 : reach);
    const isBeside = (other: SceneElement) =>
      this.#units.has(other.id) &&
      !decorations.has(other) &&
      !this.isOpen(other) &&
      this.openContainerOf([other]) === this.openContainerOf([item]);
    return this.#transaction
      .near(area)
      .find((other) => isSolid(other) && overlap(area, extentOf(other)) && isBeside(other));
  }

  /** The shapes that overlap this one on purpose: in a sketch, where none has a label, or in a Venn diagram. */
  #pictureAround(item: SceneElement): SceneElement[] {
    const isPart = (shape: SceneElement) =>
      isShape(shape) && this.#units.has(shape.id) && !this.#isConnected(shape) && !this.isOpen(shape);
    if (!isPart(item)) return [];
    const title = this.#transaction.titleOf(item.id);
    return this.#transaction.solidsNear(grow(extentOf(item), -1)).filter((other) => {
      if (!isPart(other)) return false;
      const its = this.#transaction.titleOf(other.id);
      const isVenn = item.type === "ellipse" && other.type === "ellipse" && !(title && its && overlap(title, its));
      return isVenn || (!title && !its);
    });
  }

  #join(a: SceneElement, b: SceneElement | undefined): void {
    const [moving, unit] = [this.#units.get(a.id), this.#units.get(b?.id ?? "")];
    if (!moving || !unit || moving === unit) return;
    for (const item of moving) this.#units.set(item.id, unit);
    unit.push(...moving);
  }
}
