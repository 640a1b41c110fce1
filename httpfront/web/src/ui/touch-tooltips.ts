/** A finger cannot hover, so holding it on an element shows that element's `title`. */

import "./touch-tooltips.css";

const holdMs = 450;
/** A hold on these opens a menu of the browser's, or of Excalidraw's. */
const hasOwnMenu = "a[href], select, :read-write, .excalidraw";
/** In pixels: how far the tooltip stays from the finger, and from the edge of the screen. */
const [fingerGap, edgeGap] = [32, 8];

/** Call once. */
export function showTooltipsOnHold(): void {
  // A popover is drawn above modal dialogs too.
  const tooltip = Object.assign(document.createElement("div"), {
    className: "touch-tooltip",
    role: "tooltip",
    popover: "manual",
  });
  let timer: ReturnType<typeof setTimeout> | undefined;

  function show(text: string, x: number, y: number) {
    tooltip.textContent = text;
    document.body.append(tooltip);
    tooltip.showPopover();
    const { offsetWidth: width, offsetHeight: height } = tooltip;
    const left = Math.max(edgeGap, Math.min(x - width / 2, innerWidth - width - edgeGap));
    const above = y - fingerGap - height;
    tooltip.style.translate = `${left}px ${above < edgeGap ? y + fingerGap : above}px`;
  }

  function hide() {
    clearTimeout(timer);
    tooltip.remove();
  }

  function onPress({ pointerType, target, x, y }: PointerEvent) {
    hide();
    if (pointerType !== "touch" || !(target instanceof Element) || target.closest(hasOwnMenu)) return;
    const text = target.closest("[title]")?.getAttribute("title");
    if (text) timer = setTimeout(() => show(text, x, y), holdMs);
  }

  /** The user has held a button to learn what it does, and has not pressed it. */
  function onRelease(event: TouchEvent) {
    if (tooltip.isConnected && event.cancelable) event.preventDefault();
    hide();
  }

  const options = { capture: true, passive: false };
  addEventListener("pointerdown", onPress, options);
  addEventListener("touchend", onRelease, options);
  addEventListener("pointercancel", hide, options);
  addEventListener("contextmenu", (event) => tooltip.isConnected && event.preventDefault(), options);
}
