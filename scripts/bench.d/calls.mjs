// Many tool calls in one turn, with a page open: the processor time that the sidecar and the page spend on each.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { root, World } from "../e2e/harness/world.mjs";
import { currentTurn, serveModel } from "../lib/model-server.mjs";
import { figure, printTable, verdict } from "./lib/report.mjs";

/** Linux counts in hundredths of a second. */
function processorMs(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return (Number(user) + Number(system)) * 10;
}

const world = await World.create({ files: { "a.txt": "hello" } });
try {
  let onStep = () => {};
  async function respond({ messages }, reply) {
    const { prompts, steps } = currentTurn(messages);
    const [kind, count] = prompts.at(-1).split(" ");
    await onStep(steps);
    const calls = kind === "parallel" ? (steps === 0) * count : Number(steps < count);
    for (let i = 0; i < calls; i++) reply.call("read", '{"path":"a.txt"}');
    if (calls === 0) reply.say("done");
  }
  const [models, settings] = [[{ id: "fast", contextWindow: 1e7 }], { packages: [root] }];
  const model = await serveModel({ agentDir: world.agentDir, models, settings, respond });
  world.onClose(model.close);
  const pi = await world.rpc();
  const page = await pi.page();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  async function spent() {
    const { metrics } = await devtools.send("Performance.getMetrics");
    const inPage = metrics.find(({ name }) => name === "TaskDuration").value * 1000;
    return [processorMs(world.host().pid), inPage, performance.now()];
  }
  const perCall = (from, to, count) => to.map((value, i) => (value - from[i]) / count);

  async function parallel(count, turns) {
    const before = await spent();
    for (let turn = 0; turn < turns; turn++) await pi.ask(`parallel ${count}`);
    return perCall(before, await spent(), count * turns);
  }
  await parallel(20, 2);
  const results = [
    ["20 parallel calls", await parallel(20, 10)],
    ["200 parallel calls", await parallel(200, 1), 0],
    ["2,000 parallel calls", await parallel(2000, 1), 1],
  ];

  await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
  const marks = new Map();
  pi.command({ type: "new_session" });
  await sleep(1000);
  const session = world.instances()[0].sessionId;
  // Each step waits for its frame, as it would with a real model.
  onStep = async (step) => {
    await sleep(step < 100 || step >= 440 ? 60 : 0);
    if ([50, 100, 450, 500].includes(step)) marks.set(step, await spent());
  };
  await pi.ask("sequence 500", { session });
  results.push(
    ["In sequence, steps 50 to 100", perCall(marks.get(50), marks.get(100), 50)],
    ["In sequence, steps 450 to 500", perCall(marks.get(450), marks.get(500), 50), 3],
  );

  const isLevel = (costs, base) => [0, 1].every((i) => costs[i] <= 1.5 * results[base][1][i]);
  printTable(
    ["For each call", "Sidecar", "Page", "Elapsed, with Pi", "Target"],
    results.map(([name, costs, base]) => [
      name,
      ...costs.map((cost) => `${figure(cost)} ms`),
      base === undefined ? "" : verdict("at most 1.5× the row above", isLevel(costs, base)),
    ]),
  );
} finally {
  await world.close();
}
