import { renew, touch } from "./selections";

/** A pointer that moves further than this many pixels is dragging, as when it pans a drawing. */
const clickSlop = 4;

const controls =
  "button, a[href], input, select, label, summary, [role=toolbar], [role=menu], [role=dialog], [role=application]";

/**
 * Lights the chip again at a click in a document. A surface does not republish a selection that has not changed, so
 * without this a click on what is still highlighted would do nothing. A click on one of its controls does not count.
 */
export function renewOnClick(view: HTMLElement, document: string, signal: AbortSignal): void {
  const options = { capture: true, signal };
  const pressed = { x: 0, y: 0 };
  view.addEventListener("pointerdown", ({ x, y }) => Object.assign(pressed, { x, y }), options);
  // Some surfaces publish only at the end of a drag, however long it took.
  view.addEventListener("pointerup", () => touch(document), options);
  view.addEventListener(
    "click",
    ({ x, y, target }) => {
      const dragged = Math.hypot(x - pressed.x, y - pressed.y) > clickSlop;
      const onControl = target instanceof Element && target.closest(controls);
      if (!dragged && !onControl) renew(document);
    },
    options,
  );
}
