/** Turns what the app says of its elements' sources into lines of the project's files. */

import type { SourceHint, SourceLine } from "../../api/wire";
import type { Preview } from "./preview";
import type { Described } from "./protocol";
import * as untrusted from "./untrusted";

const maxHints = 200;
const maxKnown = 1000;

/** The sidecar's latest answer to each hint. A hint has its line's number, so an update that moves it makes a new one. */
const answers = new WeakMap<Preview, Map<string, SourceLine>>();

const keyOf = (hint: SourceHint) => JSON.stringify(hint);

function hintsIn(rows: Described[]): SourceHint[] {
  const all = rows.flatMap(({ source, components = [] }) => [source, ...components.map((each) => each.source)]);
  return [...new Map(all.flatMap((hint) => (hint ? [[keyOf(hint), hint] as const] : []))).values()].slice(0, maxHints);
}

/** The sidecar checks each hint against the files as they are now. */
async function ask(preview: Preview, hints: SourceHint[]): Promise<void> {
  if (hints.length === 0) return;
  const lines = await preview.post<SourceLine[]>("/source-lines", hints);
  const known = answers.get(preview) ?? new Map<string, SourceLine>();
  for (const [at, hint] of hints.entries()) {
    known.delete(keyOf(hint));
    if (lines[at]?.file) known.set(keyOf(hint), lines[at]);
  }
  answers.set(preview, new Map([...known].slice(-maxKnown)));
}

export const findSources = (preview: Preview, rows: Described[]) => ask(preview, hintsIn(rows));

/** What was last found for a hint. Undefined unless exactly one file of the project fits. */
export const knownSource = (preview: Preview, hint?: SourceHint) => hint && answers.get(preview)?.get(keyOf(hint));

/**
 * Finds the sources of the selection when it is picked and after each update, because a message from the terminal cannot
 * wait for them. Returns a function that stops it.
 */
export function findSourcesAhead(preview: Preview): () => void {
  let seen = preview.get().selection;
  let isBusy = false;
  async function find(ids: string[]): Promise<void> {
    const { rows } = untrusted.fields(await preview.call("describe", { ids, offset: 0, limit: ids.length }));
    const unknown = hintsIn(untrusted.described(rows, ids.length)).filter((hint) => !knownSource(preview, hint));
    await ask(preview, unknown);
  }
  // One search runs at a time, however often the app changes the selection.
  return preview.subscribe(async () => {
    if (isBusy) return;
    isBusy = true;
    while (seen !== preview.get().selection) {
      seen = preview.get().selection;
      if (seen) await find(seen.picked.map(({ id }) => id)).catch(() => {}); // a message asks again
    }
    isBusy = false;
  });
}
