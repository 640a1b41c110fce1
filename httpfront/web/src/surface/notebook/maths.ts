/** Finds maths as Jupyter does: before the text is read as Markdown, so that no sign in a formula counts as markup. */

import { slot } from "../../ui/markdown/lex";

export interface Formula {
  /** As written, with its delimiters. */
  raw: string;
  tex: string;
  display: boolean;
}

/** Text in which a {@link slot} stands for each formula. */
export interface Split {
  text: string;
  formulas: Formula[];
}

const maxFormulaLength = 10_000;

/** What opens a formula, after the things inside which nothing does: code, an escape, a link's target and a tag. */
const tokens =
  /^[ >]*(`{3,}|~{3,})[^`\n]*\n[\s\S]*?(?:^[ >]*\1|(?![\s\S]))|(?<!`)(`+)(?!`)[^\n]*?[^`\n]\2(?!`)|\\+\$|\]\([^()\s$]*\$[^()\s]*\)|<\w+\s[^<>]*=["'][^<>]*>|(?<open>\$\$?|\\\\[([]|\\begin\{[a-zA-Z]+\*?\})|(?<reference>\\(?:eq)?ref\{[^{}\n]*\})/gm;

const closers: Record<string, string> = { $: "$", $$: "$$", "\\\\(": "\\\\)", "\\\\[": "\\\\]" };

export function splitMaths(markdown: string): Split {
  const split: Split = { text: "", formulas: [] };
  let copied = 0;
  const pattern = new RegExp(tokens);
  for (let match = pattern.exec(markdown); match; match = pattern.exec(markdown)) {
    const { open, reference } = match.groups ?? {};
    const formula = open ? formulaAt(markdown, match.index, open) : reference && asTeX(reference);
    // Markdown takes one backslash from "\\$", and MathJax the other.
    if (match[0] === "\\\\$")
      [split.text, copied] = [split.text + markdown.slice(copied, match.index), match.index + 1];
    if (!formula) continue;
    split.text += markdown.slice(copied, match.index) + slot(split.formulas.length);
    split.formulas.push(formula);
    copied = pattern.lastIndex = match.index + formula.raw.length;
  }
  split.text += markdown.slice(copied);
  return split;
}

/** An output of type text/latex as Markdown, in which TeX's brackets need a second backslash. */
export function latexAsMarkdown(latex: string): string {
  return latex.replace(/(?<!\\)\\[()[\]]/g, "\\$&");
}

const asTeX = (raw: string): Formula => ({ raw, tex: raw, display: false });

/** A formula ends at its closing delimiter outside braces, or else at the last one inside. It holds no blank line. */
function formulaAt(text: string, start: number, open: string): Formula | undefined {
  const close = closers[open] ?? open.replace("begin", "end");
  const [body = ""] = text.slice(start + open.length, start + maxFormulaLength).split(/\n[ \t\r]*\n/, 1);
  let end: number | undefined;
  for (let at = 0, depth = 0; at < body.length; at++) {
    if (body.startsWith(close, at)) {
      end = at;
      if (depth === 0) break;
    }
    if (body[at] === "\\") at++;
    else if (body[at] === "{") depth++;
    else if (body[at] === "}") depth = Math.max(0, depth - 1);
  }
  if (end === undefined) return undefined;
  const raw = open + body.slice(0, end) + close;
  const isEnvironment = !(open in closers);
  return { raw, tex: isEnvironment ? raw : body.slice(0, end), display: open !== "$" && open !== "\\\\(" };
}
