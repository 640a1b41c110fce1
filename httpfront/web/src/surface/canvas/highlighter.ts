import type { AppState, NormalizedZoomValue } from "@excalidraw/excalidraw/types";
import type { MountedEditor } from "./editor";
import { markOf, sceneLayer, svg } from "./overlay";
import { extentOfAll, type SceneElement } from "./scene/element";
import { type Box, center, clamp, encloses, grow } from "./scene/geometry";

/** What Excalidraw's toolbars cover, on each side. */
const toolbars = { across: 40, down: 80 };

/** Highlights elements and scrolls to them, without changing the focus or the selection. */
export class Highlighter {
  readonly #editor: MountedEditor;
  readonly #marks: SVGElement;
  /** What to scroll to once the editor, hidden or not yet laid out, has a size. */
  #waiting?: readonly SceneElement[];
  #size?: Pick<Box, "width" | "height">;

  constructor(editor: MountedEditor) {
    this.#editor = editor;
    this.#marks = sceneLayer(editor);
    editor.api.onChange((_, state) => (this.#waiting ? this.scrollTo(this.#waiting) : this.#keepCentre(state)));
  }

  /** Excalidraw keeps the top left corner when its size changes, as when the panel is maximised. */
  #keepCentre({ width, height, scrollX, scrollY, zoom }: AppState): void {
    const was = this.#size;
    if (width === 0 || height === 0 || (was?.width === width && was.height === height)) return;
    this.#size = { width, height };
    if (!was) return;
    const [dx, dy] = [(width - was.width) / 2 / zoom.value, (height - was.height) / 2 / zoom.value];
    this.#editor.api.updateScene({ appState: { scrollX: scrollX + dx, scrollY: scrollY + dy } });
  }

  /** Centres the elements, zooming out if they need it. Excalidraw's own way zooms out up to a whole step too far. */
  scrollTo(elements: readonly SceneElement[]): void {
    const { api } = this.#editor;
    const { width, height } = api.getAppState();
    this.#waiting = width > 0 && height > 0 ? undefined : elements;
    if (this.#waiting || elements.length === 0) return;
    const box = grow(extentOfAll(elements), 1);
    this.#size = { width, height };
    const view = this.#uncovered();
    const value = clamp(Math.min(view.width / box.width, view.height / box.height), 0.1, 1) as NormalizedZoomValue;
    const [[x, y], [left, top]] = [center(box), center(view)];
    api.updateScene({ appState: { zoom: { value }, scrollX: left / value - x, scrollY: top / value - y } });
  }

  /** Scrolls to the elements unless they are in view. */
  reveal(elements: readonly SceneElement[]): void {
    const { scrollX, scrollY, zoom } = this.#editor.api.getAppState();
    const { x, y, width, height } = grow(this.#uncovered(), toolbars.across / 2);
    const scale = 1 / zoom.value;
    const visible = { x: x * scale - scrollX, y: y * scale - scrollY, width: width * scale, height: height * scale };
    if (!encloses(visible, extentOfAll(elements))) this.scrollTo(elements);
  }

  /** The part of the editor, in pixels, that neither the toolbars nor the style panel cover. */
  #uncovered(): Box {
    const { api, wrapper } = this.#editor;
    const { width, height } = api.getAppState();
    const panel = wrapper.querySelector<HTMLElement>(".App-menu__left");
    const x = toolbars.across + (panel?.offsetWidth ?? 0);
    return { x, y: toolbars.down, width: width - x - toolbars.across, height: height - 2 * toolbars.down };
  }

  /** Marks the elements for a moment, and brings them into view unless the user is at work on the canvas. */
  flash(elements: readonly SceneElement[]): void {
    if (!this.#editor.wrapper.matches(":focus-within")) this.reveal(elements);

    const flash = svg("g", { class: "canvas-flash" });
    for (const element of elements) flash.append(markOf(element));
    flash.addEventListener("animationend", () => flash.remove());
    this.#marks.replaceChildren(flash);
  }
}
