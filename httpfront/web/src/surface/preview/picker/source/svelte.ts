import type { SourceHint } from "../../../../api/wire";
import { maxComponents, type Origin } from "./origin";

interface SvelteBlock {
  type: string;
  file: string;
  line: number;
  componentTag?: string;
  parent?: SvelteBlock;
}

export function fromSvelte(element: Element): Origin | undefined {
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
