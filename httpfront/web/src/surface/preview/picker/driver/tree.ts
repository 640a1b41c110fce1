/** The page as it is rendered: through open shadow trees and their slots. */

import { overlay } from "../overlay";

export function childrenOf(node: Element): Node[] {
  if (node instanceof HTMLSlotElement && node.assignedNodes().length > 0) return node.assignedNodes();
  return [...(node.shadowRoot ?? node).childNodes].filter((child) => child !== overlay);
}

export function parentOf(element: Element): Element | undefined {
  const parent = element.assignedSlot ?? element.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : undefined;
}

/** The element and all those around it, the innermost first. */
export function lineageOf(element: Element | undefined): Element[] {
  const lineage = [];
  for (let at = element; at; at = parentOf(at)) lineage.push(at);
  return lineage;
}

/** A selector is matched in the document, and in each shadow tree by itself. */
export function queryAll(selector: string, root: Document | ShadowRoot = document): Element[] {
  const inShadows = [...root.querySelectorAll("*")].flatMap(({ shadowRoot }) =>
    shadowRoot ? queryAll(selector, shadowRoot) : [],
  );
  return [...root.querySelectorAll(selector), ...inShadows];
}

/** The topmost element at a place in the viewport. */
export function elementAt(x: number, y: number, root: Document | ShadowRoot = document): Element | undefined {
  const found = root.elementFromPoint(x, y) ?? undefined;
  const inner = found?.shadowRoot && found.shadowRoot !== root ? elementAt(x, y, found.shadowRoot) : undefined;
  return inner ?? found;
}

export function isVisible(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const hasRoom = width * height > 0 || element === document.documentElement;
  return hasRoom && innerWidth > 0 && element.checkVisibility({ visibilityProperty: true });
}

export const tidy = (text: string, limit: number) => text.replace(/\s+/g, " ").trim().slice(0, limit).toWellFormed();
