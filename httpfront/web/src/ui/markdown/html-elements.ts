import type { Markup } from "./html-tags";
import type { ElementToken, Token } from "./lex";

export const element = (tag: string, props: ElementToken["props"], tokens: Token[]): ElementToken => ({
  type: "element",
  raw: "",
  tag,
  props,
  tokens,
});

/** HTML that is not understood, as it was written. */
export const asWritten = (raw: string) =>
  element("span", { className: "markdown-html" }, [{ type: "escape", raw, text: raw }]);

/** The page's own `figure` is a diagram, and a `picture` offers only remote or themed variants of its image. */
const renamed: Record<string, string> = {
  figure: "div",
  figcaption: "div",
  picture: "span",
  source: "span",
  a: "span",
};

/** White space directly in these is not text. */
const tableParts = /^(?:table|thead|tbody|tfoot|tr)$/;

/** What a start tag and its content are drawn as. Only the attributes that are read here have any effect. */
export function elementOf({ tag, attributes, raw }: Markup, content: Token[]): Token {
  const href = attributes.get("href");
  if (tag === "a" && href) return { type: "link", raw, href, text: "", tokens: content };
  if (tag === "img") return imageOf(attributes);
  const count = (name: string) => Number(/^\d{1,4}$/.exec(attributes.get(name) ?? "")?.[0]) || undefined;
  const align = /^(?:left|center|right)$/i.exec(attributes.get("align") ?? "")?.[0];
  const props = {
    title: attributes.get("title"),
    style: align && { textAlign: align },
    ...(tag === "details" && { open: attributes.has("open") }),
    ...(tag === "ol" && { start: count("start") }),
    ...((tag === "td" || tag === "th") && { colSpan: count("colspan"), rowSpan: count("rowspan") }),
  };
  const shown = element(renamed[tag] ?? tag, props, tableParts.test(tag) ? content.filter(isVisible) : content);
  return tag === "table" ? element("div", { className: "markdown-table", tabIndex: 0 }, [shown]) : shown;
}

const isVisible = ({ type, raw }: Token) => type === "element" || raw.trim() !== "";

/** It is loaded, or not, like any image of Markdown's own. */
function imageOf(attributes: Markup["attributes"]): Token {
  const size = (name: string) => {
    const [, number, unit = "px"] = /^(\d{1,4})(%|px)?$/.exec(attributes.get(name) ?? "") ?? [];
    return number && number + unit;
  };
  const style = size("width") ? { "--width": size("width") } : { "--height": size("height") };
  const [href = "", text = ""] = [attributes.get("src"), attributes.get("alt")];
  return element("span", { className: "markdown-image", style }, [
    { type: "image", raw: "", href, title: null, text, tokens: [] },
  ]);
}
