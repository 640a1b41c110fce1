import { type PointerEvent, useRef } from "react";
import type { Region } from "./picture";
import type { Size } from "./region";

/** A shorter drag, in pixels on screen, is a click, which clears the selection. */
const minDrag = 4;

interface Options {
  /** The size of what the element shows, in the units of its regions. */
  whole: Size;
  /** Whether a press starts a drag. Without it, each does. */
  starts?(event: PointerEvent): boolean;
  onDrag(region: Region | undefined): void;
  onEnd?(): void;
}

/** The handlers with which the user drags a rectangle on an element. */
export function useRegionDrag({ whole, starts, onDrag, onEnd }: Options) {
  // The start is kept relative to the element, which may scroll during the drag.
  const pressed = useRef<{ x: number; y: number }>(undefined);

  function onPointerDown(event: PointerEvent) {
    if (event.button !== 0 || starts?.(event) === false) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    pressed.current = pointOf(event);
    onDrag(undefined);
  }

  function onPointerMove(event: PointerEvent) {
    if (!pressed.current) return;
    const [from, to] = [pressed.current, pointOf(event)];
    if (Math.hypot(to.x - from.x, to.y - from.y) < minDrag) return onDrag(undefined);
    const shown = event.currentTarget.getBoundingClientRect();
    const [x, width] = extent([from.x, to.x], shown.width, whole.width);
    const [y, height] = extent([from.y, to.y], shown.height, whole.height);
    onDrag(width > 0 && height > 0 ? { x, y, width, height } : undefined);
  }

  function onLostPointerCapture() {
    if (pressed.current) onEnd?.();
    pressed.current = undefined;
  }

  return { onPointerDown, onPointerMove, onLostPointerCapture };
}

function pointOf({ clientX, clientY, currentTarget }: PointerEvent) {
  const { left, top } = currentTarget.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** Turns two positions on the element into a start and a length in the units of what it shows. */
function extent(ends: number[], shown: number, natural: number): [start: number, length: number] {
  const units = ends.map((end) => Math.round(Math.min(Math.max(end / shown, 0), 1) * natural));
  return [Math.min(...units), Math.max(...units) - Math.min(...units)];
}
