import createPurifier from "dompurify";

const purifier = createPurifier();

/** Text, tables and embedded images. No style, class or id, so that a notebook cannot imitate the page. */
const allowed = {
  ALLOWED_TAGS:
    `a abbr b blockquote br caption center code col colgroup dd del details div dl dt em figcaption figure h1 h2
    h3 h4 h5 h6 hr i img ins kbd li mark ol p pre s samp small span strong sub summary sup table tbody td tfoot th thead tr u
    ul`.split(/\s+/),
  ALLOWED_ATTR: "align alt colspan height href open rowspan scope src start title width".split(" "),
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
} as const;

// This runs in an inert document, before anything can load.
purifier.addHook("afterSanitizeAttributes", (element) => {
  if (!element.getAttribute("src")?.startsWith("data:image/")) element.removeAttribute("src");
  if (element.localName === "img" && !element.hasAttribute("alt")) element.setAttribute("alt", "");
  if (/^(https?|mailto):/i.test(element.getAttribute("href") ?? "")) {
    element.setAttribute("target", "_blank");
    element.setAttribute("rel", "noopener noreferrer");
  } else element.removeAttribute("href");
});

/** What is safe to show of a notebook's HTML; nothing if that is blank, as it is for a chart drawn by a script. */
export function sanitize(html: string): DocumentFragment | undefined {
  const fragment = purifier.sanitize(html, allowed);
  return fragment?.textContent.trim() || fragment?.querySelector("img[src], hr") ? fragment : undefined;
}
