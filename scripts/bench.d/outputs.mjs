// The host's peak memory while a real ipykernel prints far more than a cell keeps. It needs Linux, for /proc.
import { readFileSync } from "node:fs";
import { notebookOf, useAsVenv } from "../e2e/harness/jupyter.mjs";
import { until, World } from "../e2e/harness/world.mjs";
import { figure, printTable, verdict } from "./lib/report.mjs";

const TARGET_MB = 150;

const peakMB = (pid) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;

/** Each print gets a host of its own, since a process's peak never falls. */
async function measure(name, megabytes) {
  const world = await World.create({ files: { "a.ipynb": notebookOf("") } });
  try {
    useAsVenv(world);
    const pi = await world.rpc();
    const route = (action) => `/api/easel/session/${pi.sessionId}/kernel${action}?path=a.ipynb`;
    const run = async (id, source) => {
      await pi.post(route("/run"), { allow: true, cells: [{ runId: id, cellId: id, source }] });
      await until(async () => (await pi.get(route(""))).runs.some((each) => each.runId === id && each.status === "ok"));
    };
    await run("start", "1");
    const before = peakMB(pi.sidecarPid);
    await run("print", `print("x" * ${megabytes} * 2**20)`);
    const after = peakMB(pi.sidecarPid);
    return [name, `${figure(before)} MB`, `${figure(after)} MB`, verdict(`under ${TARGET_MB} MB`, after < TARGET_MB)];
  } finally {
    await world.close();
  }
}

printTable(
  ["The host's peak memory", "Before", "After", "Target"],
  [await measure("One `print` of 300 MB", 300), await measure("One of 19 MB, which is read whole", 19)],
);
