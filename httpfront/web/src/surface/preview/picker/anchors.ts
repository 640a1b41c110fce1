import { findByRank, rankAmong } from "../../kit/copies";
import type { Anchor, Picked } from "../protocol";
import { childElementsOf } from "./children";
import { selectorOf } from "./selector";

const maxDepth = 4;

/** What an element says, or for a picture or a field what it is called. */
export function textOf(element: Element | undefined, limit = 200): string {
  const label = ["aria-label", "alt", "placeholder", "name", "src"].map((name) => element?.getAttribute(name));
  const text = element?.textContent
    .slice(0, 20 * limit)
    .replace(/\s+/g, " ")
    .trim();
  return (text || label.find(Boolean) || "").slice(0, limit).toWellFormed();
}

function ancestor(element: Element, depth: number): Element | undefined {
  const above = depth > 0 ? element.parentElement : undefined;
  return above ? ancestor(above, depth - 1) : element;
}

function onlyWithId(tag: string, id: string): Element | undefined {
  const named = id ? document.querySelectorAll(`${CSS.escape(tag)}#${CSS.escape(id)}`) : [];
  return named.length === 1 ? named[0] : undefined;
}

function equalTo({ tag, text }: Pick<Anchor, "tag" | "text">): Element[] {
  return [...document.getElementsByTagName(tag)].filter((other) => textOf(other) === text);
}

const sharing = (elements: Element[], depth: number, context: string) =>
  depth === 0 ? elements : elements.filter((other) => textOf(ancestor(other, depth)) === context);

/** An id may be gone after a reload, as a generated one is. So an element that has one is told from its copies too. */
export function anchorOf(element: Element): Anchor {
  const [tag, id] = [element.localName, element.getAttribute("id") ?? ""];
  const own = { tag, id: onlyWithId(tag, id) ? id : "", text: textOf(element) };
  const all = equalTo(own);
  let best = { depth: 0, context: "", equal: all };
  for (let depth = 1; depth <= maxDepth && best.equal.length > 1; depth++) {
    const context = textOf(ancestor(element, depth));
    const equal = sharing(all, depth, context);
    if (equal.length < best.equal.length) best = { depth, context, equal };
  }
  const { depth, context, equal } = best;
  return { ...own, depth, context, ...rankAmong(equal, element) };
}

/** Undefined if it has gone, or can no longer be told from its copies. */
export function findAnchored(anchor: Anchor): Element | undefined {
  return (
    onlyWithId(anchor.tag, anchor.id) ?? findByRank(sharing(equalTo(anchor), anchor.depth, anchor.context), anchor)
  );
}

export function pickedOf(element: Element): Picked {
  return { id: selectorOf(element), anchor: anchorOf(element) };
}

/** An element, as it was when it was last looked at. */
export interface Tracked extends Picked {
  element: Element;
  /** How many of its kind there were at each level around it. */
  neighbours: string;
}

function neighboursOf(element: Element): string {
  const counts = [];
  for (let at: Element | null = element; at?.parentElement && counts.length <= maxDepth; at = at.parentElement) {
    const { localName } = at;
    counts.push(childElementsOf(at.parentElement).filter((other) => other.localName === localName).length);
  }
  return counts.join();
}

export function track(element: Element): Tracked {
  return { ...pickedOf(element), element, neighbours: neighboursOf(element) };
}

/**
 * The same element after a mutation of the page. A framework may reuse a node for other content, as when it inserts a row
 * above, so what the element says counts first. A node whose text alone has changed, such as a clock, is still itself.
 */
export function follow({ element, anchor, neighbours }: Tracked, samePage: boolean): Tracked | undefined {
  const found = samePage ? findAnchored(anchor) : undefined;
  const stayed = element.isConnected && neighboursOf(element) === neighbours;
  if (found) return track(found);
  const isAsBefore =
    element.isConnected &&
    textOf(element) === anchor.text &&
    sharing([element], anchor.depth, anchor.context).length > 0;
  return stayed || (isAsBefore && (anchor.id !== "" || anchor.copies === 1)) ? track(element) : undefined;
}
