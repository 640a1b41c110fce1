/** The element that the user means by a place on the page. */

import { childElementsOf } from "./children";

const controls =
  "a, button, input, select, textarea, summary, [role=button], [role=menuitem], [role=tab], [aria-disabled]";

export function pointedAt({ target, clientX, clientY }: MouseEvent): Element | undefined {
  if (!(target instanceof Element)) return undefined;
  const element = (!target.closest(controls) && withoutPointerEvents(target, clientX, clientY)) || target;
  // A drawing is one thing to the user, and not its paths.
  return element.closest("svg") ?? element;
}

/**
 * The browser looks through an element with `pointer-events: none`, such as a disabled button. An empty layer of that
 * kind is not what the user sees, so only a control, a picture or a text counts.
 */
function withoutPointerEvents(parent: Element, x: number, y: number): Element | undefined {
  for (const child of childElementsOf(parent).reverse()) {
    const { left, right, top, bottom, width, height } = child.getBoundingClientRect();
    const isUnder = left <= x && x < right && top <= y && y < bottom;
    if (!isUnder && width * height > 0) continue;
    const inner = child.matches(controls) ? undefined : withoutPointerEvents(child, x, y);
    if (inner) return inner;
    const hasText = [...child.childNodes].some((node) => node instanceof Text && node.data.trim() !== "");
    const isShown = child.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    const tells = hasText || child.matches(`${controls}, img, svg, iframe`);
    if (isUnder && isShown && tells && getComputedStyle(child).pointerEvents === "none") return child;
  }
  return undefined;
}
