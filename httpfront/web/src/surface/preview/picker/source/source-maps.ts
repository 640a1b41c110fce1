/** Turns a position in the code that runs into one in the file that was written. */

import { FlattenMap, originalPositionFor, sourceContentFor, type TraceMap } from "@jridgewell/trace-mapping";
import { quietFetch } from "../problems";
import { nextSourceMapUrl } from "./next";
import type { Position } from "./position";
import { isChunk, positionInChunk } from "./turbopack";

export interface Original {
  file: string;
  line: number;
  column: number;
  /** The whole line. */
  text: string;
}

/** Undefined for a library's code. It rejects if the server does not answer. */
export async function originalOf(position: Position): Promise<Original | undefined> {
  const { url } = position;
  if (url.includes("/node_modules/")) return undefined;
  if (!url.startsWith(`${location.origin}/`)) {
    const mapUrl = nextSourceMapUrl(url);
    return mapUrl ? lookUp(position, await load(mapUrl, "no-store"), mapUrl) : undefined;
  }
  // The browser's cache has a script as it ran, even if its file has been edited since.
  const scriptUrl = isChunk(url) ? url.replace(/\?.*/, "") : url;
  const code = await load(scriptUrl, isChunk(url) ? "no-store" : "force-cache");
  const served = isChunk(url) ? await positionInChunk(position, code) : position;
  const link = /^sourceMappingURL=(\S+)/.exec(code.slice(code.lastIndexOf("sourceMappingURL=")))?.[1];
  return served && link ? lookUp(served, await load(new URL(link, url).href, "no-store"), url) : undefined;
}

function lookUp({ line, column }: Position, json: string, base: string): Original | undefined {
  const map: TraceMap = new FlattenMap(json, base);
  const original = originalPositionFor(map, { line, column });
  if (!original.source || original.source.includes("/node_modules/")) return undefined;
  const text = sourceContentFor(map, original.source)?.split("\n")[original.line - 1];
  // Vite puts /@fs before an absolute path, and a URL has a slash before the drive of a Windows path.
  const file = new URL(original.source, base).pathname
    .replace(/(%[\da-f]{2})+/gi, decodeURIComponent) // a name in a map may have a bare percent sign
    .replace(/^.*\/@fs\//, "/")
    .replace(/^\/(?=[a-z]:)/i, "");
  return text === undefined ? undefined : { file, line: original.line, column: original.column, text };
}

/** The components of one element are often in one script, so they share a request. Its answer is not kept. */
const loading = new Map<string, Promise<string>>();

function load(url: string, cache: RequestCache): Promise<string> {
  const request = async () => {
    const response = await quietFetch(url, { cache });
    if (response.status !== 200) throw new Error(`${url} answered ${response.status}`);
    return response.text();
  };
  const text = loading.get(url) ?? request().finally(() => loading.delete(url));
  loading.set(url, text);
  return text;
}
