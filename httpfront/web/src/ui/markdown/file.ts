/** Markdown as files have it. Unlike a reply, a file may start with front matter, and means its HTML. */

import { HtmlNesting, located } from "./html-nesting";
import { lex, type Token } from "./lex";

const fenced = /^(?:---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)|\+\+\+[ \t]*\n((?:.*\n)*?)\+\+\+)[ \t]*(?:\n|$)/;

/** Two rules with prose between them are no front matter, so its first line must be a setting. */
const settings = { yaml: /^\s*(?:\{|[^\s*>|-][^:]*:(?:\s|$))/, toml: /^\s*(?:\[|[^=]+=)/ };

/** The YAML or TOML at the start of a file, as a block of code. */
function frontMatterOf(text: string): Token | undefined {
  const [raw, yaml, toml] = fenced.exec(text) ?? [];
  if (raw === undefined) return undefined;
  const [lang, code] = yaml === undefined ? (["toml", toml ?? ""] as const) : (["yaml", yaml] as const);
  const first = code.split("\n").find((line) => !/^\s*(?:#|$)/.test(line));
  if (first === undefined) return code.trim() ? undefined : { type: "space", raw };
  return settings[lang].test(first) ? { type: "code", raw, lang, text: code.trimEnd() } : undefined;
}

/** The blocks of a file whose lines end in a line feed. */
export function lexFile(text: string): Token[] {
  const frontMatter = frontMatterOf(text);
  return frontMatter ? [frontMatter, ...lex(text.slice(frontMatter.raw.length))] : lex(text);
}

export interface Reading {
  /** The text is from further down in a file, where there is no front matter. */
  isExcerpt?: boolean;
  /** Tags and comments are shown as they were written. */
  showsMarkup?: boolean;
}

/** What to draw. All text is in exactly one element whose `data-start` and `data-end` are its place in `text`. */
export function readFile(text: string, { isExcerpt, showsMarkup }: Reading = {}): Token[] {
  const nesting = new HtmlNesting();
  let end = 0;
  const blocks = (isExcerpt ? lex(text) : lexFile(text)).map((token) => {
    const start = Math.max(end, text.indexOf(token.raw, end));
    end = start + token.raw.length;
    return { token, start };
  });
  if (showsMarkup) return blocks.map(({ token, start }) => located(token, start, token.raw.length));
  for (const { token, start } of blocks) nesting.add(token, start);
  return nesting.finish();
}
