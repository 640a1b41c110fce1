// @vitest-environment jsdom
import "../jsdom.test.setup";
import { runInThisContext } from "node:vm";
import { createElement } from "react";
import { jsxDEV } from "react/jsx-dev-runtime";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { transformWithOxc } from "vite";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { one, show } from "../page.test.setup";
import { originOf, recordSources } from "./index";
import { nextSourceMapUrl } from "./next";
import { positionInChunk } from "./turbopack";

/** What the app's server answers, by path. A promise is an answer that is still to come. */
const served = vi.hoisted(() => {
  const files = new Map<string, string | Promise<string>>();
  globalThis.fetch = async (url) => {
    const body = await files.get(new URL(String(url)).pathname);
    return new Response(body, { status: body === undefined ? 404 : 200 });
  };
  return files;
});

beforeAll(() => {
  Error.prepareStackTrace = undefined; // Vitest rewrites the addresses in stacks
  recordSources();
});

test("an element of no known framework has no source", async () => {
  show("<p></p>");
  expect(await originOf(one("p"))).toEqual({});
});

test("Astro's place outlasts its attributes", async () => {
  show('<p data-astro-source-file="/app/index.astro" data-astro-source-loc="12:4"></p>');
  for (const name of one("p").getAttributeNames()) one("p").removeAttribute(name);
  await Promise.resolve(); // mutations are reported in a microtask
  expect(await originOf(one("p"))).toEqual({ source: { file: "/app/index.astro", line: 12, tag: "p" } });
});

test("Svelte 4 counts lines from 0, and Svelte 5 names the components", async () => {
  const inSvelte = (meta: object) => originOf(Object.assign(document.createElement("p"), { __svelte_meta: meta }));
  expect((await inSvelte({ loc: { file: "A.svelte", line: 4, char: 0 } })).source?.line).toBe(5);
  const parent = { type: "each", parent: { componentTag: "Card", file: "App.svelte", line: 9 } };
  expect(await inSvelte({ loc: { file: "Card.svelte", line: 4 }, parent })).toEqual({
    source: { file: "Card.svelte", line: 4 },
    components: [{ name: "Card", source: { file: "App.svelte", line: 9 } }],
  });
});

test("what fills a slot in Vue is in the file that passed it", async () => {
  const app = { type: { __file: "C:\\src\\App.vue" } };
  const card = { type: { __file: "C:\\src\\card.vue", __name: "Card" }, parent: app };
  const element = Object.assign(document.createElement("p"), { __vueParentComponent: card, __vnode: { ctx: app } });
  expect(await originOf(element)).toEqual({
    source: { file: "C:\\src\\App.vue" },
    components: [{ name: "Card" }, { name: "App" }],
  });
});

describe("in React", () => {
  const app = `function Card({ title }: { title: string }) {
  return <h2>{title}</h2>;
}
function App() {
  return (
    <main>
      <Card title="Tea" />
    </main>
  );
}`;

  /** Compiles a file as Vite does, and serves it with its map. */
  async function serve(path: string, source: string): Promise<string> {
    const file = decodeURIComponent(path.replace(/.*\//, ""));
    const { code, map } = await transformWithOxc(source, file, { sourcemap: true, jsx: { development: true } });
    served.set(path, `${code}\n//# sourceMappingURL=${path}.map`);
    served.set(`${path}.map`, JSON.stringify(map));
    return code;
  }

  async function render(path: string): Promise<void> {
    const code = await serve(path, app);
    const run = runInThisContext(`(require) => {${code}; return App }`, { filename: location.origin + path });
    const App = run(() => ({ jsxDEV }));
    show("<div></div>");
    flushSync(() => createRoot(one("div")).render(createElement(App)));
  }

  test("an element has its line, and each component the line where it is used", async () => {
    await render("/src/App.tsx");
    expect(await originOf(one("h2"))).toEqual({
      source: { file: "/src/App.tsx", line: 2, text: "  return <h2>{title}</h2>;" },
      components: [
        { name: "Card", source: { file: "/src/App.tsx", line: 7, text: '      <Card title="Tea" />' } },
        { name: "App" },
      ],
    });
  });

  test.each([
    ["/@fs/C:/my%20app/App.tsx", "C:/my app/App.tsx"],
    ["/@fs/home/(shop)/%E5%BA%97.tsx", "/home/(shop)/店.tsx"],
    ["/src/100%25.tsx", "/src/100%.tsx"],
    ["/node_modules/kit/App.tsx", undefined],
  ])("code from %s is in the file %s", async (path, file) => {
    await render(path);
    expect((await originOf(one("h2"))).source?.file).toBe(file);
  });

  test("the map of another version of the code gives no line", async () => {
    await render("/src/Edited.tsx");
    await serve("/src/Edited.tsx", app.replaceAll("h2", "h3"));
    expect((await originOf(one("h2"))).source).toBeUndefined();
  });

  test("a map that is missing or slow costs only the line, which is found once it has come", async () => {
    await render("/src/Slow.tsx");
    const [map, late] = [await served.get("/src/Slow.tsx.map"), Promise.withResolvers<string>()];
    const withoutLines = { components: [{ name: "Card" }, { name: "App" }] };
    served.delete("/src/Slow.tsx.map");
    expect(await originOf(one("h2"))).toEqual(withoutLines);
    served.set("/src/Slow.tsx.map", late.promise);
    expect(await originOf(one("h2"), 0)).toEqual(withoutLines);
    late.resolve(map ?? "");
    expect((await originOf(one("h2"))).source?.line).toBe(2);
  });
});

describe("in Next.js", () => {
  test("the map of a server component is asked for under the app's base path", () => {
    show('<script src="/shop/_next/static/main.js"></script>');
    const url = new URL(nextSourceMapUrl("about://React/Server/file:///app/page.js?12") ?? "");
    expect([url.pathname, url.searchParams.get("filename")]).toEqual([
      "/shop/__nextjs_source-map",
      "file:///app/page.js",
    ]);
    expect(nextSourceMapUrl("chrome-extension://abc/script.js")).toBeUndefined();
  });

  test("a position in a module that was updated alone moves to where its chunk has the module now", async () => {
    const start = (id: string) => `"${id}", ((__turbopack_context__) => {`;
    const chunk = [start("[project]/a.tsx"), "", "", start("[project]/b.tsx"), ""].join("\n");
    const at = (id: string) => ({ url: `${location.origin}/_next/static/c.js?id=${id}`, line: 2, column: 5 });
    expect(await positionInChunk(at("[project]/b.tsx"), chunk)).toMatchObject({ line: 5, column: 5 });
    expect(await positionInChunk(at("[project]/gone.tsx"), chunk)).toBeUndefined();
  });
});
