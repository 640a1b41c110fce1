/** Converts between places in a text layer and offsets in its page's text, in which each `br` is a line feed. */

import type { Passage } from "../parts";

interface Run {
  element: Element;
  start: number;
  end: number;
}

function runsIn(root: Element): Run[] {
  let end = 0;
  return Array.from(root.querySelectorAll(".textLayer > :is(span, br)"), (element) => {
    const start = end;
    end += element instanceof HTMLBRElement ? 1 : (element.textContent?.length ?? 0);
    return { element, start, end };
  });
}

/** The offset of a point of the browser's selection, which may be anywhere in or around the layer. */
export function offsetIn(root: Element, node: Node, offset: number): number {
  const point = new Range();
  point.setStart(node, offset);
  let passed = 0;
  for (const { element, start, end } of runsIn(root)) {
    if (element.firstChild === node) return start + offset;
    if (point.comparePoint(element, 0) >= 0) return start;
    passed = end;
  }
  return passed;
}

/** Gives the function that finds a passage of this layer's page. */
export function rangesIn(root: Element): (passage: Passage) => Range | undefined {
  const runs = runsIn(root).filter(({ element }) => element.firstChild);
  return ({ start, end }) => {
    const [first, last] = [runs.find((run) => run.end > start), runs.findLast((run) => run.start < end)];
    if (!first?.element.firstChild || !last?.element.firstChild) return undefined;
    const range = new Range();
    range.setStart(first.element.firstChild, Math.max(0, start - first.start));
    range.setEnd(last.element.firstChild, Math.min(end, last.end) - last.start);
    return range;
  };
}
