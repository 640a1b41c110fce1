/** Outlines elements. They are drawn above the app, in a shadow tree that its styles do not reach. */

export interface Outline {
  element: Element;
  kind: "hover" | "selected" | "note";
  label?: string;
}

const styles = `
  div { position: fixed; box-sizing: border-box; border: 2px solid #2457d6; border-radius: 2px; box-shadow: 0 0 0 1px #fff8 }
  span { position: absolute; left: -2px; padding: 0 4px; background: #2457d6; color: #fff; font: 600 11px/16px system-ui, sans-serif; white-space: nowrap }
  .hover { border-width: 1px; border-style: dashed; background: #2457d614 }
  .selected { background: #2457d61f }
  .note { border-color: #b97f00; background: #f5b81f2e }
  .note span { background: #f5b81f; color: #1b1e24; border-radius: 8px }`;

/** A sheet made in script passes any content security policy. */
export function styleSheet(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

// The document may be an SVG's, whose own elements can have no shadow tree.
export const overlay = document.createElementNS("http://www.w3.org/1999/xhtml", "easel-overlay");
const root = overlay.attachShadow({ mode: "closed" });
root.adoptedStyleSheets = [styleSheet(styles)];
// As a popover it is above the app's dialogs too.
overlay.popover = "manual";
overlay.style.cssText = "all:initial;position:fixed;width:0;height:0;overflow:visible;pointer-events:none";

const layers = new Map<Outline["kind"], Outline[]>();
let scheduled = false;

export function outline(kind: Outline["kind"], outlines: Omit<Outline, "kind">[]): void {
  layers.set(
    kind,
    outlines.map((each) => ({ ...each, kind })),
  );
  redraw();
}

export function redraw(): void {
  if (scheduled) return;
  scheduled = true;
  requestAnimationFrame(() => {
    scheduled = false;
    const boxes = [...layers.values()].flat().flatMap(boxOf);
    root.replaceChildren(...boxes);
    if (boxes.length === 0) {
      overlay.remove();
      removeEventListener("scroll", redraw, true);
      removeEventListener("resize", redraw);
    } else if (!overlay.isConnected) {
      document.documentElement.append(overlay);
      overlay.showPopover();
      addEventListener("scroll", redraw, { capture: true, passive: true });
      addEventListener("resize", redraw);
    }
  });
}

function boxOf({ element, kind, label }: Outline): HTMLElement | [] {
  const { left, top, width, height } = element.getBoundingClientRect();
  if (width + height === 0) return [];
  const box = Object.assign(document.createElement("div"), { className: kind });
  box.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
  if (label) {
    const tag = box.appendChild(Object.assign(document.createElement("span"), { textContent: label }));
    tag.style.top = `${top >= 18 ? -18 : Math.max(0, -top)}px`;
  }
  return box;
}
