// What Easel costs beside other extensions: a key in a component, in the page and in the terminal; and Pi's start.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { piPackage } from "../e2e/harness/packages.mjs";
import { alive, root, until, World } from "../e2e/harness/world.mjs";
import { figure, median, percentile, printTable, verdict } from "./lib/report.mjs";

const KEYS = 100;
const KEY_GAP_MS = 60;
const STARTS = 15;
/** How long Pi waits, in its own benchmark, before it exits. */
const PI_PAUSE_MS = 150;

/** A list of 30 coloured rows, in which each key moves the mark. */
const list = `export default (pi) => pi.registerCommand("list", { handler: (_, { ui }) => ui.custom((tui, theme) => {
  let keys = 0;
  const row = (at) => theme.fg(at === keys % 30 ? "accent" : "muted", "An option with a description, number " + at);
  return {
    render: () => [...Array.from({ length: 30 }, (_, at) => row(at)), "<" + keys + " keys>"],
    handleInput() { keys++; tui.requestRender(); },
    invalidate() {},
  };
}) })`;

/** From a key sent to tmux until Pi has written the new lines there. */
async function keysInTerminal(world, pi) {
  pi.type("/list");
  await pi.sees("<0 keys>");
  const control = world.spawn("tmux", ["-S", pi.socket, "-C", "attach"]);
  const times = [];
  for (let key = 1; key <= KEYS; key++) {
    await sleep(KEY_GAP_MS);
    const sent = performance.now();
    control.stdin.write("send-keys x\n");
    while (!control.output.includes(`<${key} keys>`)) await once(control.stdout, "data");
    times.push(performance.now() - sent);
  }
  await pi.post(`/api/easel/session/${pi.sessionId}/stop`);
  return times;
}

/** Runs in the page: records the time from each key until the frame that shows the new lines has been drawn. */
function recordKeys(grid) {
  window.times = [];
  let pressed;
  addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), true);
  const drawn = () => requestAnimationFrame(() => setTimeout(() => window.times.push(performance.now() - pressed)));
  new MutationObserver(drawn).observe(grid, { subtree: true, childList: true, characterData: true });
}

async function keysInPage(pi, session) {
  const page = await pi.page({ session });
  await pi.send("/list", { session });
  const grid = page.getByRole("application").filter({ hasText: / keys>/ });
  await grid.focus();
  await sleep(1000); // for the page to finish loading
  await grid.evaluate(recordKeys);
  for (let key = 1; key <= KEYS; key++) {
    await page.keyboard.press("x", { delay: KEY_GAP_MS });
    await page.waitForFunction((count) => window.times.length >= count, key);
  }
  const times = await page.evaluate(() => window.times);
  await page.close();
  return times;
}

async function compareKeys() {
  const world = await World.create({ agentFiles: { "extensions/list.js": list } });
  try {
    const pi = await world.terminal();
    const inTerminal = await keysInTerminal(world, pi);
    const row = (name, times, target) => [
      name,
      `${figure(median(times))} ms`,
      `${figure(percentile(times, 0.95))} ms`,
      target,
    ];
    const rows = [row("In the terminal", inTerminal, "")];
    for (const [name, session] of [
      ["In the page, for a terminal", pi.sessionId],
      ["In the page, for a worker", (await pi.post("/session")).id],
    ]) {
      const times = await keysInPage(pi, session);
      rows.push(row(name, times, verdict("At most 50 ms more", median(times) - median(inTerminal) <= 50)));
    }
    printTable(["From a key to the component's redraw", "Median", "p95", "Target"], rows);
  } finally {
    await world.close();
  }
}

const ended = (world, pi) => until(() => !alive(pi.pid) && !world.host() && world.instances().length === 0);

/** Pi's own benchmark, in which it starts its terminal UI and its extensions, pauses, and exits. */
async function untilReady(world) {
  const began = performance.now();
  const pi = await world.terminal([], { sidecar: false, env: { PI_STARTUP_BENCHMARK: "1" } });
  while (alive(pi.pid)) await sleep(2);
  const took = performance.now() - began - PI_PAUSE_MS;
  await ended(world, pi);
  return took;
}

/** From `pi hello` until the model has that prompt. */
async function untilFirstRequest(world) {
  const { arrivals } = world.model;
  const [known, began] = [arrivals.length, performance.now()];
  const pi = await world.terminal(["hello"], { sidecar: false });
  await until(() => arrivals.length > known);
  await sleep(500); // for the turn to end
  process.kill(pi.pid);
  await ended(world, pi);
  return arrivals[known] - began;
}

/** No host runs beforehand. The two take turns, and the time added is the median of the rounds' differences. */
async function compareStarts(name, others, measure) {
  const worlds = [await World.create({ packages: others }), await World.create({ packages: [root, ...others] })];
  const rounds = [];
  try {
    for (let round = 0; round <= STARTS; round++) rounds.push([await measure(worlds[0]), await measure(worlds[1])]);
  } finally {
    for (const world of worlds) await world.close();
  }
  rounds.shift(); // it has filled Pi's caches
  const [without, added] = [
    median(rounds.map(([alone]) => alone)),
    median(rounds.map(([alone, both]) => both - alone)),
  ];
  const share = `${figure(added)} ms; ${figure((100 * added) / without)}%`;
  return [name, `${figure(without)} ms`, share, verdict("At most 10%", added <= without / 10)];
}

await compareKeys();
const popular = ["@tintinweb/pi-subagents", "pi-mcp-adapter", "@juicesharp/rpiv-todo"].map(piPackage);
printTable(
  ["Pi's start", "Without Easel", "Easel adds", "Target"],
  [
    await compareStarts("Until it is ready, with no other extension", [], untilReady),
    await compareStarts("The same with three popular packages", popular, untilReady),
    await compareStarts("Until the model has `pi hello`, with no other extension", [], untilFirstRequest),
    await compareStarts("The same with three popular packages", popular, untilFirstRequest),
  ],
);
