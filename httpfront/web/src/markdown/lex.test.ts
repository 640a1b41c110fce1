import { expect, test } from "vitest";
import { lex } from "./lex";

const formulas = (tokens) =>
  tokens.flatMap((token) =>
    token.type === "math" ? [[token.tex.trim(), token.display]] : formulas(token.tokens ?? []),
  );

test.each([
  ["so $a_1 * b_2 * c$.", [["a_1 * b_2 * c", false]]],
  ["so \\(x^2\\) it is", [["x^2", false]]],
  ["$$\nx\n=\ny\n$$", [["x\n=\ny", true]]],
  ["Then:\n\\[\nx\n\\]", [["x", true]]],
  ["it costs $5 or $10, from $1-$2", []],
  ["set $HOME/$USER and `$a` or `$b`", []],
  ["an escaped \\[bracket\\] and \\$x\\$", []],
  ["```sh\necho $a$ $$\n```", []],
])("maths in %j", (text, expected) => {
  expect(formulas(lex(text))).toEqual(expected);
});

test("nesting too deep to parse is shown as it was written", () => {
  const text = `${">".repeat(20_000)} deep`;
  expect(lex(text)).toEqual([{ type: "code", raw: text, text }]);
});

test("text read as it streams gives the same blocks as text read at once", () => {
  const lines = [
    "",
    "",
    "a **b** c",
    "- item",
    "  more",
    "1. one",
    "    code",
    "```",
    "> quote",
    "# head",
    "---",
    "|a|b|",
    "|-|-|",
    "$$",
    "<div>",
    "[x]",
    "[x]: http://x",
  ];
  let state = 1;
  const random = (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
  for (let run = 0; run < 300; run++) {
    const text = Array.from({ length: 16 }, () => lines[random(lines.length)]).join("\n");
    let tokens = [];
    for (let end = 0; end < text.length; end += 1 + random(6)) tokens = lex(text.slice(0, end), tokens);
    expect(lex(text, tokens), JSON.stringify(text)).toEqual(lex(text));
  }
});

test("blocks that have settled are not read again", () => {
  const earlier = lex("one\n\ntwo\n\nthree\n\nfour");
  expect(lex("one\n\ntwo\n\nthree\n\nfour more", earlier)[0]).toBe(earlier[0]);
});
