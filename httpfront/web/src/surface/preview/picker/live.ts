/** What a picture of the page cannot show its viewer: the cursor, where typing goes, and the list of a `select`. */

import { styleSheet } from "./overlay";
import { report } from "./report";

/** The browser draws its own list outside the page. With this style the list is a part of the page. */
const listInPage = styleSheet(
  "select:open, select:open::picker(select), select:active, select:active::picker(select) { appearance: base-select }",
);

export function watchForViewer(): void {
  let cursor = "";
  const onMove = (event: MouseEvent) => {
    const [target] = event.composedPath();
    const style = target instanceof Element ? getComputedStyle(target).cursor : "auto";
    const now = style === "auto" && target instanceof Element && target.matches(":read-write") ? "text" : style;
    if (now !== cursor) report("cursor", now);
    cursor = now;
  };
  addEventListener("mousemove", onMove, { capture: true, passive: true });
  addEventListener("click", () => setTimeout(reportCaret), true);
  addEventListener("focusin", reportCaret, true);
}

/** Works in frames too. */
export function showListsInPage(): void {
  const onPress = (event: Event) => {
    const select = event.composedPath().find((node) => node instanceof HTMLSelectElement);
    const root = select?.getRootNode() as Document | ShadowRoot | undefined;
    if (root && !root.adoptedStyleSheets.includes(listInPage)) root.adoptedStyleSheets.push(listInPage);
  };
  addEventListener("pointerdown", onPress, true);
}

/** The element that has the keyboard, also inside a shadow tree. */
export function focusedElement(root: Document | ShadowRoot = document): Element | null {
  const { activeElement } = root;
  return (activeElement?.shadowRoot && focusedElement(activeElement.shadowRoot)) ?? activeElement;
}

function reportCaret(): void {
  const focused = focusedElement();
  const box = focused?.matches(":read-write") ? focused.getBoundingClientRect() : undefined;
  report("caret", box ? { x: Math.round(box.left), y: Math.round(box.top) } : null);
}

export function selectedText(): string {
  const field = focusedElement();
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return String(getSelection());
  return field.type === "password" ? "" : field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined);
}
