import { expect, test } from "vitest";
import { findPaths, linkedPath } from "./paths";

const targets = (text, inCode = false) => findPaths(text, inCode).map(({ target }) => target);

test.each([
  ["See src/a.go:12, then (lib/b.ts).", ["src/a.go:12", "lib/b.ts"]],
  ["It fails at a.go:3:14: undefined", ["a.go:3:14"]],
  ["./x/y.py#L3-L5 and /p/文档/z.md.", ["./x/y.py#L3-L5", "/p/文档/z.md"]],
  ["src/a.go:7:func main() {", ["src/a.go:7"]],
  ["Node.js, e.g. and/or 1/2.5 v1.2:3 km/h.Then", []],
  ["https://example.com/a.js example.com:80 github.com/a/b.js ~/notes/a.md", []],
])("%s", (text, wanted) => expect(targets(text)).toEqual(wanted));

test("code can name a file without its folder, but not a method", () => {
  expect(targets("main.go console.log(a.length) Makefile", true)).toEqual(["main.go", "Makefile"]);
});

test.each([
  ["docs/my%20plan.md#goals", "docs/my plan.md"],
  ["a.go#L12", "a.go#L12"],
  ["a.go:12", "a.go:12"],
  ["file:///p/100%.md", "/p/100%.md"],
  ["#goals", undefined],
  ["//example.com/a.png", undefined],
  ["javascript:alert(1)", undefined],
])("a link to %s names %s", (href, path) => expect(linkedPath(href)).toBe(path));

test("the URL of a local server is a link, and no other URL is", () => {
  const text = "Local: http://localhost:5173/shop/?a=1. (http://0.0.0.0:8000/) https://example.com/a.js";
  expect(findPaths(text, true).map(({ target }) => target)).toEqual([
    "http://localhost:5173/shop/?a=1",
    "http://0.0.0.0:8000/",
  ]);
});
