// A day's use: ten terminals, eight workers, a kernel and two pages, for 1,000 turns. What they hold must level off.
// It needs the Python that scripts/test installs, and about 4 GB of memory.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { notebookOf, useAsVenv } from "../e2e/harness/jupyter.mjs";
import { tool, World } from "../e2e/harness/world.mjs";
import { figure, printTable, verdict } from "./lib/report.mjs";

const [turns, sampleEvery] = [1000, 250];
const files = { "a.txt": "hello\n".repeat(200), "run.ipynb": notebookOf("print(sum(range(100)))") };
const world = await World.create({ files });
try {
  useAsVenv(world);
  world.write(`${world.agentDir}/trust.json`, JSON.stringify({ [world.project]: true })); // or the first run asks
  const host = await world.rpc();
  const sessions = [host.sessionId];
  while (sessions.length < 10) sessions.push((await world.rpc()).sessionId);
  while (sessions.length < 18) sessions.push((await host.post("/session")).id);
  const context = await world.browser();
  const pages = [await host.page({ context }), await host.page({ context, session: sessions[10] })];
  const devtools = await Promise.all(pages.map((page) => context.newCDPSession(page)));
  await pages[0].getByRole("textbox", { name: "Message" }).waitFor();
  await host.ask("hello");

  async function sample() {
    await sleep(2000);
    const { pid } = world.host();
    const { goroutines, heapBytes } = await host.get("/api/easel/runtime");
    const heaps = devtools.map(async (session) => {
      await session.send("HeapProfiler.collectGarbage");
      return (await session.send("Runtime.getHeapUsage")).usedSize / 1e6;
    });
    const resident = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
    return [
      resident,
      heapBytes / 1e6,
      goroutines,
      readdirSync(`/proc/${pid}/fd`).length,
      ...(await Promise.all(heaps)),
    ];
  }

  const samples = [];
  for (let turn = 1; turn <= turns; turn++) {
    const session = sessions[turn % sessions.length];
    const call =
      session === host.sessionId ? tool("notebook_run", { path: "run.ipynb" }) : tool("read", { path: "a.txt" });
    await host.ask(`${call} [[stream 10 0]]`, { session });
    for (const list of [world.model.bodies, world.model.requests]) list.length = 0;
    if (turn % sampleEvery === 0) samples.push(await sample());
  }
  if (!world.read("run.ipynb").includes("4950")) throw new Error("the kernel never ran");

  const names = [
    "Host, resident MB",
    "Host, heap MB",
    "Goroutines",
    "Open files",
    "First page, heap MB",
    "Second page, heap MB",
  ];
  printTable(
    ["After turn", ...samples.map((_, i) => String((i + 1) * sampleEvery)), "Target"],
    names.map((name, row) => {
      const values = samples.map((each) => each[row]);
      return [
        name,
        ...values.map((value) => figure(value)),
        verdict("the last within 10% of the one before", values.at(-1) <= 1.1 * values.at(-2)),
      ];
    }),
  );
} finally {
  await world.close();
}
