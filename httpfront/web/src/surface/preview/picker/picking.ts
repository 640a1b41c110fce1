/** Pick mode. Its listeners are the window's first, so the app sees none of the events that it takes. */

import { easelKeyOf } from "../protocol";
import { childElementsOf } from "./children";
import { outline, overlay, styleSheet } from "./overlay";
import { pointedAt } from "./pointed";
import { report } from "./report";
import { pick, selectedElements } from "./selection";

const takenEvents =
  `pointerdown pointerup pointermove pointerover pointerout pointerenter pointerleave mousedown mouseup
  mousemove mouseover mouseout mouseenter mouseleave click dblclick auxclick contextmenu touchstart touchend keydown keyup
  keypress blur focusout`.split(/\s+/);

/** A frame would keep the pointer's events to itself. */
const pickingStyles = styleSheet(
  "* { cursor: crosshair !important } iframe, embed, object { pointer-events: none !important }",
);

/** A finger that moves further than this many pixels is swiping. */
const tapSlop = 12;

let picking = false;
let pressed: PointerEvent | undefined;
let lastTapped: Element | undefined;
let hovered: Element | undefined;
/** The elements that the up key has left, so that the down key returns the same way. */
let trail: Element[] = [];

export function setPicking(on: boolean): void {
  if (on === picking) return;
  picking = on;
  const others = document.adoptedStyleSheets.filter((sheet) => sheet !== pickingStyles);
  document.adoptedStyleSheets = on ? [...others, pickingStyles] : others;
  hover(undefined);
}

export function watchPointer(): void {
  for (const type of takenEvents) addEventListener(type, take, { capture: true, passive: type.startsWith("touch") });
}

function take(event: Event): void {
  // A click on Easel's button would close a menu that closes on blur, so a key turns Pick on too.
  const isKeyDown = event instanceof KeyboardEvent && event.isTrusted && event.type === "keydown";
  if (isKeyDown && easelKeyOf(event, picking) === "pick") {
    event.preventDefault();
    event.stopImmediatePropagation();
    setPicking(!picking);
    report("key", "pick");
    return;
  }
  if (!picking) return;
  event.stopImmediatePropagation();
  // Touches still scroll.
  if (/^(mouse(down|up)|.*click|contextmenu)$/.test(event.type)) event.preventDefault();
  if (!event.isTrusted) return;
  if (event instanceof KeyboardEvent) {
    if (event.type === "keydown") onKey(event);
    return;
  }
  if (event instanceof PointerEvent) onPointer(event);
}

function onPointer(event: PointerEvent): void {
  const isFinger = event.pointerType === "touch";
  if (event.type === "pointerdown") pressed = event;
  if (event.type === "pointermove" && !isFinger) hover(pointedAt(event));
  if (event.type === "pointerout" && !event.relatedTarget) hover(undefined);
  // A disabled control gets no click, but it does get this.
  const element = event.type === "pointerup" && event.button === 0 ? pointedAt(event) : undefined;
  if (!element) return;
  // Where the app has turned scrolling off, a swipe also ends here.
  if (isFinger && pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) > tapSlop) return;
  const others = event.shiftKey ? selectedElements() : [];
  trail = [];
  focus();
  if (isFinger) pick([tapTarget(element)]);
  else pick(others.includes(element) ? others.filter((other) => other !== element) : [...others, element]);
}

/** A finger has no arrow keys, so each further tap on the same element goes one element outwards, and then starts over. */
function tapTarget(element: Element): Element {
  const [selected] = selectedElements();
  const goesOutwards = element === lastTapped && selected !== document.body && selected?.contains(element);
  lastTapped = element;
  return (goesOutwards && selected?.parentElement) || element;
}

function hover(element: Element | undefined): void {
  if (element === hovered) return;
  hovered = element;
  outline(
    "hover",
    element
      ? [{ element, label: element.localName + (element.getAttribute("id") ? `#${element.getAttribute("id")}` : "") }]
      : [],
  );
}

const isShown = (element: Element) => element !== overlay && element.getClientRects().length > 0;

function onKey(event: KeyboardEvent): void {
  const { key } = event;
  const [isCommand, shortcut] = [event.ctrlKey || event.metaKey, easelKeyOf(event, picking)];
  if (key !== "Tab" && (shortcut || !isCommand)) event.preventDefault();
  if (shortcut || key === "Escape") report("key", shortcut ?? "Escape");

  const elements = selectedElements();
  const current = elements.pop();
  const next = key.startsWith("Arrow") && (current ? neighbourOf(current, key) : document.body);
  if (!next) return;
  next.scrollIntoView({ block: "nearest", inline: "nearest" });
  pick([...elements.filter((other) => other !== next), next]);
}

function neighbourOf(element: Element, key: string): Element | undefined {
  if (key === "ArrowUp") {
    if (element === document.body) return undefined;
    trail.push(element);
    return element.parentElement ?? undefined;
  }
  const left = trail.pop();
  if (key === "ArrowDown") return left?.parentElement === element ? left : childElementsOf(element).find(isShown);
  const siblings = childElementsOf(element.parentElement).filter(isShown);
  return siblings[siblings.indexOf(element) + (key === "ArrowLeft" ? -1 : 1)];
}
