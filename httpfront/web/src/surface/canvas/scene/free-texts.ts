import RBush from "rbush";
import { extentOf, isShape, isSolid, type SceneElement } from "./element";
import { areaOf, boundsOf, center, covers, shareInside } from "./geometry";

export const isFreeText = (element: SceneElement) => element.type === "text" && !element.containerId;

/** Mermaid's converter writes the title of a subgraph on a band of its own, which counts as a text. */
const isTitleBand = ({ id, type }: SceneElement) => type === "rectangle" && /__title(-\w+)?$/.test(id);

export const isWords = (element: SceneElement) => isFreeText(element) || isTitleBand(element);

const canCarryText = (element: SceneElement) => isSolid(element) && !isWords(element);

/** Which shape each free text lies in. Many people write over a box instead of binding a label to it. */
export class FreeTexts {
  readonly #shapes = new Map<string, string>();
  readonly #texts = new Map<string, string[]>();

  constructor(elements: readonly SceneElement[]) {
    const live = elements.filter(({ isDeleted }) => !isDeleted);
    const texts = live.filter(isWords);
    if (texts.length === 0) return;
    const boxes = live.filter(canCarryText).map((element) => ({ element, ...boundsOf(extentOf(element)) }));
    const tree = new RBush<(typeof boxes)[number]>().load(boxes);
    for (const text of texts) {
      const near = tree.search(boundsOf(extentOf(text))).map(({ element }) => element);
      this.place(text, near);
    }
  }

  /** The text belongs to the smallest shape under it, unless it also lies in one that only overlaps that. */
  place(text: SceneElement, near: readonly SceneElement[]): void {
    const former = this.#shapes.get(text.id);
    if (former)
      this.#texts.set(
        former,
        this.textsIn(former).filter((id) => id !== text.id),
      );
    this.#shapes.delete(text.id);
    const extent = extentOf(text);
    const [smallest, ...others] = near
      .filter((box) => canCarryText(box) && covers(box, center(extent)) && shareInside(extentOf(box), extent) > 0.6)
      .sort((a, b) => areaOf(a) - areaOf(b));
    if (!smallest || !isShape(smallest)) return;
    if (others.some((other) => shareInside(extentOf(other), extentOf(smallest)) < 0.8)) return;
    this.#shapes.set(text.id, smallest.id);
    this.#texts.set(smallest.id, [...this.textsIn(smallest.id), text.id]);
  }

  shapeOf(textId: string): string | undefined {
    return this.#shapes.get(textId);
  }

  textsIn(shapeId: string): readonly string[] {
    return this.#texts.get(shapeId) ?? [];
  }
}
