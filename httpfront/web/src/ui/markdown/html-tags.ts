/** The HTML that a Markdown file may use: about what GitHub shows. No style, class or id, so a file cannot imitate the page. */

const names = (list: string) => new Set(list.split(/\s+/));

const known =
  names(`a abbr b blockquote br caption center cite code dd del details div dl dt em figcaption figure h1 h2 h3
  h4 h5 h6 hr i img ins kbd li mark ol p picture pre q s samp small source span strike strong sub summary sup table tbody td
  tfoot th thead tr tt u ul var wbr`);

/** These have no content and no end tag. */
export const voidTags = names("br hr img source wbr");

/** A comment, or a tag as CommonMark spells it. */
const markup =
  /<!--(?:-?>|[\s\S]*?(?:-->|$))|<(\/?)([a-z][a-z\d-]*)((?:\s+[a-z_:][\w.:-]*(?:\s*=\s*(?:[^\s"'=<>`]+|'[^']*'|"[^"]*"))?)*)\s*(\/?)>/gi;
const attribute = /([^\s=]+)(?:\s*=\s*(?:'([^']*)'|"([^"]*)"|(\S+)))?/g;

export interface Markup {
  /** An `unknown` tag, or a comment without an end, is shown as it was written. */
  kind: "start" | "end" | "comment" | "unknown";
  raw: string;
  index: number;
  tag: string;
  attributes: Map<string, string>;
  isSelfClosing: boolean;
}

/** The tags and comments in a text, in order. */
export function findMarkup(text: string): Markup[] {
  return [...text.matchAll(markup)].map(({ 0: raw, 1: slash, 2: name = "", 3: rest = "", 4: closing, index }) => {
    const tag = name.toLowerCase();
    const kind = known.has(tag) ? (slash ? "end" : "start") : !tag && raw.endsWith("-->") ? "comment" : "unknown";
    const attributes = new Map(
      [...rest.matchAll(attribute)].map(([, key = "", ...value]) => [key.toLowerCase(), value.join("")]),
    );
    return { kind, raw, index, tag, attributes, isSelfClosing: closing === "/" };
  });
}
