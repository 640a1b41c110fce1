/** How far the mouse may slip during a click, in pixels. */
const maxSlip = 4;

/**
 * Makes a click reach the button or link that was pressed, even if new content moves it away before the release.
 * Moving the mouse off it still cancels the click. Call once.
 */
export function holdClickTargets(): void {
  let pressed: { target: Element; x: number; y: number } | undefined;
  addEventListener(
    "pointerdown",
    ({ target, isTrusted, pointerType, pointerId, x, y }) => {
      const onControl = target instanceof Element && target.closest("button, a") !== null;
      pressed = onControl && isTrusted && pointerType === "mouse" ? { target, x, y } : undefined;
      pressed?.target.setPointerCapture(pointerId);
    },
    { capture: true },
  );
  addEventListener(
    "pointermove",
    ({ pointerId, x, y }) => {
      if (!pressed?.target.hasPointerCapture(pointerId)) return;
      if (Math.hypot(x - pressed.x, y - pressed.y) > maxSlip) pressed.target.releasePointerCapture(pointerId);
    },
    { capture: true },
  );
}
