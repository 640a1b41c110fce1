import RBush, { type BBox } from "rbush";
import { ends, extentOf, isEdited, isSolid, randomId, randomInteger, type SceneElement } from "../scene/element";
import { isWords } from "../scene/free-texts";
import { type Box, boundsOf, crosses, grow, type Point, sameBox } from "../scene/geometry";
import { Scene } from "../scene/scene";
import { defaultStyle } from "../scene/style";

export interface Font {
  fontSize: number;
  fontFamily: number;
  lineHeight?: number;
}

/** Measures text, wrapping it if there is a `maxWidth`. */
export type Typesetter = (
  text: string,
  font: Font,
  maxWidth?: number,
) => { text: string; width: number; height: number; lineHeight: number };

export interface ElementEdit {
  /** Undefined if the id is new to the scene. */
  before: SceneElement | undefined;
  after: SceneElement;
}

/** Whether the element is new, or has another place or size. */
export const isMove = ({ before, after }: ElementEdit) =>
  !after.isDeleted && (!before || !sameBox(extentOf(before), extentOf(after)));

interface IndexedBox extends BBox {
  id: string;
}

/** A node of RBush's tree. An indexed box is a node without children. */
type Branch = BBox & { id?: string; children?: Branch[] };

/** The ids whose `boundElements` should list this element. */
const boundTo = (element: SceneElement | undefined) =>
  !element || element.isDeleted ? [] : [element.containerId, ...ends.map((end) => element[end]?.elementId)];

/**
 * A working copy of a scene. It never mutates the elements that it was given, so dropping it abandons a call, and
 * it keeps both sides of every binding in step, so no edit can leave one dangling.
 */
export class Transaction extends Scene {
  /** Arrows that are routed automatically, once everything else is placed. */
  readonly unrouted = new Set<string>();
  /** What the model should know. */
  readonly remarks: string[] = [];
  readonly #before = new Map<string, SceneElement | undefined>();
  /** Stacking order; equal ranks stack in the order of their creation. */
  readonly #ranks = new Map<string, number>();
  readonly #indexed = new Map<string, IndexedBox>();
  readonly #typeset = new Map<string, ReturnType<Typesetter>>();
  /** Indexed apart from arrows, whose large boxes overlap everything and would slow each search for an obstacle. */
  readonly #solids = new RBush<IndexedBox>();
  readonly #others = new RBush<IndexedBox>();

