// Work of the sidecar's that must not grow faster than its job, each at a usual size and at ten times that.
import assert from "node:assert/strict";
import { closeSync, mkdirSync, openSync, readFileSync, readSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { makeHistory } from "./lib/make-history.mjs";
import { figure, median, printTable, verdict } from "./lib/report.mjs";
import { scratchFolder, startEasel } from "./lib/server.mjs";

const scratch = scratchFolder();
const repeat = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const ms = (time) => `${figure(time)} ms`;
const rows = [];

function addRow(work, time, base, most) {
  rows.push([work, ms(time), ms(base), `${figure(time / base)}×`, verdict(`at most ${most}×`, time <= most * base)]);
}

async function timed(server, path, times = 9) {
  const all = [];
  while (all.length < times) all.push((await server.call(path)).ms);
  return median(all);
}

async function unsentSessions() {
  const agentDir = join(scratch, "unsent");
  makeHistory(agentDir, join(scratch, "projects"), { largestTurns: 1 });
  const server = await startEasel(agentDir);
  const none = await timed(server, "/session", 21);
  let made = 0;
  for (const count of [60, 600]) {
    for (; made < count; made++) await server.call("/session", {});
    // The list itself is longer by these sessions.
    const base = (none * (1000 + count)) / 1000;
    addRow(
      `The list after ${count} sessions that sent nothing; against none, per session`,
      await timed(server, "/session", 21),
      base,
      1.2,
    );
  }
  await server.stop();
}

async function findFiles() {
  const project = join(scratch, "project");
  const addFiles = (from, to) => {
    for (let n = from; n < to; n++) {
      const folder = join(project, `package-${n % 50}`, `module-${n % 2000}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `source-file-${n}.ts`), "");
    }
  };
  const shapes = [(n) => `*.ext${n}`, (n) => `build-${n}/`, (n) => `/docs/gen${n}/*.html`, (n) => `**/cache${n}/**`];
  addFiles(0, 20_000);
  const server = await startEasel(join(scratch, "find"), project);
  async function withRules(count) {
    const times = [];
    while (times.length < 5) {
      // Writing it anew makes each search walk the project.
      writeFileSync(join(project, ".gitignore"), repeat(count, (n) => shapes[n % 4](n)).join("\n"));
      times.push((await server.call("/find/file?query=file-1234")).ms);
    }
    return median(times);
  }
  const none = await withRules(0);
  addRow("A file among 20,000 with 200 ignore rules; against none", await withRules(200), none, 3);
  addRow("The same with 2,000 rules", await withRules(2000), none, 30);
  await withRules(200);

  addFiles(20_000, 97_000);
  await sleep(2500);
  const opening = (await server.call("/find/file?query=")).ms;
  const keys = [];
  for (const length of repeat(12, (n) => n + 1))
    keys.push(await timed(server, `/find/file?query=${"sourcefile12".slice(0, length)}`, 1));
  const slowest = Math.max(...keys);
  rows.push([
    `Quick open among 100,000 names, slowest key (opening: ${ms(opening)})`,
    ms(slowest),
    "",
    "",
    verdict("50 ms", slowest <= 50),
  ]);
  await server.stop();
}

/** A session of `count` turns, whose replies are this text. */
function writeSession(agentDir, count, text) {
  const id = "00000000-0000-4000-8000-000000000001";
  const timestamp = "2025-01-01T00:00:00.000Z";
  const entries = repeat(2 * count, (n) => {
    const message =
      n % 2
        ? { role: "assistant", content: [{ type: "text", text }], stopReason: "stop" }
        : { role: "user", content: "go" };
    return JSON.stringify({ type: "message", id: `e${n}`, parentId: n ? `e${n - 1}` : null, timestamp, message });
  });
  const path = join(agentDir, "sessions", "--project--", `2025_${id}.jsonl`);
  mkdirSync(join(path, ".."), { recursive: true });
  const file = openSync(path, "w");
  for (const line of [JSON.stringify({ type: "session", version: 3, id, timestamp, cwd: scratch }), ...entries])
    writeFileSync(file, `${line}\n`);
  closeSync(file);
  return { id, path };
}

/** The time to read a file's lines one after another, into one buffer. */
function readOnce(path, lineBytes) {
  const [file, buffer] = [openSync(path), Buffer.alloc(lineBytes, 1)];
  const started = performance.now();
  while (readSync(file, buffer) > 0);
  closeSync(file);
  return performance.now() - started;
}

async function leanPage(megabytes) {
  const agentDir = join(scratch, "lean");
  const line = 'A line of a long log, with a "quoted" word in it and some more words to fill it up to a hundred.\n';
  const { id, path } = writeSession(agentDir, 15, line.repeat(megabytes * 1e4));
  const server = await startEasel(agentDir);
  const route = `/session/${id}/message?limit=30&lean=1`;
  const first = (await server.call(route)).ms;
  const again = await timed(server, route);
  const peak = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1]) / 1024;
  const reading = median(repeat(5, () => readOnce(path, megabytes * 1e6)));
  addRow(
    `A lean page of 15 entries of ${megabytes} MB (first time: ${ms(first)}); against reading them`,
    again,
    reading,
    2,
  );
  rows.push(["Its peak memory", `${figure(peak)} MB`, "", "", verdict("64 MB", peak < 64)]);
  await server.stop();
  rmSync(agentDir, { recursive: true });
}

async function repetitiveSearch() {
  const times = [];
  for (const megabytes of [10, 100]) {
    const agentDir = join(scratch, `search-${megabytes}`);
    writeSession(agentDir, 1, "a".repeat(megabytes * 1e6));
    const server = await startEasel(agentDir);
    const search = (text) => timed(server, `/api/easel/search?q=${text}`, 3);
    assert.equal((await server.call("/api/easel/search?q=zzz")).json.length, 0);
    times.push({ short: await search(`${"a".repeat(100)}ba`), long: await search(`${"a".repeat(1000)}ba`) });
    await server.stop();
  }
  addRow("A search of 10 MB of `a` for 1,000 of them and `ba`; against 100", times[0].long, times[0].short, 1.5);
  addRow("A search of 100 MB for 100 and `ba`; against 10 MB", times[1].short, times[0].short, 12);
}

await unsentSessions();
await findFiles();
for (const megabytes of [1.1, 11]) await leanPage(megabytes);
await repetitiveSearch();
printTable(["Work", "Result", "Against", "Ratio", "Target"], rows);
