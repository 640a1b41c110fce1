/** The places that a server has written into the page's HTML. */

import type { Origin } from "./origin";

export function fromHtml(element: Element): Origin | undefined {
  const [, file, line, checksum] = /^(.+):(\d+)#(\w+)$/.exec(element.getAttribute("data-easel-source") ?? "") ?? [];
  return file ? { source: { file, line: Number(line), checksum } } : undefined;
}

const astroAttributes = ["data-astro-source-file", "data-astro-source-loc"];
const removed = new WeakMap<Node, Record<string, string>>();

/** Astro's toolbar removes the attributes soon after the page has loaded. */
export function keepAstroAttributes(): void {
  new MutationObserver((records) => {
    for (const { target, attributeName, oldValue } of records) {
      if (attributeName && oldValue) removed.set(target, { ...removed.get(target), [attributeName]: oldValue });
    }
  }).observe(document, { subtree: true, attributeFilter: astroAttributes, attributeOldValue: true });
}

export function fromAstro(element: Element): Origin | undefined {
  const [file, place] = astroAttributes.map((name) => element.getAttribute(name) ?? removed.get(element)?.[name]);
  return file && place ? { source: { file, line: Number.parseInt(place, 10), tag: element.localName } } : undefined;
}
