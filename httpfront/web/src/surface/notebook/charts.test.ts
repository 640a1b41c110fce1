import { expect, test } from "vitest";
import { describeChart } from "./charts";

const trace = { type: "bar", x: ["a", "b"], y: { dtype: "i1", bdata: "Awc=" }, hovertemplate: "%{x}" };
const layout = { title: { text: 'Sales "]}"' }, template: { data: { bar: [{}] } } };
const bars = { data: [{ type: "bar", x: ["a", "b"], y: [3, 7] }], layout: { title: layout.title } };
const vega = { mark: { type: "line" }, datasets: { d: [{ day: 1, sold: 5 }] } };

test.each([
  [{ "application/vnd.plotly.v1+json": JSON.stringify({ data: [trace], layout, config: {} }) }, bars],
  [
    {
      "text/html": `<script>Plotly.newPlot( "id", ${JSON.stringify([trace])}, ${JSON.stringify(layout)}, {}).then()</script>`,
    },
    bars,
  ],
  [
    { "text/html": `<script>(function(spec, embedOpt){ })(${JSON.stringify({ config: {}, ...vega })}, {});</script>` },
    vega,
  ],
  [{ "application/vnd.vegalite.v5+json": JSON.stringify({ $schema: "v5", ...vega }) }, vega],
])("a chart is described by its data and titles (%#)", (bundle, expected) => {
  expect(JSON.parse(describeChart(bundle))).toEqual(expected);
});

test("a long series is its range and samples from end to end", () => {
  const y = Array.from({ length: 1000 }, (_, n) => (n === 501 ? 9999 : n));
  const { samples, ...rest } = JSON.parse(describeChart({ "application/vnd.plotly.v1+json": JSON.stringify({ y }) })).y;
  expect([rest, samples.length, samples.at(-1)]).toEqual([{ count: 1000, min: 0, max: 9999 }, 20, 999]);
});

test("script that is no JSON is no chart", () => {
  expect(describeChart({ "text/html": '<script>Plotly.newPlot("id", [trace, "</script>' })).toBeUndefined();
});
