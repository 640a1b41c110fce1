// Times deltas. The scripted model stamps each as it sends it, in this same process, so there is one clock.
import assert from "node:assert/strict";
import { until } from "../../e2e/harness/wait.mjs";

const now = () => performance.timeOrigin + performance.now();

/** Gathers the latency of each stamp in a `delta` field; events also repeat the text so far, under other names. */
function listen(stream) {
  const latencies = [];
  let rest = "";
  const read = (text) => {
    const arrived = now();
    const lines = (rest + text).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      const [, delta = ""] = line.match(/"delta":"([^"]*)"/) ?? [];
      for (const [, sent] of delta.matchAll(/\d+:(\d+\.\d+)/g)) latencies.push(arrived - Number(sent));
    }
  };
  stream.setEncoding("utf8").on("data", read);
  return { latencies, stop: () => stream.off("data", read) };
}

/** One streamed reply, as heard on some streams. */
export async function hear(streams, prompt, deltas, gap) {
  const listeners = streams.map(listen);
  await prompt(`[[stream ${deltas} ${gap}]]`);
  await until(
    () => listeners.every(({ latencies }) => latencies.length >= deltas),
    "every listener to get every delta",
  );
  for (const listener of listeners) listener.stop();
  const all = listeners.flatMap(({ latencies }) => latencies);
  assert.equal(all.length, deltas * streams.length, "a delta was repeated");
  return all;
}
