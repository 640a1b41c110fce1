import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Marked } from "marked";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "../../..");
const docs = readdirSync(join(root, "docs"), { recursive: true })
  .filter((file) => file.endsWith(".md"))
  .map((file) => join("docs", file));

function tokensOf(page, ...types) {
  const marked = new Marked();
  const found = [];
  void marked.walkTokens(marked.lexer(readFileSync(join(root, page), "utf8")), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

/** The anchor that GitHub gives a heading. */
const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");

/** A page's relative links and images, each with its file as a path from the root. */
function linksOf(page) {
  return tokensOf(page, "link", "image")
    .filter(({ href }) => !URL.canParse(href))
    .map(({ href }) => {
      const [path, anchor] = decodeURI(href).split("#");
      return { href, file: path ? join(dirname(page), path) : page, anchor };
    });
}

function resolves({ file, anchor }) {
  if (!existsSync(join(root, file))) return false;
  return anchor === undefined || tokensOf(file, "heading").map(anchorOf).includes(anchor);
}

test.each(["README.md", ...docs])("every relative link and anchor in %s resolves", (page) => {
  const broken = linksOf(page).filter((link) => !resolves(link));
  expect(broken.map(({ href }) => href)).toEqual([]);
});

test("the index of the docs lists every page", () => {
  const index = join("docs", "README.md");
  const listed = [index, ...linksOf(index).map(({ file }) => file)];
  expect(docs.filter((page) => !listed.includes(page))).toEqual([]);
});
