import type { OpenDocument } from "./document";
import "./placement.css";

const hiddenContainers = new WeakMap<OpenDocument, HTMLElement>();

/** Gives a document that has no container yet one that is laid out, but cannot be seen or take the keyboard. */
export function placeOutOfSight(open: OpenDocument): void {
  if (open.slot.isAttached) return;
  const container = Object.assign(document.createElement("div"), { className: "surface-out-of-sight", inert: true });
  document.body.prepend(container);
  hiddenContainers.set(open, container);
  open.slot.attach(container);
}

export function placeInPanel(open: OpenDocument, container: HTMLElement): void {
  open.slot.attach(container);
  removeHiddenContainer(open);
}

export function removeHiddenContainer(open: OpenDocument): void {
  hiddenContainers.get(open)?.remove();
}
