import { ends, type SceneElement } from "./element";
import { FreeTexts, isWords } from "./free-texts";

/** The ids that an element is attached to: its container, its frame, the ends of an arrow. */
function attachments(element: SceneElement | undefined): string[] {
  if (!element || element.isDeleted) return [];
  const ids = [element.containerId, element.frameId, ...ends.map((end) => element[end]?.elementId)];
  return ids.filter((id) => typeof id === "string");
}

/**
 * Elements by id, with what is attached to each. It trusts the attached element's own fields over its
 * target's `boundElements`, which files written by hand often leave out.
 */
export class Scene {
  protected readonly elements = new Map<string, SceneElement>();
  readonly #attached = new Map<string, Set<string>>();

  readonly #given: readonly SceneElement[];
  #freeTexts?: FreeTexts;

  constructor(elements: readonly SceneElement[]) {
    this.#given = elements;
    for (const element of elements) this.store(element);
  }

  /** As the scene was given, so that a box which passes over another's text does not pick it up. */
  protected get freeTexts(): FreeTexts {
    this.#freeTexts ??= new FreeTexts(this.#given);
    return this.#freeTexts;
  }

  protected store(element: SceneElement): void {
    for (const id of attachments(this.elements.get(element.id))) this.#attached.get(id)?.delete(element.id);
    for (const id of attachments(element))
      this.#attached.set(id, (this.#attached.get(id) ?? new Set()).add(element.id));
    this.elements.set(element.id, element);
  }

  /** Deleted elements are not found. */
  find(id: string | null | undefined): SceneElement | undefined {
    const element = this.elements.get(id ?? "");
    return element?.isDeleted ? undefined : element;
  }

  all(): SceneElement[] {
    return [...this.elements.values()].filter((element) => !element.isDeleted);
  }

  /** Everything but labels, which count as part of their container. */
  subjects(): SceneElement[] {
    return this.all().filter((element) => !this.find(element.containerId));
  }

  /** The elements with these ids, once each, a label standing for its container. */
  subjectsOf(ids: Iterable<string>): SceneElement[] {
    const found = [...ids].flatMap((id) => this.find(this.find(id)?.containerId) ?? this.find(id) ?? []);
    return [...new Set(found)];
  }

  members(groupId: string): SceneElement[] {
    return this.subjects().filter((element) => element.groupIds.includes(groupId));
  }

  attachedTo(id: string): SceneElement[] {
    return [...(this.#attached.get(id) ?? [])].flatMap((other) => this.find(other) ?? []);
  }

  labelOf(id: string): SceneElement | undefined {
    return this.attachedTo(id).find((other) => other.containerId === id);
  }

  /** The free texts that lie in a shape, from the top down. */
  textsIn(id: string): SceneElement[] {
    const texts = this.freeTexts.textsIn(id).flatMap((text) => this.find(text) ?? []);
    return texts.filter(isWords).sort((a, b) => a.y - b.y || a.x - b.x);
  }

  /** The shape that a free text lies in. */
  shapeUnder(textId: string): SceneElement | undefined {
    return this.find(this.freeTexts.shapeOf(textId));
  }

  /** The free text that serves a shape as its label, for want of a bound one. */
  freeLabelOf(id: string): SceneElement | undefined {
    return this.labelOf(id) ? undefined : this.textsIn(id)[0];
  }

  /** The label, bound or free. */
  titleOf(id: string): SceneElement | undefined {
    return this.labelOf(id) ?? this.textsIn(id)[0];
  }

  /** The text element that holds the words of a text, or of a box's or arrow's label. */
  wordsOf(element: SceneElement): SceneElement | undefined {
    const title = element.type === "text" ? element : this.titleOf(element.id);
    return title && (this.labelOf(title.id) ?? title);
  }

  arrowsAt(id: string): SceneElement[] {
    return this.attachedTo(id).filter((other) => ends.some((end) => other[end]?.elementId === id));
  }

  childrenOf(frameId: string): SceneElement[] {
    return this.attachedTo(frameId).filter((other) => other.frameId === frameId && !other.containerId);
  }
}
