import { Marked, type MarkedToken, type TokenizerExtension } from "marked";

export interface MathToken {
  type: "math";
  raw: string;
  tex: string;
  display: boolean;
}

export type Token = MarkedToken | MathToken;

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

const marked = new Marked({
  extensions: [
    math("block", /^ {0,3}(?:\$\$((?:[^$]|\\\$){1,5000}?)\$\$|\\\[((?:(?!\\\])[\s\S]){1,5000})\\\]) *(?:\n|$)/),
    // A single dollar opens only before, and closes only after, a non-space: "$5 or $10" is money.
    math(
      "inline",
      /^(?:\$\$([^$]{1,5000})\$\$|\\\((.{1,1000}?)\\\)|\\\[(\s[\s\S]{1,5000}?)\\\]|\$(?!\s)([^$`\n]{1,1000})(?<![\s\\])\$(?!\w))/,
      /\$|\\[([]/,
    ),
  ],
});

/** Longer text, in characters, is shown as it was written. */
const maxLength = 500_000;
const linkDefinition = /^[ >]*\[[^\]\n]+\]:/m;

/**
 * Splits GitHub-flavoured Markdown, with TeX between dollars or backslashed brackets, into blocks.
 * Given the blocks of a shorter text, such as a reply so far, it reads only what can have changed.
 */
export function lex(text: string, earlier: Token[] = []): Token[] {
  // What precedes a blank line has settled once a whole block follows it. A link's definition bears on all blocks.
  const settled = earlier.slice(0, earlier.slice(0, -2).findLastIndex(({ type }) => type === "space") + 1);
  const head = settled.map(({ raw }) => raw).join("");
  if (!text.startsWith(head) || linkDefinition.test(text)) return blocksOf(text);
  return [...settled, ...blocksOf(text.slice(head.length))];
}

function blocksOf(text: string): Token[] {
  const asWritten: Token[] = [{ type: "code", raw: text, text }];
  try {
    return text.length > maxLength ? asWritten : (marked.lexer(text) as Token[]);
  } catch {
    return asWritten; // nested deeply enough to exhaust the stack
  }
}
