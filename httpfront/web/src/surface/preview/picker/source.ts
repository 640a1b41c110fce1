/** Where an element was written, as the development build of its framework records it. Nothing is guessed. */

import { FlattenMap, originalPositionFor, sourceContentFor, type TraceMap } from "@jridgewell/trace-mapping";
import type { SourceHint } from "../../../api/wire";
import type { Described } from "../protocol";
import { quietFetch } from "./problems";

type Origin = Pick<Described, "source" | "components">;

const maxComponents = 8;

export async function originOf(element: Element): Promise<Origin> {
  const [, file, line] = /^(.+):(\d+)$/.exec(element.getAttribute("data-easel-source") ?? "") ?? [];
  if (file) return { source: { file, line: Number(line) } };
  return fromSvelte(element) ?? fromVue(element) ?? (await fromReact(element)) ?? {};
}

interface SvelteBlock {
  type: string;
  file: string;
  line: number;
  componentTag?: string;
  parent?: SvelteBlock;
}

function fromSvelte(element: Element): Origin | undefined {
  const { __svelte_meta: meta } = element as {
    __svelte_meta?: { loc: SourceHint & { char?: number }; parent?: SvelteBlock };
  };
  if (!meta) return undefined;
  const components = [];
  for (let block = meta.parent; block && components.length < maxComponents; block = block.parent) {
    if (block.componentTag)
      components.push({ name: block.componentTag, source: { file: block.file, line: block.line } });
  }
  // Svelte 4, which alone has `char`, counts lines from 0.
  const { file, line = 0, char } = meta.loc;
  return { source: { file, line: char === undefined ? line : line + 1 }, components };
}

interface VueComponent {
  type: { __file?: string; __name?: string; name?: string };
  parent?: VueComponent;
}

function fromVue(element: Element): Origin | undefined {
  const { __vueParentComponent: nearest, __vnode: node } = element as {
    __vueParentComponent?: VueComponent;
    __vnode?: { ctx?: VueComponent };
  };
  if (!nearest) return undefined;
  const components = [];
  for (let at: VueComponent | undefined = nearest; at && components.length < maxComponents; at = at.parent) {
    const name = at.type.name ?? at.type.__name ?? /([^\\/]+)\.vue$/.exec(at.type.__file ?? "")?.[1];
    if (name) components.push({ name });
  }
  // What fills a slot was written in the component that passed it.
  const file = (node?.ctx ?? nearest).type.__file;
  return { source: file ? { file } : undefined, components };
}

interface Fiber {
  type?: { displayName?: string; name?: string; render?: { name?: string } };
  /** Of a server component, which has no type. */
  name?: string;
  _debugOwner?: Fiber;
  _debugStack?: Error;
  _debugSource?: { fileName: string };
}

async function fromReact(element: Element): Promise<Origin | undefined> {
  const fiber: Fiber | undefined = Object.entries(element).find(([key]) => key.startsWith("__reactFiber$"))?.[1];
  if (!fiber) return undefined;
  const renderedBy = [];
  for (let at = fiber._debugOwner; at && renderedBy.length < maxComponents; at = at._debugOwner) renderedBy.push(at);
  const [source, ...uses] = await Promise.all(
    [fiber, ...renderedBy].map((each) => placeOf(each).catch(() => undefined)),
  );
  const components = renderedBy.flatMap(({ type, name }, at) => {
    const known = type?.displayName || type?.name || type?.render?.name || name;
    return known ? { name: known, source: uses[at] } : [];
  });
  return { source, components };
}

/** React 19 keeps the stack at which an element was made. Its first frame is React's own, and its second the JSX. */
async function placeOf({ _debugStack, _debugSource }: Fiber): Promise<SourceHint | undefined> {
  // Before that, React has a line too, but some build tools count it after adding lines of their own.
  if (_debugSource) return { file: _debugSource.fileName };
  const [, url, line, column] =
    [...(_debugStack?.stack ?? "").matchAll(/(https?:\/\/\S+?):(\d+):(\d+)\)?$/gm)][1] ?? [];
  if (!url?.startsWith(location.origin) || url.includes("/node_modules/")) return undefined;
  const map = await sourceMapOf(url);
  const original = map && originalPositionFor(map, { line: Number(line), column: Number(column) - 1 });
  if (!map || !original?.source || original.source.includes("/node_modules/")) return undefined;
  const text = sourceContentFor(map, original.source)?.split("\n")[original.line - 1];
  const file = decodeURI(new URL(original.source, url).pathname).replace(/^.*\/@fs(\/(?=[a-z]:))?/i, "");
  return { file, line: original.line, text };
}

const sourceMaps = new Map<string, Promise<TraceMap | undefined>>();

/** A module's URL changes with each hot update, so its map can be kept. */
function sourceMapOf(url: string): Promise<TraceMap | undefined> {
  const load = async () => {
    const code = await (await quietFetch(url)).text();
    const link = code.slice(code.lastIndexOf("sourceMappingURL=")).match(/^sourceMappingURL=(\S+)/)?.[1];
    return link ? new FlattenMap(await (await quietFetch(new URL(link, url))).json(), url) : undefined;
  };
  const map = sourceMaps.get(url) ?? load();
  sourceMaps.set(url, map);
  return map;
}
