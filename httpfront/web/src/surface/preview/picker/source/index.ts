/** Where an element was written, as the development build of its framework records it. Nothing is guessed. */

import { fromAstro, fromHtml, keepAstroAttributes } from "./attributes";
import type { Origin } from "./origin";
import { fromReact } from "./react";
import { recordElements } from "./react-elements";
import { fromSvelte } from "./svelte";
import { recordChunks } from "./turbopack";
import { fromVue } from "./vue";

/** Keeps what a framework knows only for a moment. It must be called before the app's scripts run. */
export function recordSources(): void {
  recordElements();
  recordChunks();
  keepAstroAttributes();
}

/** With `waitMs`, a place whose source map takes longer is left out. */
export async function originOf(element: Element, waitMs?: number): Promise<Origin> {
  const written = fromHtml(element) ?? fromAstro(element) ?? fromSvelte(element) ?? fromVue(element);
  return written ?? (await fromReact(element, waitMs)) ?? {};
}
