import type { EdgeLabel, Graph, GraphLabel, NodeLabel } from "@dagrejs/dagre";

/** Dagre's graph once it has layers: a long edge is a chain of dummy nodes, and a container has border nodes. */
export type Layered = Graph<GraphLabel, NodeLabel, EdgeLabel>;

/**
 * What has one place from left to right, in every layer that it spans: a node, the straight part of a long edge, or a
 * container. A container takes the places of the columns in it.
 */
export interface Column {
  place: number;
  width: number;
  parent?: Column;
  /** From left to right. */
  children: Column[];
  /** Those with an end in this column. */
  segments: Segment[];
}

/** The part of an edge between two layers. `gap` has all segments between those two. */
export interface Segment {
  upper: Column;
  lower: Column;
  gap: Segment[];
}

/** Numbers the columns in `column` from left to right, starting at `place`. */
export function renumber(column: Column, place: number): void {
  column.place = place;
  let next = place;
  for (const child of column.children) {
    if (child.place !== next) renumber(child, next);
    next += child.width;
  }
}

/** A layered graph as columns, in about the order that dagre has given it. */
export class Columns {
  readonly root: Column = { place: 0, width: 0, children: [], segments: [] };
  readonly all: Column[] = [];
  readonly #byNode = new Map<string, Column>();
  readonly #layers: string[][];

  constructor(private readonly graph: Layered) {
    const placed = graph.nodes().filter((id) => graph.node(id).rank !== undefined && !graph.children(id)?.length);
    const byRank = Map.groupBy(placed, (id) => graph.node(id).rank ?? 0);
    this.#layers = [...byRank].sort(([a], [b]) => a - b).map(([, ids]) => ids);
    // Dagre adds a layer for labels between any two. Unless it has borders, edges can pass it straight.
    const matters = (id: string) => !graph.node(id).dummy || graph.node(id).dummy === "border";
    for (const layer of this.#layers.filter((ids) => ids.some(matters))) this.#addLayer(layer);
    sortByPlace(this.root);
    for (const column of this.all) column.place = -1;
    renumber(this.root, 0);
  }

  /** Gives the graph's layers the order of the columns. */
  save(): void {
    for (const layer of this.#layers) {
      layer.sort((a, b) => this.#placeOf(a) - this.#placeOf(b));
      for (const [order, id] of layer.entries()) this.graph.node(id).order = order;
    }
  }

  #placeOf(id: string): number {
    const { borderType } = this.graph.node(id);
    if (borderType) {
      // Just outside the container's columns, and further out the fewer containers are around it.
      const container = this.#containerOf(id);
      const outside = 0.4 / lineOf(container).length;
      return borderType === "borderLeft" ? container.place - outside : container.place + container.width - 1 + outside;
    }
    const ends = [this.graph.predecessors(id), this.graph.successors(id)].map((ids) => ids?.[0] ?? id);
    return this.#byNode.get(id)?.place ?? ends.reduce((sum, end) => sum + this.#placeOf(end) / 2, 0);
  }

  #addLayer(layer: readonly string[]): void {
    const { graph } = this;
    const gap: Segment[] = [];
    const isEdge = (id: string) => graph.node(id).dummy?.startsWith("edge");
    const shown = (id: string): string => (this.#byNode.has(id) ? id : shown(graph.predecessors(id)?.[0] ?? ""));
    for (const id of layer.filter((each) => !graph.node(each).borderType)) {
      const uppers = (graph.predecessors(id) ?? []).map(shown);
      const parent = this.#containerOf(id);
      const above = isEdge(id) && uppers.every(isEdge) ? this.#byNode.get(uppers[0] ?? "") : undefined;
      const place = ((graph.node(id).order ?? 0) + 0.5) / layer.length;
      const lower = above?.parent === parent ? above : this.#add(parent, place);
      this.#byNode.set(id, lower);
      for (const upper of uppers.flatMap((each) => this.#byNode.get(each) ?? [])) {
        const segment = { upper, lower, gap };
        gap.push(segment);
        for (const column of new Set([...lineOf(upper), ...lineOf(lower)])) column.segments.push(segment);
      }
    }
  }

  #containerOf(id: string): Column {
    const parent = this.graph.parent(id);
    if (!parent) return this.root;
    const column = this.#byNode.get(parent) ?? this.#add(this.#containerOf(parent), 0);
    this.#byNode.set(parent, column);
    return column;
  }

  #add(parent: Column, place: number): Column {
    const column = { place, width: 1, parent, children: [], segments: [] };
    parent.children.push(column);
    this.all.push(column);
    return column;
  }
}

/** The column and its containers. */
const lineOf = (column: Column): Column[] => (column.parent ? [column, ...lineOf(column.parent)] : []);

/** A container stands where its contents do on average, and is as wide as they are together. */
function sortByPlace(column: Column): void {
  const { children } = column;
  if (children.length === 0) return;
  children.forEach(sortByPlace);
  children.sort((a, b) => a.place - b.place);
  column.place = children.reduce((sum, { place }) => sum + place, 0) / children.length;
  column.width = children.reduce((sum, { width }) => sum + width, 0);
}
