import { expect, test } from "vitest";
import { slots } from "../../ui/markdown/lex";
import { latexAsMarkdown, splitMaths } from "./maths";

/** The text with <inline> and <<display>> formulas. */
function marked(markdown) {
  const { text, formulas } = splitMaths(markdown);
  return text.replace(slots, (_, at) => (formulas[at].display ? `<<${formulas[at].tex}>>` : `<${formulas[at].tex}>`));
}

test.each([
  ["Spaced: $ a_1 + b_1 $", "Spaced: < a_1 + b_1 >"],
  ["Wrapped $a +\nb^2$ inline", "Wrapped <a +\nb^2> inline"],
  ["Text\n$$\na\n- b\n$$", "Text\n<<\na\n- b\n>>"],
  ["$a$$b$", "<a><b>"],
  ["$x \\text{ if $y$ }$", "<x \\text{ if $y$ }>"],
  ["\\begin{eqnarray}a &=& 1\\end{eqnarray}", "<<\\begin{eqnarray}a &=& 1\\end{eqnarray}>>"],
  ["\\\\(a\\\\) \\\\[b\\\\] \\(c\\)", "<a> <<b>> \\(c\\)"],
  ["See \\eqref{one}.", "See <\\eqref{one}>."],
  ["\\$5 or \\\\$10, $a\\$$", "\\$5 or \\$10, <a\\$>"],
  ["$5\n\n$10", "$5\n\n$10"],
  ["`$a$` ``$`$`` $b$", "`$a$` ``$`$`` <b>"],
  ["```sh\n$A\n\n$B $C\n```\n$d$", "```sh\n$A\n\n$B $C\n```\n<d>"],
  ['[a](http://x/$1/$2) <img alt="$a$"> $a<b$', '[a](http://x/$1/$2) <img alt="$a$"> <a<b>'],
])("Jupyter's delimiters in %j", (markdown, expected) => {
  expect(marked(markdown)).toBe(expected);
});

test("a LaTeX output has TeX's own brackets", () => {
  expect(marked(latexAsMarkdown("\\[a \\\\[2pt] b\\] \\(c\\)"))).toBe("<<a \\\\[2pt] b>> <c>");
});
