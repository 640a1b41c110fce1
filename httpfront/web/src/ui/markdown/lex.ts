import { Marked, type MarkedToken, type TokenizerExtension, type Tokens } from "marked";
import cjkFriendly from "marked-cjk-friendly";

export interface MathToken {
  type: "math";
  raw: string;
  tex: string;
  display: boolean;
}

export interface SlotToken {
  type: "slot";
  raw: string;
  index: number;
}

/** An element whose tag and properties Easel has chosen. The lexer makes none. */
export interface ElementToken {
  type: "element";
  raw: string;
  tag: string;
  props: Record<string, unknown>;
  tokens: Token[];
}

export type Token = MarkedToken | MathToken | SlotToken | ElementToken;

/** A slot stands in a text for something that the caller draws. Its marks are characters for private use. */
export const slot = (index: number) => `\uE000${index}\uE001`;
export const slots = /\uE000(\d+)\uE001/g;

function math(level: "block" | "inline", pattern: RegExp, opening?: RegExp): TokenizerExtension {
  return {
    name: "math",
    level,
    start: opening && ((source) => opening.exec(source)?.index),
    tokenizer(source): MathToken | undefined {
      const match = pattern.exec(source);
      // As in TeX, a formula holds no blank line.
      if (!match || match[0].includes("\n\n")) return undefined;
      const [raw, ...groups] = match;
      return { type: "math", raw, tex: groups.join(""), display: /^\s*(\$\$|\\\[)/.test(raw) };
    },
  };
}

function dialect(...extensions: TokenizerExtension[]): Marked {
  return new Marked(cjkFriendly(), {
    // Only two tildes strike through: one is a range, "about" or the home folder. False asks for the usual reading.
    tokenizer: { del: (source) => (source.startsWith("~~") ? false : undefined) },
    extensions,
  });
}

const slotted = dialect({
  name: "slot",
  level: "inline",
  start: (source) => source.indexOf("\uE000"),
  tokenizer(source): SlotToken | undefined {
    const match = /^\uE000(\d+)\uE001/.exec(source);
    return match ? { type: "slot", raw: match[0], index: Number(match[1]) } : undefined;
  },
});

const marked = dialect(
  math("block", /^ {0,3}(?:\$\$((?:[^$]|\\\$){1,5000}?)\$\$|\\\[((?:(?!\\\])[\s\S]){1,5000})\\\]) *(?:\n|$)/),
  // A single dollar opens only before, and closes only after, a non-space: "$5 or $10" is money.
  // One that starts a shell's variable or substitution closes nothing: "${A}-${B}", "$(pwd)/$(date)".
  math(
    "inline",
    /^(?:\$\$([^$]{1,5000})\$\$|\\\((.{1,1000}?)\\\)|\\\[(\s[\s\S]{1,5000}?)\\\]|\$(?!\s)([^$`\n]{1,1000})(?<![\s\\])\$(?![\w{]|\([a-z]))/,
    /\$|\\[([]/,
  ),
);

/** Longer text, in characters, is shown as it was written. */
const maxLength = 500_000;
const linkDefinition = /^[ >]*\[[^\]\n]+\]:/m;

/**
 * Splits GitHub-flavoured Markdown, with TeX between dollars or backslashed brackets, into blocks.
 * Given the blocks of a shorter text, such as a reply so far, it reads only what can have changed.
 */
export function lex(text: string, earlier: Token[] = []): Token[] {
  // Text before a blank line is final once a whole block follows it. A link definition can change any block.
  const settled = earlier.slice(0, earlier.slice(0, -2).findLastIndex(({ type }) => type === "space") + 1);
  const head = settled.map(({ raw }) => raw).join("");
  if (!text.startsWith(head) || linkDefinition.test(text)) return blocksOf(text);
  return [...settled, ...blocksOf(text.slice(head.length))];
}

/** Splits Markdown in which the caller has put a slot in the place of each formula. */
export function lexSlotted(text: string): Token[] {
  return blocksOf(text, slotted);
}

/** All the code of a block, given the tokens that it is among and the whole of the text that they begin. */
export function wholeCode(block: Tokens.Code, among: Token[], whole: string): string {
  const at = codeBlocks(among).indexOf(block);
  return (codeBlocks(marked.lexer(whole) as Token[])[at] ?? block).text;
}

function codeBlocks(tokens: Token[]): Tokens.Code[] {
  return tokens.flatMap((token) => {
    if (token.type === "list") return codeBlocks(token.items);
    if (token.type === "list_item" || token.type === "blockquote") return codeBlocks(token.tokens as Token[]);
    return token.type === "code" ? token : [];
  });
}

function blocksOf(text: string, lexer = marked): Token[] {
  const asWritten: Token[] = [{ type: "code", raw: text, text }];
  try {
    return text.length > maxLength ? asWritten : (lexer.lexer(text) as Token[]);
  } catch {
    return asWritten; // nested deeply enough to exhaust the stack
  }
}
