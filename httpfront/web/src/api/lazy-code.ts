/**
 * Code that the page loads later can read the browser's key, so it must come from Easel and not from a program that has
 * taken its port. The build passes each `import()` through this file; see plugins/guard-lazy-code.ts.
 */

import { provenKey } from "./signIn";

const retryMs = 1000;

let isGuarding = false;

/** The imports that have loaded before, and so fetch nothing. */
const loaded = new Set<string>();

/** Call once the page has started. What it loads before that comes from where the page itself came from. */
export function guardLazyCode(): void {
  isGuarding = true;
}

/** Runs `load` once the host has proved itself, however long that takes. `name` tells one import from another. */
export async function loadFromHost<Module>(name: string, load: () => Promise<Module>): Promise<Module> {
  if (isGuarding && !loaded.has(name)) await untilProven();
  const module = await load();
  loaded.add(name);
  return module;
}

async function untilProven(): Promise<void> {
  while (!(await provenKey().catch(() => undefined))) await new Promise((resolve) => setTimeout(resolve, retryMs));
}
