import { getVisibleSceneBounds } from "@excalidraw/excalidraw";
import type { MountedEditor } from "./editor";
import { extentOf, type SceneElement } from "./scene/element";
import { encloses, grow, union } from "./scene/geometry";

/** What Excalidraw's toolbars cover. */
const canvasOffsets = { top: 72, bottom: 64, left: 16, right: 16 };

/** Draws the user's eye to elements, without touching the focus or the selection. */
export class Spotlight {
  readonly #editor: MountedEditor;
  readonly #marks: HTMLElement;
  /** What to scroll to once the editor, hidden or not yet laid out, has a size. */
  #waiting?: readonly SceneElement[];

  constructor(editor: MountedEditor) {
    this.#editor = editor;
    const window = editor.host.appendChild(document.createElement("div"));
    window.className = "canvas-marks";
    this.#marks = window.appendChild(document.createElement("div"));
    editor.api.onChange((_, { scrollX, scrollY, zoom }) => {
      this.#marks.style.transform = `scale(${zoom.value}) translate(${scrollX}px, ${scrollY}px)`;
      if (this.#waiting) this.scrollTo(this.#waiting);
    });
  }

  /** Centres the elements, zooming out if they need it. */
  scrollTo(elements: readonly SceneElement[]): void {
    const { api } = this.#editor;
    const { width, height } = api.getAppState();
    this.#waiting = width > 0 && height > 0 ? undefined : elements;
    if (this.#waiting || elements.length === 0) return;
    api.scrollToContent(elements as never, { fitToContent: true, viewportZoomFactor: 0.95, canvasOffsets });
  }

  /** Outlines the elements for a moment, and brings them into view unless the user is at work on the canvas. */
  flash(elements: readonly SceneElement[]): void {
    const { api, host } = this.#editor;
    const extents = elements.map(extentOf);
    const [x, y, right, bottom] = getVisibleSceneBounds(api.getAppState());
    const isInView = encloses({ x, y, width: right - x, height: bottom - y }, union(extents));
    if (!isInView && !host.matches(":focus-within")) this.scrollTo(elements);

    this.#marks.replaceChildren();
    for (const extent of extents) {
      const box = grow(extent, 6);
      const mark = this.#marks.appendChild(document.createElement("div"));
      mark.className = "canvas-mark";
      mark.style.cssText = `left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px`;
      mark.addEventListener("animationend", () => mark.remove());
    }
  }
}
