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
      if (!match) return undefined;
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

/** Splits GitHub-flavoured Markdown, with TeX between dollars or backslashed brackets, into blocks. */
export function lex(text: string): Token[] {
  try {
    return marked.lexer(text) as Token[];
  } catch {
    // Nesting deep enough to exhaust the stack.
    return [{ type: "code", raw: text, text }];
  }
}
