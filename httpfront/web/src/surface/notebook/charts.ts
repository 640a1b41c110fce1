/** What a chart that a script would draw shows: its data, titles and kinds, without its styling. */

import { isObject } from "../kit/operations";
import { leadingValue, parse } from "./json";
import type { Bundle } from "./outputs";

const chartType = /^application\/vnd\.(plotly|vega(lite)?)\.v\d+[+.]json$/;
/** What comes before the JSON in the HTML of Plotly, and of Altair. */
const plotlyCall = /Plotly\.(?:newPlot|react)\(\s*["'][^"']*["'],\s*(?=\[)/;
const vegaCall = /(?:\}\)\(|\bspec\s*=)\s*(?=\{\s*"(?:\$schema|config|data)")/;

const styling = new Set(["$schema", "config", "template", "hovertemplate", "legendgroup", "offsetgroup", "anchor"]);
const maxItems = 40;

/** A description in JSON, if the output is a chart of Plotly or Vega. */
export function describeChart(data: Bundle): string | undefined {
  try {
    const chart = chartIn(data);
    return chart === undefined ? undefined : JSON.stringify(condensed(chart));
  } catch {
    return undefined; // it is script, and only looked like JSON
  }
}

function chartIn(data: Bundle): unknown {
  const json = data[Object.keys(data).find((mime) => chartType.test(mime)) ?? ""];
  if (json) return parse(json);
  const html = data["text/html"] ?? "";
  const after = (call: RegExp) => html.split(call, 2)[1];
  const [plotly, vega] = [after(plotlyCall), after(vegaCall)];
  if (!plotly) return vega && parse(leadingValue(vega));
  const traces = leadingValue(plotly);
  const layout = leadingValue(plotly.slice(traces.length).replace(/^\s*,\s*/, ""));
  return { data: parse(traces), layout: layout.startsWith("{") ? parse(layout) : undefined };
}

function condensed(value: unknown): unknown {
  const list = Array.isArray(value) ? value : typedArray(value);
  if (list) return list.length <= maxItems ? list.map(condensed) : summary(list);
  if (!isObject(value)) return typeof value === "number" ? Number(value.toPrecision(15)) : value;
  const entries = Object.entries(value).filter(([name]) => !styling.has(name));
  return Object.fromEntries(entries.map(([name, each]) => [name, condensed(each)]));
}

/** A long series, by evenly spaced samples and its range. */
function summary(list: unknown[]): object {
  const at = (sample: number) => list[Math.round((sample * (list.length - 1)) / (maxItems / 2 - 1))];
  const samples = Array.from({ length: maxItems / 2 }, (_, sample) => condensed(at(sample)));
  const numbers = list.filter((item): item is number => Number.isFinite(item));
  const range = numbers.length > 0 && {
    min: numbers.reduce((a, b) => Math.min(a, b)),
    max: numbers.reduce((a, b) => Math.max(a, b)),
  };
  return { count: list.length, ...range, samples };
}

const arrayTypes: Record<string, new (buffer: ArrayBuffer) => Iterable<number>> = {
  i1: Int8Array,
  u1: Uint8Array,
  i2: Int16Array,
  u2: Uint16Array,
  i4: Int32Array,
  u4: Uint32Array,
  f4: Float32Array,
  f8: Float64Array,
};

/** Plotly writes NumPy's arrays in base64. */
function typedArray(value: unknown): number[] | undefined {
  if (!isObject(value) || typeof value.bdata !== "string") return undefined;
  const Type = arrayTypes[String(value.dtype)];
  return Type && [...new Type(Uint8Array.from(atob(value.bdata), (byte) => byte.charCodeAt(0)).buffer)];
}
