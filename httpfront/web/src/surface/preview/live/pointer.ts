/** Passes on what the user does with a mouse, a wheel or their fingers. */

import type { LiveMouse, LiveRequest, Point } from "../../../api/wire";

const buttonNames = ["left", "middle", "right", "back", "forward"];
/** A wheel may count in pixels, lines or pages. */
const wheelUnits = [1, 40, 800];

export const modifiersOf = ({ altKey, ctrlKey, metaKey, shiftKey }: MouseEvent | KeyboardEvent): number =>
  Number(altKey) + 2 * Number(ctrlKey) + 4 * Number(metaKey) + 8 * Number(shiftKey);

interface Target {
  send(request: LiveRequest): void;
  /** Turns a place in Easel's window into one in the app's. */
  pointOf(place: { clientX: number; clientY: number }): Point;
  onPress(): void;
}

export function passPointer(picture: HTMLElement, { send, pointOf, onPress }: Target): void {
  const mouse = (type: LiveMouse["type"], event: MouseEvent, more: Partial<LiveMouse> = {}) =>
    send({ mouse: { type, ...pointOf(event), buttons: event.buttons, modifiers: modifiersOf(event), ...more } });
  const button = (type: LiveMouse["type"], event: MouseEvent) => {
    event.preventDefault();
    mouse(type, event, { button: buttonNames[event.button], clicks: event.detail });
  };

  // A drag goes on outside the picture.
  picture.addEventListener(
    "pointerdown",
    ({ pointerId, isTrusted }) => isTrusted && picture.setPointerCapture(pointerId),
  );
  picture.addEventListener("mousedown", (event) => {
    onPress();
    button("mousePressed", event);
  });
  picture.addEventListener("mouseup", (event) => button("mouseReleased", event));
  picture.addEventListener("mousemove", (event) =>
    mouse("mouseMoved", event, { button: event.buttons & 1 ? "left" : "none" }),
  );
  picture.addEventListener("contextmenu", (event) => event.preventDefault());
  picture.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const unit = wheelUnits[event.deltaMode] ?? 1;
      mouse("mouseWheel", event, { delta: { x: event.deltaX * unit, y: event.deltaY * unit } });
    },
    { passive: false },
  );

  const touch = (event: TouchEvent) => {
    event.preventDefault(); // the host's browser makes the clicks and the scrolling of them
    const fingers = [...event.targetTouches].map(pointOf);
    const end = event.type === "touchcancel" ? "touchCancel" : "touchEnd";
    const type = event.type === "touchstart" ? "touchStart" : fingers.length > 0 ? "touchMove" : end;
    send({ touch: { type, fingers } });
  };
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"] as const)
    picture.addEventListener(type, touch, { passive: false });
}
