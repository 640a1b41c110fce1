/** Whether the element that was found can be used now, and where. */

import { foundElement } from "./find";
import { lineOf } from "./outline";
import { elementAt, lineageOf } from "./tree";
import { nextFrame } from "./waiting";

/** What bridge/browser/internal/steps/target.go asks for. */
export type Use = "scroll" | "edit" | "hover" | "click";

export interface Place {
  x: number;
  y: number;
  obstacle?: string;
}

const refusal = (obstacle: string): Place => ({ x: 0, y: 0, obstacle });

export async function prepare(use: Use): Promise<Place> {
  const element = foundElement();
  if (element === document.documentElement && use === "scroll") return { x: innerWidth / 2, y: innerHeight / 2 };
  const isDisabled = lineageOf(element).some((each) => each.matches("[aria-disabled=true], :disabled:not(fieldset)"));
  if (isDisabled && (use === "click" || use === "edit")) return refusal("it is disabled");
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  if (use === "edit") return { x: 0, y: 0 };
  if (await isMoving(element)) return refusal("it keeps moving");
  if (use === "scroll") return middlesOf(element)[0] ?? refusal("it is outside the viewport");
  const place = exposedPlace(element);
  if (!place.obstacle) return place;
  // A header that stays in view covers only an edge of the viewport.
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return exposedPlace(element);
}

async function isMoving(element: Element): Promise<boolean> {
  const box = () => JSON.stringify(element.getBoundingClientRect());
  const before = box();
  await nextFrame();
  // An animation that has only just begun has not moved it yet.
  const isAnimated = lineageOf(element).some((each) => each.getAnimations().length > 0);
  if (isAnimated) await nextFrame();
  return box() !== before;
}

/** The middle of each of its boxes, as far as that is in the viewport. A link may have several, on several lines. */
function middlesOf(element: Element): Place[] {
  return [...element.getClientRects()].flatMap((box) => {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    return left < right && top < bottom ? { x: (left + right) / 2, y: (top + bottom) / 2 } : [];
  });
}

function exposedPlace(element: Element): Place {
  const places = middlesOf(element).map((place) => {
    const hit = elementAt(place.x, place.y);
    // The frame may show another site, which is not the agent's to use.
    if (hit?.matches("iframe, frame, embed, object") && lineageOf(hit).includes(element))
      return refusal("a frame is there; name an element inside the frame");
    return coverAt(element, place) ?? place;
  });
  return places.find(({ obstacle }) => !obstacle) ?? places[0] ?? refusal("it is outside the viewport");
}

function coverAt(element: Element, { x, y }: Place): Place | undefined {
  const hit = elementAt(x, y);
  const reaches = (each: Element) => each === element || (each instanceof HTMLLabelElement && each.control === element);
  if (lineageOf(hit).some(reaches)) return undefined;
  if (getComputedStyle(element).pointerEvents === "none")
    return refusal("it takes no clicks: it has pointer-events: none");
  const id = hit?.getAttribute("id"); // in a form, `id` may be a field of that name
  return refusal(hit ? `it is covered by ${lineOf(hit)}${id ? ` (#${id})` : ""}` : "it is outside the viewport");
}

/** Turns a place inside a frame into one in this document. */
export async function throughFrame(inside: Place, frame: Element): Promise<Place> {
  const placeNow = () => {
    const { left, top, width } = frame.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    const scale = width / ((frame as HTMLElement).offsetWidth || 1);
    const x = left + (frame.clientLeft + Number.parseFloat(paddingLeft) + inside.x) * scale;
    return { x, y: top + (frame.clientTop + Number.parseFloat(paddingTop) + inside.y) * scale };
  };
  // The browser decides which frame gets a click by what it has last drawn.
  await nextFrame();
  if (await isMoving(frame)) return refusal("its frame keeps moving");
  return coverAt(frame, placeNow()) ?? placeNow();
}
