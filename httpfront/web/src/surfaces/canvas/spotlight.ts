import { getVisibleSceneBounds } from "@excalidraw/excalidraw";
import type { NormalizedZoomValue } from "@excalidraw/excalidraw/types";
import type { MountedEditor } from "./editor";
import { extentOf, isLinear, pathOf, type SceneElement } from "./scene/element";
import { center, clamp, encloses, grow, union } from "./scene/geometry";

/** What Excalidraw's toolbars cover, on each side. */
const toolbars = { across: 40, down: 80 };

function svg(name: string, attributes: object): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

const markOf = (element: SceneElement) =>
  isLinear(element)
    ? svg("polyline", { points: pathOf(element) })
    : svg("rect", { ...grow(extentOf(element), 6), rx: 12 });

/** Draws the user's eye to elements, without touching the focus or the selection. */
export class Spotlight {
  readonly #editor: MountedEditor;
  readonly #marks = svg("g", {});
  /** What to scroll to once the editor, hidden or not yet laid out, has a size. */
  #waiting?: readonly SceneElement[];

  constructor(editor: MountedEditor) {
    this.#editor = editor;
    editor.host.appendChild(svg("svg", { class: "canvas-marks", "aria-hidden": true })).append(this.#marks);
    editor.api.onChange((_, { scrollX, scrollY, zoom }) => {
      this.#marks.setAttribute("transform", `scale(${zoom.value}) translate(${scrollX} ${scrollY})`);
      if (this.#waiting) this.scrollTo(this.#waiting);
    });
  }

  /** Centres the elements, zooming out if they need it. Excalidraw's own way zooms out up to a whole step too far. */
  scrollTo(elements: readonly SceneElement[]): void {
    const { api } = this.#editor;
    const { width, height } = api.getAppState();
    this.#waiting = width > 0 && height > 0 ? undefined : elements;
    if (this.#waiting || elements.length === 0) return;
    const box = grow(union(elements.map(extentOf)), 1);
    const fit = Math.min((width - 2 * toolbars.across) / box.width, (height - 2 * toolbars.down) / box.height);
    const value = clamp(fit, 0.1, 1) as NormalizedZoomValue;
    const [x, y] = center(box);
    api.updateScene({ appState: { zoom: { value }, scrollX: width / 2 / value - x, scrollY: height / 2 / value - y } });
  }

  /** Marks the elements for a moment, and brings them into view unless the user is at work on the canvas. */
  flash(elements: readonly SceneElement[]): void {
    const { api, host } = this.#editor;
    const [x, y, right, bottom] = getVisibleSceneBounds(api.getAppState());
    const isInView = encloses({ x, y, width: right - x, height: bottom - y }, union(elements.map(extentOf)));
    if (!isInView && !host.matches(":focus-within")) this.scrollTo(elements);

    const flash = svg("g", { class: "canvas-flash" });
    for (const element of elements) flash.append(markOf(element));
    flash.addEventListener("animationend", () => flash.remove());
    this.#marks.replaceChildren(flash);
  }
}
