/** Outputs in the form that Jupyter saves: keys in order, streams joined, and text as a list of lines. */

import { isObject } from "../kit/operations";

type Json = Record<string, unknown>;

export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

const isText = (mime: string) => /^(text\/|application\/javascript$|image\/svg\+xml$)/.test(mime);

export function asSaved(outputs: readonly Json[]): unknown {
  const joined: Json[] = [];
  for (const output of outputs) {
    const last = joined.at(-1);
    if (output.output_type === "stream" && last && last.name === output.name) last.text += String(output.text);
    else joined.push({ ...output });
  }
  for (const output of joined) {
    if (typeof output.text === "string") output.text = linesOf(output.text);
    if (!isObject(output.data)) continue;
    const forms = Object.entries(output.data);
    output.data = Object.fromEntries(
      forms.map(([mime, value]) => [mime, typeof value === "string" && isText(mime) ? linesOf(value) : value]),
    );
  }
  return withSortedKeys(joined);
}

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const names = Object.keys(value).sort();
  return Object.fromEntries(names.map((name) => [name, withSortedKeys(value[name])]));
}
