import type { SceneElement } from "./element";

/** What Excalidraw gives a new element. */
export const defaultStyle = {
  strokeColor: "#1e1e1e",
  backgroundColor: "transparent",
  fillStyle: "solid",
  strokeWidth: 2,
  strokeStyle: "solid",
  roughness: 1,
  opacity: 100,
} as const;

/** Excalidraw's ids for the fonts in its toolbar. */
export const fonts = { hand: 5, normal: 6, code: 8 } as const;

export const defaultFont = { fontSize: 20, fontFamily: fonts.hand } as const;

/** Smaller, so that it fits between boxes. */
export const arrowFontSize = 16;

/** Excalidraw's palette: each name has a dark shade for lines and text and a light one for fills. */
export const palette: Record<string, readonly [line: string, fill: string]> = {
  black: ["#1e1e1e", "#1e1e1e"],
  white: ["#ffffff", "#ffffff"],
  gray: ["#868e96", "#e9ecef"],
  red: ["#e03131", "#ffc9c9"],
  pink: ["#c2255c", "#fcc2d7"],
  purple: ["#6741d9", "#d0bfff"],
  blue: ["#1971c2", "#a5d8ff"],
  teal: ["#099268", "#96f2d7"],
  green: ["#2f9e44", "#b2f2bb"],
  yellow: ["#f08c00", "#ffec99"],
  orange: ["#e8590c", "#ffd8a8"],
  transparent: ["transparent", "transparent"],
};

/** Excalidraw rounds a rectangle by a fixed radius (3) and everything else in proportion (2). */
/** Later versions of Excalidraw, and its Mermaid converter, have arrowheads that ours would leave out. */
const nearestArrowheads: Record<string, string> = {
  cardinality_one: "crowfoot_one",
  cardinality_exactly_one: "crowfoot_one",
  cardinality_zero_or_one: "circle_outline",
  cardinality_many: "crowfoot_many",
  cardinality_zero_or_many: "crowfoot_many",
  cardinality_one_or_many: "crowfoot_one_or_many",
};

export function withKnownArrowheads(element: SceneElement): SceneElement {
  const [start, end] = [element.startArrowhead, element.endArrowhead].map((head) => nearestArrowheads[head ?? ""]);
  return { ...element, ...(start && { startArrowhead: start }), ...(end && { endArrowhead: end }) };
}

export const roundnessOf = (type: string) => ({ type: type === "rectangle" ? 3 : 2 });

/** A label takes its container's line colour, but on a solid fill whichever of black and white can be read. */
export function labelColorOf({ type, strokeColor, backgroundColor, fillStyle }: SceneElement): string {
  const hex = /^#([\da-f]{6})$/i.exec(backgroundColor.replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3"))?.[1];
  if (!hex || fillStyle !== "solid" || type === "arrow") {
    return strokeColor === "transparent" ? defaultStyle.strokeColor : strokeColor;
  }
  const channel = (at: number) => Number.parseInt(hex.slice(at, at + 2), 16);
  return 0.3 * channel(0) + 0.59 * channel(2) + 0.11 * channel(4) < 128 ? "#ffffff" : defaultStyle.strokeColor;
}
