import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** What the files of each folder may import, besides packages and their own folder. */
const allowed = {
  api: [],
  ui: [],
  state: ["api/", "ui/i18n", "ui/explain"],
  workbench: ["api/", "ui/", "state/", "surface/contract", "surface/kit/"],
  chat: ["api/", "ui/", "state/", "workbench/index"],
};
const allowedInSurface = ["api/wire", "ui/", "surface/contract", "surface/kit/"];
const allowedInShell = [...allowed.chat, "chat/"];

function mayImport(file, target) {
  if (file.includes(".test.") && target.includes("/scripts/lib/")) return true;
  const [top, surface] = posix.dirname(file).split("/");
  if (top === "." && !target.includes("/")) return true;
  const prefixes = { ...allowed, ".": allowedInShell, surface: allowedInSurface }[top];
  const own = top === "surface" ? `surface/${surface}/` : `${top}/`;
  return [own, ...prefixes].some((prefix) => target.startsWith(prefix));
}

const sources = readdirSync(import.meta.dirname, { recursive: true })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => /\.tsx?$/.test(file));

function importsOf(file) {
  const source = readFileSync(`${import.meta.dirname}/${file}`, "utf8");
  return [...source.matchAll(/\b(?:from |import |import\()"(\.[^"]*)"/g)]
    .map(([, path]) => posix.join(posix.dirname(file), path))
    .map((target) => (sources.includes(`${target}/index.ts`) ? `${target}/index` : target));
}

test("the page has the folders that docs/contributing.md describes", () => {
  const folders = new Set(sources.filter((file) => file.includes("/")).map((file) => file.split("/")[0]));
  expect([...folders].sort()).toEqual([...Object.keys(allowed), "surface"].sort());
});

test("imports point one way", () => {
  const imports = sources.flatMap((file) => importsOf(file).map((target) => [file, target]));
  expect(imports).toContainEqual(["main.tsx", "workbench/index"]);
  expect(imports.filter(([file, target]) => !mayImport(file, target))).toEqual([]);
});

/** Every chain of imports that leads back to where it began. Imports of types, and those on demand, count too. */
function circlesIn(graph) {
  const circles = [];
  const visited = new Set();
  function visit(module, chain) {
    if (chain.includes(module)) circles.push([...chain.slice(chain.indexOf(module)), module].join(" → "));
    if (visited.has(module)) return;
    visited.add(module);
    for (const target of graph[module] ?? []) visit(target, [...chain, module]);
  }
  for (const module of Object.keys(graph)) visit(module, []);
  return circles;
}

test("no modules import each other in a circle", () => {
  expect(circlesIn({ a: ["b", "c"], b: ["c"], c: ["d"], d: ["b"] })).toEqual(["b → c → d → b"]);
  const graph = Object.fromEntries(sources.map((file) => [file.replace(/\.tsx?$/, ""), importsOf(file)]));
  expect(circlesIn(graph)).toEqual([]);
});

test("the contract imports nothing, since it is published alone", () => {
  expect(importsOf("surface/contract.ts")).toEqual([]);
});

test.each([
  ["surface/table/view.ts", "workbench/documents/documents"],
  ["surface/table/view.ts", "surface/notebook/cell"],
  ["surface/kit/history.ts", "surface/table/sheet"],
  ["workbench/panel/store.ts", "surface/table/index"],
  ["chat/Chat.tsx", "workbench/documents/documents"],
  ["state/shown.ts", "chat/Chat"],
  ["ui/Dialog.tsx", "state/notices"],
  ["api/http.ts", "sync"],
])("%s may not import %s", (file, target) => {
  expect(mayImport(file, target)).toBe(false);
});
