import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { lexFile, readFile } from "./file";
import { MarkdownFile } from "./MarkdownFile";

const withoutPlaces = (tokens) =>
  tokens.flatMap((token) => {
    if (token.props?.["data-start"] !== undefined) return withoutPlaces(token.tokens);
    return token.type === "element" ? { ...token, tokens: withoutPlaces(token.tokens) } : token;
  });

/** The tree in short: `tag(content)`, and text that is shown as it was written between backticks. */
const outline = (tokens) =>
  withoutPlaces(tokens)
    .map(({ type, tag, props, tokens, items, raw }) => {
      if (props?.className === "markdown-html") return `\`${tokens[0].raw}\``;
      const children = tokens ?? items;
      if (!children) return raw.replaceAll("\n", "");
      return type === "text" ? outline(children) : `${tag ?? type}(${outline(children)})`;
    })
    .join("");

test.each([
  ["---\ntitle: Move the cache\nstatus: draft\n---\n\n# Steps\n", "yaml", "title: Move the cache\nstatus: draft"],
  ["--- \n# why\n\ntags:\n  - a\n...\n# Steps", "yaml", "# why\n\ntags:\n  - a"],
  ["---\n标题: 缓存\n---", "yaml", "标题: 缓存"],
  ['+++\ntitle = "a"\n\n[extra]\n+++\nText', "toml", 'title = "a"\n\n[extra]'],
])("%j starts with front matter", (text, lang, code) => {
  const blocks = lexFile(text);
  expect(blocks[0]).toMatchObject({ type: "code", lang, text: code });
  expect(blocks.map(({ raw }) => raw).join("")).toBe(text);
});

test.each(["---\n\nJust prose.\n\n---\n", "---\n# Slide\n---\n", "---\ntitle: no end\n", "\n---\na: b\n---\n"])(
  "%j has no front matter",
  (text) => expect(lexFile(text).map(({ type }) => type)).not.toContain("code"),
);

test("an excerpt from further down has no front matter", () => {
  expect(outline(readFile("---\na: b\n---\n", { isExcerpt: true }))).toBe("---heading(a: b)");
});

test.each([
  [
    "<details>\n<summary>Why</summary>\n\n*Full*.\n\n</details>\n\nOn",
    "details(summary(Why)paragraph(em(Full).))paragraph(On)",
  ],
  ["<DETAILS><summary>a</summary><details>\n\nb\n\n</details></DETAILS>", "details(summary(a)details(paragraph(b)))"],
  ["<details>\n\nbody</details>\n\nOn", "details(paragraph(body))paragraph(On)"],
  ["<details>\n\n- a\n</details>\n\nOn", "details(list(list_item(a)))paragraph(On)"],
  ["<details>\n\nnever closed", "details(paragraph(never closed))"],
  ["> <details>\n>\n> a\n\nOn", "blockquote(details(paragraph(a)))paragraph(On)"],
  ["Press <kbd>**K**</kbd>, H<sub>2</sub>O<br/>", "paragraph(Press kbd(strong(K)), Hsub(2)Obr())"],
  ["<table>\n<tr><td>a<td>b\n<tr><td>c</table>", "div(table(tr(td(a)td(b))tr(td(c))))"],
  ["<!-- a <b>\n\nnote -->\n\nText<!-- x -->\n\n</div>", "paragraph(Text)"],
  ["The <table> element, List<T> and </b>", "paragraph(The `<table>` element, List`<T>` and `</b>`)"],
  ["<!-- no end", "`<!-- no end`"],
  ["<script>a<b>c</b></script>", "p(`<script>a<b>c</b></script>`)"],
])("%j is nested as %s", (text, expected) => {
  expect(outline(readFile(text))).toBe(expected);
});

test("each text knows its place, also within HTML", () => {
  const text = "---\na: b\n---\n\n<details>\n<summary>summary</summary>\n\ndetails\n\n</details>\n";
  const places = (tokens) =>
    tokens.flatMap(({ props, tokens = [] }) =>
      props?.["data-end"] ? [[props["data-start"], props["data-end"]]] : places(tokens),
    );
  expect(places(readFile(text))).toEqual([
    [0, 13],
    [33, 40],
    [52, 59],
  ]);
});

const drawn = (text) => renderToStaticMarkup(createElement(MarkdownFile, { text }));

test("nothing runs, loads or takes the page's look", () => {
  const html = drawn(`<div onclick="f()" style="position:fixed" class="composer" id="x" data-role="user" align="center">
<a href="javascript:f()">a</a> <img src="https://example.invalid/a.png" onerror="f()" alt="b">
<picture><source srcset="https://example.invalid/b.png"></picture><iframe src="x"></iframe><svg onload="f()">
</div>`);
  const tags = html.match(/<[^/][^>]*>/g).map((tag) => tag.replace(/ data-(start|end)="\d+"/g, ""));
  expect([...new Set(tags)]).toEqual([
    '<div class="markdown markdown-file">',
    '<div style="text-align:center">',
    '<span title="javascript:f()">',
    "<span>",
    '<span class="markdown-image">',
    '<a href="https://example.invalid/a.png" title="https://example.invalid/a.png" target="_blank" rel="noopener noreferrer">',
    '<span class="markdown-html">',
  ]);
});

test("tags past the limit of depth are text", () => {
  expect(drawn("<blockquote>".repeat(5000)).match(/<blockquote>/g)).toHaveLength(64);
});
