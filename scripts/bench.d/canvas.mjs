// The canvas, timed from inside the real Pi through the host API: to the sidecar, to Chromium, and back.
import assert from "node:assert/strict";
import { tool, until, World } from "../e2e/harness/world.mjs";
import { detachablePage } from "./lib/detachable.mjs";
import { figure, median, printTable, verdict } from "./lib/report.mjs";

const READS = 31;
const CALLS = 5;

/** `/time JOB` runs a method of the host API, and writes how long it took beside the job's file. */
const stopwatch = `
import { readFileSync, writeFileSync } from "node:fs";
export default (pi) => {
  pi.registerCommand("time", {
    async handler(job, ctx) {
      let host;
      pi.events.emit("easel:host", (offered) => { host = offered; });
      const { method, args } = JSON.parse(readFileSync(job, "utf8"));
      const start = performance.now();
      const value = await host[method](ctx.sessionManager.getSessionId(), "excalidraw", ...args).catch(String);
      const ms = performance.now() - start;
      writeFileSync(job + ".done", JSON.stringify({ ms, count: (value.elements ?? value.created)?.length ?? value }));
    },
  });
};`;

const world = await World.create({ agentFiles: { "extensions/stopwatch.ts": stopwatch } });
try {
  const pi = await world.rpc();
  const attached = await detachablePage(world, pi.link());
  let jobs = 0;

  async function time(method, args, expected) {
    const job = world.write(`../job-${jobs++}`, JSON.stringify({ method, args }));
    pi.command({ type: "prompt", message: `/time ${job}` });
    const { ms, count } = await until(() => JSON.parse(world.read(`${job}.done`)));
    assert.equal(count, expected);
    return ms;
  }

  async function open(page, elements) {
    const path = `drawing-${jobs++}.excalidraw`;
    world.write(path, JSON.stringify({ type: "excalidraw", elements }));
    const editor = page.getByRole("tabpanel", { name: path }).locator(".excalidraw-container");
    // The tools appear once the page has attached.
    await until(async () => (await pi.ask(tool("surface_open", { path }))) && editor.isVisible());
    await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
    return editor;
  }

  async function read(count) {
    const boxes = Array.from({ length: count }, (_, i) => ({
      ...{ id: `box-${i}`, type: "rectangle", x: (i % 70) * 200, y: Math.floor(i / 70) * 120, width: 160, height: 80 },
      label: { text: `Service ${i}` },
    }));
    await attached(async (page) => {
      await (await open(page, boxes)).press("Control+a");
      await page.getByTestId("selection-chip").getByText(`${count} shapes`).waitFor();
    });
    const times = [];
    while (times.length < READS) times.push(await time("readSelection", [], count));
    return median(times);
  }

  /** The first `count` of 200 operations: a grid of 100 labelled boxes, each placed by its neighbour, and 100 arrows. */
  async function draw(count) {
    const neighbour = (i) => (i % 10 ? i - 1 : i - 10);
    const each = (make) => Array.from({ length: 100 }, (_, i) => make(i));
    const position = (i) => (i ? { [i % 10 ? "rightOf" : "below"]: `n${neighbour(i)}` } : {});
    const ops = [
      ...each((i) => ({ op: "add", payload: { id: `n${i}`, text: `Service ${i}`, ...position(i) } })),
      ...each((i) => ({
        op: "connect",
        payload: { from: `n${i ? neighbour(i) : 11}`, to: `n${i}`, text: `call ${i}` },
      })),
    ];
    const times = [];
    while (times.length < CALLS) {
      await attached((page) => open(page, []));
      times.push(await time("apply", [ops.slice(0, count)], count));
    }
    return median(times);
  }

  const row = (measure, ms, target) => [measure, `${figure(ms)} ms`, verdict(`under ${target} ms`, ms < target)];
  const [few, call, many] = [await read(100), await draw(200), await read(5000)];
  printTable(
    ["Canvas, at the median", "Result", "Target"],
    [
      ["Floor: selection read, 2 boxes", `${figure(await read(2))} ms`, ""],
      row("Selection read, 100 labelled boxes", few, 10),
      row("Selection read, 5,000 labelled boxes, against half the 600 ms window", many, 300),
      ["Floor: one operation", `${figure(await draw(1))} ms`, ""],
      row("200 operations in one call, until on disk", call, 500),
    ],
  );
} finally {
  await world.close();
}
