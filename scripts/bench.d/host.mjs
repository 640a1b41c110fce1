// What a further terminal costs: the memory of its relay and of its place in the host, and the relay's delay.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { World } from "../e2e/harness/world.mjs";
import { hear } from "./lib/deltas.mjs";
import { figure, median, printTable, verdict } from "./lib/report.mjs";
import { client } from "./lib/server.mjs";

const FURTHER = 5;
const ROUNDS = 10;
const DELTAS = 100;
const GAP_MS = 10;

const residentKilobytes = (pid) => Number(execFileSync("ps", ["-o", "rss=", "-p", pid], { encoding: "utf8" }));

/** Resident memory, with each page of the program divided among the processes that share it. Only Linux tells. */
const proportionalKilobytes = (pid) =>
  Number(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").match(/^Pss: +(\d+)/m)[1]);

const world = await World.create();
try {
  const megabytes = (kilobytes) => world.instances().reduce((sum, { pid }) => sum + kilobytes(pid), 0) / 1024;
  const measures = [["resident in each process", residentKilobytes]];
  if (existsSync("/proc/self/smaps_rollup")) measures.unshift(["shared pages counted once", proportionalKilobytes]);
  const start = async () => {
    const pi = await world.rpc();
    await pi.ask(`[[stream ${DELTAS} 0]]`);
    return pi;
  };
  const first = await start();
  const before = measures.map(([, kilobytes]) => megabytes(kilobytes));
  let relayed;
  for (let i = 0; i < FURTHER; i++) relayed = await start();
  const rows = measures.map(([label, kilobytes], i) => {
    const each = (megabytes(kilobytes) - before[i]) / FURTHER;
    return [`A further terminal, ${label}`, `${figure(each)} MB`, verdict("at most 8 MB", each <= 8)];
  });

  // The two take turns, so that a change in the machine's load reaches both.
  const stream = await client(first.url, { authorization: `Bearer ${first.token}` }).open("/global/event");
  const heard = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, pi] of [first, relayed].entries()) {
      heard[i].push(...(await hear([stream], (text) => pi.send(text), DELTAS, GAP_MS)));
      await pi.idle();
    }
  }
  stream.on("error", () => {}).destroy();
  const [direct, through] = heard.map(median);
  printTable(
    [`${FURTHER} further terminals; ${ROUNDS * DELTAS} deltas, ${GAP_MS} ms apart`, "Easel", "Target"],
    [
      ...rows,
      ["Delta latency from the host's own Pi, median", `${figure(direct)} ms`, ""],
      ["Added by the relay", `${figure(through - direct)} ms`, verdict("at most 0.3 ms", through - direct <= 0.3)],
    ],
  );
} finally {
  await world.close();
}
