import { ends, type SceneElement } from "./element";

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

  constructor(elements: readonly SceneElement[]) {
    for (const element of elements) this.store(element);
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

  attachedTo(id: string): SceneElement[] {
    return [...(this.#attached.get(id) ?? [])].flatMap((other) => this.find(other) ?? []);
  }

  labelOf(id: string): SceneElement | undefined {
    return this.attachedTo(id).find((other) => other.containerId === id);
  }

  arrowsAt(id: string): SceneElement[] {
    return this.attachedTo(id).filter((other) => ends.some((end) => other[end]?.elementId === id));
  }

  childrenOf(frameId: string): SceneElement[] {
    return this.attachedTo(frameId).filter((other) => other.frameId === frameId && !other.containerId);
  }
}
