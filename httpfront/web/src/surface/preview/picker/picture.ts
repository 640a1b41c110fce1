import { domToForeignObjectSvg } from "modern-screenshot";
import { overlay } from "./overlay";
import { quietly } from "./problems";

/** Copying an element's styles takes about a millisecond, so further elements are left out. */
const maxElements = 2500;
/** A picture ends after this many pixels, or after the viewport if that is taller. */
const maxHeight = 1500;
const assetMs = 2000;

/** An SVG that holds a copy of the element. Easel's page turns it into pixels, since the app's policy may forbid that here. */
export async function draw(id?: string): Promise<string> {
  const element = id ? document.querySelector(id) : document.documentElement;
  const box = element?.getBoundingClientRect();
  if (!element || !box || (id && box.width * box.height === 0)) throw new Error("it is not visible");
  const wanted = id ? box.height : Math.max(innerHeight, element.scrollHeight);
  const height = Math.min(wanted, Math.max(maxHeight, innerHeight));
  let count = 0;
  const isInPicture = (node: Element) => node.getBoundingClientRect().top < box.top + height && ++count <= maxElements;
  const svg = await quietly(() =>
    domToForeignObjectSvg(element, {
      width: Math.ceil(box.width),
      height: Math.ceil(height),
      backgroundColor: backgroundOf(element),
      // The copy stands alone, so nothing may shift it. A float sits in no line, which could be taller than it is.
      style: { float: "left", margin: "0", position: "relative", inset: "0", transform: "none" },
      filter: (node) => node !== overlay && (!(node instanceof Element) || isInPicture(node)),
      timeout: assetMs,
    }),
  );
  return new XMLSerializer().serializeToString(svg);
}

/** The colour that shows through an element which has none of its own. */
function backgroundOf(element: Element): string | undefined {
  const behind = element === document.documentElement ? [element, document.body] : [];
  for (let at: Element | null = element; at; at = at.parentElement) behind.push(at);
  const colours = behind.map((each) => getComputedStyle(each).backgroundColor);
  const isDark =
    getComputedStyle(element).colorScheme.includes("dark") && matchMedia("(prefers-color-scheme: dark)").matches;
  return colours.find((colour) => !/^rgba\(.*, 0\)$/.test(colour)) ?? (isDark ? "#121212" : undefined);
}