  constructor(
    elements: readonly SceneElement[],
    protected readonly typesetter: Typesetter,
  ) {
    super(elements);
    for (const [rank, { id }] of elements.entries()) this.#ranks.set(id, rank);
    for (const [tree, members] of Map.groupBy(this.all(), (element) => this.#treeOf(element))) {
      tree.load(members.map((element) => this.#indexedBox(element)));
    }
  }

  /** Cached, since a label is measured again whenever its box or arrow changes. */
  typeset(...request: Parameters<Typesetter>): ReturnType<Typesetter> {
    const key = JSON.stringify(request);
    const set = this.#typeset.get(key) ?? this.typesetter(...request);
    this.#typeset.set(key, set);
    return set;
  }

  /** For an id that is known to exist. */
  get(id: string): SceneElement {
    const element = this.elements.get(id);
    if (!element) throw new Error(`no element ${JSON.stringify(id)}`);
    return element;
  }

  wasDeleted(id: string): boolean {
    return this.elements.get(id)?.isDeleted ?? false;
  }

  near(box: Box): SceneElement[] {
    return [this.#solids, this.#others].flatMap((tree) => tree.search(boundsOf(box))).map(({ id }) => this.get(id));
  }

  solidsNear(box: Box): SceneElement[] {
    return this.#solids.search(boundsOf(box)).map(({ id }) => this.get(id));
  }

  /** Finds out anew which shapes these texts lie in, after they were added or moved by name. */
  placeTexts(elements: readonly SceneElement[]): void {
    for (const text of elements.map(({ id }) => this.get(id)).filter(isWords)) {
      this.freeTexts.place(text, this.solidsNear(extentOf(text)));
    }
  }

  /** Whether the path comes within `margin` of a solid element that counts. It visits only the branches on its way. */
  meets(path: readonly Point[], margin: number, counts: (element: SceneElement) => boolean): boolean {
    const visit = ({ minX, minY, maxX, maxY, id = "", children }: Branch): boolean =>
      crosses(path, grow({ x: minX, y: minY, width: maxX - minX, height: maxY - minY }, margin)) &&
      (children ? children.some(visit) : counts(this.get(id)));
    return visit(this.#solids.toJSON());
  }

  /** Whether `upper` is drawn over `lower`. */
  isAbove(upper: string, lower: string): boolean {
    return (this.#ranks.get(upper) ?? 0) > (this.#ranks.get(lower) ?? 0);
  }

  /** The element as the transaction was given it, if it was. */
  original(id: string): SceneElement | undefined {
    return (this.#before.has(id) ? this.#before : this.elements).get(id);
  }

  /** The scene as the transaction was given it. */
  protected originals(): SceneElement[] {
    return [...this.elements.keys()].flatMap((id) => this.original(id) ?? []);
  }

  /** A label goes right above its container, and anything else on top. */
  add(fields: Partial<SceneElement> & { type: string }): SceneElement {
    const element: SceneElement = {
      id: randomId(),
      ...{ x: 0, y: 0, width: 0, height: 0, angle: 0 },
      ...defaultStyle,
      ...{ roundness: null, groupIds: [], frameId: null, link: null, locked: false },
      ...{ seed: randomInteger(), version: 0, versionNonce: 0, updated: 0, isDeleted: false },
      ...fields,
      index: null,
      boundElements: [],
    };
    this.#ranks.set(element.id, this.#ranks.get(element.containerId ?? "") ?? this.elements.size);
    this.#put(element);
    return element;
  }

  /** Stacks a new element, and its label, beneath the others. */
  sink(id: string, others: readonly SceneElement[]): void {
    const lowest = others.reduce((rank, other) => Math.min(rank, this.#ranks.get(other.id) ?? 0), Infinity);
    for (const sunk of [id, this.labelOf(id)?.id ?? id]) this.#ranks.set(sunk, lowest - 0.001);
  }

  patch(id: string, fields: Partial<SceneElement>): SceneElement {
    this.#put({ ...this.get(id), ...fields });
    return this.get(id);
  }

  /** Deletes the element and its label. As in Excalidraw, its arrows and a frame's children stay, set free. */
  remove(id: string): void {
    for (const other of this.attachedTo(id)) {
      if (other.containerId === id) this.remove(other.id);
      if (other.frameId === id) this.patch(other.id, { frameId: null });
      for (const end of ends) if (other[end]?.elementId === id) this.patch(other.id, { [end]: null });
    }
    this.patch(id, { isDeleted: true });
  }

  edits(): ElementEdit[] {
    return [...this.#before]
      .map(([id, before]) => ({ before, after: this.get(id) }))
      .filter(({ before, after }) => (before ? isEdited(before, after) : !after.isDeleted));
  }

  /** The whole scene for Excalidraw, which notices an edit by its version. */
  finish(): SceneElement[] {
    const result = new Map<string, SceneElement | undefined>([...this.elements, ...this.#before]);
    for (const { before, after } of this.edits()) {
      const version = (before?.version ?? 0) + 1;
      result.set(after.id, { ...after, version, versionNonce: randomInteger(), updated: Date.now() });
    }
    const rank = ({ id }: SceneElement) => this.#ranks.get(id) ?? 0;
    return [...result.values()].filter((element) => element !== undefined).sort((a, b) => rank(a) - rank(b));
  }

  #put(element: SceneElement): void {
    const previous = this.elements.get(element.id);
    if (!this.#before.has(element.id)) this.#before.set(element.id, previous);
    this.store(element);

    const footprint = this.#indexed.get(element.id);
    if (previous && footprint) this.#treeOf(previous).remove(footprint);
    if (!element.isDeleted) this.#treeOf(element).insert(this.#indexedBox(element));

    const [was, is] = [boundTo(previous), boundTo(element)];
    for (const id of new Set([...was, ...is])) {
      const target = this.find(id);
      if (!target || was.includes(id) === is.includes(id)) continue;
      const others = (target.boundElements ?? []).filter((bound) => bound.id !== element.id);
      const boundElements = is.includes(id) ? [...others, { id: element.id, type: element.type }] : others;
      this.patch(target.id, { boundElements });
    }
  }

  #treeOf(element: SceneElement): RBush<IndexedBox> {
    return isSolid(element) ? this.#solids : this.#others;
  }

  #indexedBox(element: SceneElement): IndexedBox {
    const footprint = { id: element.id, ...boundsOf(extentOf(element)) };
    this.#indexed.set(element.id, footprint);
    return footprint;
  }
}
