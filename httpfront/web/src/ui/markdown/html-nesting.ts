/** The lexer leaves HTML as loose tags among the Markdown. Here they become elements that hold what is between them. */

import type { Tokens } from "marked";
import { asWritten, element, elementOf } from "./html-elements";
import { findMarkup, type Markup, voidTags } from "./html-tags";
import type { Token } from "./lex";

/** Deeper tags are shown as they were written, since drawing them could exhaust the stack. */
const maxDepth = 64;

/** The open elements that a start tag ends, since their end tags may be left out. */
const impliedEnds: Record<string, string[]> = {
  p: ["p"],
  li: ["p", "li"],
  dt: ["p", "dt", "dd"],
  dd: ["p", "dt", "dd"],
  td: ["p", "td", "th"],
  th: ["p", "td", "th"],
  tr: ["p", "td", "th", "tr"],
  tbody: ["td", "th", "tr", "thead"],
};

/** What is in these is code, in which no tag counts. */
const program = /^\s*<(?:script|style|textarea)[\s>]/i;

interface OpenElement {
  start: Markup;
  content: Token[];
  /** It began within a line. If it never ends, it was a word in brackets, as in "the <table> element". */
  isInline: boolean;
}

/** Puts something that is shown in an element that gives its place in the file. */
export function located(token: Token, start: number, length: number, tag = "div"): Token {
  return element(tag, { "data-start": start, "data-end": start + length }, [token]);
}

/** Reads one list of sibling tokens. */
export class HtmlNesting {
  readonly #done: Token[] = [];
  readonly #open: OpenElement[] = [];
  /** End tags that stood within the token that is being added, such as in a list's last item. */
  readonly #pendingEnds: string[] = [];

  constructor(private readonly outer?: HtmlNesting) {}

  /** With `start`, the token's place in the file, each part of it that is shown is {@link located}. */
  add(token: Token, start?: number): void {
    if (token.type === "html") this.#addHtml(token, start);
    else if (token.type === "space" || token.type === "def") return;
    else {
      const nested = this.#withNestedChildren(token);
      this.#append(start === undefined ? nested : located(nested, start, token.raw.length));
      for (const tag of this.#pendingEnds.splice(0)) this.#end(tag);
    }
  }

  finish(): Token[] {
    while (this.#open.length > 0) this.#closeInnermost(false);
    return this.#done;
  }

  #withNestedChildren(token: Token): Token {
    const nest = (tokens: Tokens.Generic[]) => {
      const inner = new HtmlNesting(this);
      for (const each of tokens) inner.add(each as Token);
      return inner.finish();
    };
    const nestCells = (cells: Tokens.TableCell[]) => cells.map((cell) => ({ ...cell, tokens: nest(cell.tokens) }));
    if (token.type === "table") return { ...token, header: nestCells(token.header), rows: token.rows.map(nestCells) };
    if (token.type === "list") return { ...token, items: nest(token.items) as Tokens.ListItem[] };
    return "tokens" in token && token.tokens ? { ...token, tokens: nest(token.tokens) } : token;
  }

  #addHtml({ raw, block }: Tokens.HTML | Tokens.Tag, start?: number): void {
    const show = (token: Token, from: number, to: number, tag = "span") =>
      this.#append(start === undefined ? token : located(token, start + from, to - from, tag));
    const showText = (from: number, to: number) => {
      const text = raw.slice(from, to);
      if (text.trim()) show({ type: "text", raw: text, text }, from, to);
      else if (text) this.#append({ type: "escape", raw: text, text });
    };
    if (block && program.test(raw)) {
      show(element("p", {}, [asWritten(raw.trimEnd())]), 0, raw.length, "div");
      return;
    }
    let at = 0;
    for (const markup of findMarkup(raw)) {
      showText(at, markup.index);
      at = markup.index + markup.raw.length;
      if (markup.kind === "unknown" || (markup.kind === "start" && this.#depth() >= maxDepth)) {
        show(asWritten(markup.raw), markup.index, at);
      } else if (markup.kind === "end") {
        const hasEnded = this.#end(markup.tag);
        if (!hasEnded && !block) show(asWritten(markup.raw), markup.index, at);
      } else if (markup.tag === "img") show(elementOf(markup, []), markup.index, at);
      else if (markup.kind === "start") this.#start(markup, !block);
    }
    showText(at, raw.length);
  }

  #start(start: Markup, isInline: boolean): void {
    while (impliedEnds[start.tag]?.includes(this.#open.at(-1)?.start.tag ?? "")) this.#closeInnermost(false);
    if (voidTags.has(start.tag) || start.isSelfClosing) this.#append(elementOf(start, []));
    else this.#open.push({ start, content: [], isInline });
  }

  /** Ends the innermost element of that name, and says whether there was one. */
  #end(tag: string): boolean {
    const depth = this.#open.findLastIndex(({ start }) => start.tag === tag);
    if (depth < 0) return this.outer ? this.outer.#endLater(tag) : false;
    while (this.#open.length > depth) this.#closeInnermost(true);
    return true;
  }

  #endLater(tag: string): boolean {
    if (!this.#open.some(({ start }) => start.tag === tag)) return this.outer ? this.outer.#endLater(tag) : false;
    this.#pendingEnds.push(tag);
    return true;
  }

  #closeInnermost(hasEnd: boolean): void {
    const { start, content, isInline } = this.#open.pop() as OpenElement;
    const isWord = isInline && !hasEnd && !(start.tag in impliedEnds && this.#open.length > 0);
    for (const token of isWord ? [asWritten(start.raw), ...content] : [elementOf(start, content)]) this.#append(token);
  }

  #append(token: Token): void {
    (this.#open.at(-1)?.content ?? this.#done).push(token);
  }

  #depth(): number {
    return this.#open.length + (this.outer ? this.outer.#depth() : 0);
  }
}
