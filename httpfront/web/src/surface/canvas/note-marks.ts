import type { NoteMark } from "../contract";
import { noteBadge } from "../kit/note-badge";
import type { MountedEditor } from "./editor";
import { markOf, sceneLayer } from "./overlay";
import { extentOf, isLinear, pathOf, type SceneElement } from "./scene/element";
import { midpoint } from "./scene/geometry";
import type { Scene } from "./scene/scene";
import { withoutContents } from "./scene/selection";

/** Outlines the elements of each note, and shows its number on the first. */
export class NoteMarks {
  readonly #outlines: SVGElement;
  /** Apart from the outlines, since a badge keeps its size at any zoom. */
  readonly #badges = document.createElement("div");
  #marks: NoteMark[] = [];

  constructor({ api, wrapper }: MountedEditor) {
    this.#outlines = sceneLayer({ api, wrapper });
    this.#outlines.classList.add("canvas-noted");
    this.#badges.className = "canvas-marks canvas-badges";
    this.#badges.ariaHidden = "true";
    wrapper.append(this.#badges);
    api.onChange((_, { scrollX, scrollY, zoom }) => {
      this.#badges.style.cssText = `--left: ${scrollX}px; --top: ${scrollY}px; --zoom: ${zoom.value}`;
    });
  }

  /** Without `marks`, redraws the same ones where their elements are now. */
  draw(scene: () => Scene, marks = this.#marks): void {
    this.#marks = marks;
    const noted = marks.map((mark) => ({ ...mark, elements: withoutContents(scene(), mark.elementIds) }));
    this.#outlines.replaceChildren(...[...new Set(noted.flatMap(({ elements }) => elements))].map(markOf));
    const byElement = [...Map.groupBy(noted, ({ elements }) => elements[0])];
    this.#badges.replaceChildren(...byElement.flatMap(([element, notes]) => (element ? badgesOn(element, notes) : [])));
  }
}

function badgesOn(element: SceneElement, notes: NoteMark[]): HTMLElement {
  const box = extentOf(element);
  const [x, y] = isLinear(element) ? midpoint(pathOf(element)) : [box.x + box.width, box.y];
  const row = document.createElement("div");
  row.style.cssText = `--x: ${x}px; --y: ${y}px`;
  row.append(...notes.map(noteBadge));
  return row;
}
