// The canvas's layout in Chromium: seeded graphs against the mermaid operation's drawing of them, and real drawings.
// EASEL_DRAWINGS names a folder of .excalidraw files, which are laid out by force.
// EASEL_PICTURES names one for a PNG of each result.
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { applying, PageDriver } from "../e2e/harness/driver.mjs";
import { tool } from "../e2e/harness/world.mjs";
import { flawsOf, holds } from "../lib/drawings.mjs";
import { figure, printTable, verdict } from "./lib/report.mjs";

const { EASEL_DRAWINGS: drawings, EASEL_PICTURES: pictures } = process.env;
const seeds = [1, 2, 3];

/** A tree with three further edges to ten nodes, mostly short and forward. Every fourth edge has a label. */
function graphOf(size, seed) {
  let state = seed * 7919 + size;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const edges = new Map();
  const add = (from, to) => from !== to && edges.set([from, to].sort().join(), [from, to]);
  for (let node = 1; node < size; node++) add(node - 1 - below(Math.min(node, Math.ceil(size / 3))), node);
  while (edges.size < size * 1.3) {
    const from = below(size);
    add(from, Math.max(0, Math.min(size - 1, from + below(12) - 2)));
  }
  const names = ["API", "Billing service", "Queue", "Search index and its replicas", "Store"];
  return {
    nodes: Array.from({ length: size }, (_, n) => ({ id: `n${n}`, text: `${names[below(5)]} ${n}` })),
    edges: [...edges.values()].map(([a, b], n) => ({
      from: `n${a}`,
      to: `n${b}`,
      text: n % 4 ? undefined : `call ${n}`,
    })),
  };
}

/** The boxes of a drawing that arrows join, in their containers. */
function graphIn(elements) {
  const arrows = elements.filter((each) => each.startBinding && each.endBinding && !each.isDeleted);
  const joined = new Set(arrows.flatMap((arrow) => [arrow.startBinding.elementId, arrow.endBinding.elementId]));
  const ends = elements.filter(({ id }) => joined.has(id));
  const isContainer = (outer) => !outer.points && outer.type !== "text" && ends.some((end) => holds(outer, end));
  const boxes = elements.filter((each) => joined.has(each.id) || isContainer(each)).sort((a, b) => a.width - b.width);
  const idOf = (id) => id && `n${boxes.findIndex((box) => box.id === id)}`;
  return {
    nodes: boxes.map((box) => ({
      id: idOf(box.id),
      text: "box",
      parent: idOf(boxes.find((each) => holds(each, box))?.id),
    })),
    edges: arrows.map((arrow) => ({ from: idOf(arrow.startBinding.elementId), to: idOf(arrow.endBinding.elementId) })),
  };
}

function mermaidOf({ nodes, edges }) {
  const children = Map.groupBy(nodes, ({ parent }) => parent);
  const linesOf = ({ id, text }) =>
    children.has(id) ? [`subgraph ${id}`, ...children.get(id).flatMap(linesOf), "end"] : `${id}("${text}")`;
  const links = edges.map(({ from, to, text }) => `${from} -->${text ? `|${text}|` : ""} ${to}`);
  return ["flowchart TD", ...children.get(undefined).flatMap(linesOf), ...links].join("\n");
}

const driver = await PageDriver.create({});
const { world, pi, page } = driver;
try {
  await driver.ask("hello");
  const flaws = (path) => flawsOf(JSON.parse(world.read(path)).elements);
  const create = (path, ...ops) =>
    pi.ask(tool("surface_open", { path })).then(() => ops[0] && pi.ask(applying(path, ...ops)));

  /** The time is the whole turn's, from the prompt until Pi is idle. */
  async function layOut(path, payload) {
    await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
    const start = performance.now();
    await pi.ask(applying(path, ["layout", payload]));
    const ms = performance.now() - start;
    if (pictures) {
      await pi.ask(applying(path, ["export", { path: `${path}.out.png` }]));
      copyFileSync(join(world.project, `${path}.out.png`), join(pictures, `${path}.png`));
    }
    await page.getByRole("tab", { name: path }).press("Delete");
    return { ...flaws(path), ms };
  }

  async function mermaidCrossings(name, graph) {
    if (graph.edges.length === 0) return 0;
    const path = `mermaid-${name}`;
    await create(path, ["mermaid", { source: mermaidOf(graph) }]);
    await page.getByRole("tab", { name: path }).press("Delete");
    return flaws(path).crossings;
  }

  const rows = [];
  const sum = (results, measure) => results.reduce((total, result) => total + measure(result), 0);
  for (const size of [10, 30, 60, 100]) {
    const results = [];
    for (const seed of seeds) {
      const graph = graphOf(size, seed);
      const ours = `seeded-${size}-${seed}.excalidraw`;
      const mermaid = await mermaidCrossings(ours, graph);
      await create(ours, ...graph.nodes.map((node) => ["add", node]), ...graph.edges.map((edge) => ["connect", edge]));
      results.push({ ...(await layOut(ours, { direction: "down" })), mermaid });
    }
    const [overlaps, through] = [
      sum(results, (each) => each.overlaps.length),
      sum(results, (each) => each.through.length),
    ];
    const slowest = Math.max(...results.map(({ ms }) => ms));
    const isMet = overlaps + through === 0 && slowest < 1000 && results.every((each) => each.crossings <= each.mermaid);
    const crossings = results.map((each) => `${each.crossings} (${each.mermaid})`).join(", ");
    rows.push([
      `${size} nodes, three seeds`,
      overlaps,
      through,
      crossings,
      `${figure(slowest)} ms`,
      verdict("as stated", isMet),
    ]);
  }
  const largest = "largest.excalidraw";
  const { nodes, edges } = graphOf(400, 1);
  await create(largest, ...nodes.map((node) => ["add", node]), ...edges.map((edge) => ["connect", edge]));
  for (const name of ["400 nodes", "400 nodes, a second time"]) {
    await create(largest);
    const { overlaps, through, crossings, ms } = await layOut(largest, { direction: "down" });
    rows.push([name, overlaps.length, through.length, crossings, `${figure(ms)} ms`, verdict("under 5 s", ms < 5000)]);
  }
  for (const name of drawings ? readdirSync(drawings).filter((each) => each.endsWith(".excalidraw")) : []) {
    world.write(name, readFileSync(join(drawings, name)));
    await create(name);
    const { overlaps, through, crossings, ms } = await layOut(name, { direction: "down", force: true });
    const mermaid = await mermaidCrossings(name, graphIn(JSON.parse(world.read(name)).elements));
    const counts = [overlaps.length, through.length];
    const isMet = overlaps.length + through.length === 0 && crossings <= mermaid;
    rows.push([name, ...counts, `${crossings} (${mermaid})`, `${figure(ms)} ms`, verdict("as stated", isMet)]);
  }
  const header = ["Layout", "Overlaps", "Arrows through a box", "Crossings (Mermaid's)", "Slowest", "Target"];
  printTable(
    header,
    rows.map((row) => row.map(String)),
  );
} finally {
  await world.close();
}
