// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell variables
import { expect, test } from "vitest";
import { lex, wholeCode } from "./lex";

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
  ["${A}-${B}, ${dir}/${name}.txt and $A-${B}", []],
  ["$(pwd)/$(date) and $HOME/$(whoami)", []],
  [
    "${}^{14}C$ and ${\\bf x}$, CO$_2$ and $x$(米)",
    [
      ["{}^{14}C", false],
      ["{\\bf x}", false],
      ["_2", false],
      ["x", false],
    ],
  ],
  ["an escaped \\[bracket\\] and \\$x\\$", []],
  ["```sh\necho $a$ $$\n```", []],
])("maths in %j", (text, expected) => {
  expect(formulas(lex(text))).toEqual(expected);
});

const tagged = (tokens) =>
  tokens.map(({ type, tokens, raw }) => (tokens ? `<${type}>${tagged(tokens)}</${type}>` : raw)).join("");

test.each([
  ["20~25, 40~60", "20~25, 40~60"],
  ["温度20~25度，湿度40~60%", "温度20~25度，湿度40~60%"],
  ["~/a~ and ~5 or 6~", "~/a~ and ~5 or 6~"],
  ["~~20~25~~ and ~~「旧」~~新", "<del>20~25</del> and <del>「旧」</del>新"],
  ["**「重要」**请注意", "<strong>「重要」</strong>请注意"],
  ["请**“重要”**注意，**注意：**这是", "请<strong>“重要”</strong>注意，<strong>注意：</strong>这是"],
  ["これは*（強調）*です", "これは<em>（強調）</em>です"],
  ["**스크립트(script)**는", "<strong>스크립트(script)</strong>는"],
  ["文件_名_称 and a**(b)**c, 2 * 3 * 4", "文件_名_称 and a**(b)**c, 2 * 3 * 4"],
])("emphasis in %j", (text, expected) => {
  expect(tagged(lex(text)[0].tokens)).toBe(expected);
});

test("a code block is whole wherever its text was cut", () => {
  const text = "```\nsame\n```\n\n- > ```js\n  > same\n  > more\n  > ```\n\n```\nlast\n```";
  for (let end = text.indexOf("js"); end < text.indexOf("last"); end++) {
    const tokens = lex(text.slice(0, end));
    expect(wholeCode(tokens[0], tokens, text)).toBe("same");
    expect(wholeCode(tokens[2].items[0].tokens[0].tokens[0], tokens, text)).toBe("same\nmore");
  }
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
