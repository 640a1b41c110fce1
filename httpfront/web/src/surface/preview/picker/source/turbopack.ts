/**
 * Turbopack serves several modules as one chunk, with one source map. An edit of one module moves the others in that
 * chunk, while the page goes on running them from the chunk that it loaded.
 */

import { quietFetch } from "../problems";
import type { Position } from "./position";

export const isChunk = (url: string) => /\/_next\/static\/.*(\._\.js(\?|$)|\.js\?id=)/.test(url);

/** The line on which each module starts, by its id and in the chunk's order. */
type Layout = Map<string, number>;

const loadedLayouts = new Map<string, Promise<Layout | undefined>>();

function layoutOf(code: string): Layout {
  const starts = code.split("\n").flatMap((text, at) => {
    const id = /"(\[[^"]+)"(?:, ?|: )\(*(?:function ?\()?__turbopack_context__\b/.exec(text)?.[1];
    return id ? [[id, at + 1] as const] : [];
  });
  return new Map(starts);
}

/** Reads each chunk of the app's own code as it is loaded, as a rule from the browser's cache. */
export function recordChunks(): void {
  const read = async (url: string) => layoutOf(await (await quietFetch(url, { cache: "force-cache" })).text());
  new PerformanceObserver((list) => {
    for (const { name: url } of list.getEntries()) {
      if (!isChunk(url) || /node_modules_|next_dist_/.test(url) || loadedLayouts.has(url)) continue;
      const layout = read(url).catch(() => undefined);
      loadedLayouts.set(url, layout);
    }
  }).observe({ type: "resource" });
}

/** Moves a position to where its module is in `code`, which is the chunk as it is served now. */
export async function positionInChunk(position: Position, code: string): Promise<Position | undefined> {
  // A hot update runs a module by itself, under the chunk's URL with the module's id.
  const updated = new URL(decodeURI(position.url)).searchParams.get("id");
  const loaded = updated ? new Map([[updated, 1]]) : await loadedLayouts.get(position.url);
  const [id, oldStart] = [...(loaded ?? [])].findLast(([, start]) => start <= position.line) ?? [];
  const start = id && layoutOf(code).get(id);
  return start && oldStart ? { ...position, line: position.line - oldStart + start } : undefined;
}
