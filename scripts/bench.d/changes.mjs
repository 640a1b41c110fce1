// Checkpoints in a repository of 50,000 files, and a large diff in real Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tool, until, World } from "../e2e/harness/world.mjs";
import { ms, scrolling, timed } from "./lib/documents.mjs";
import { figure, median, printTable, verdict } from "./lib/report.mjs";

const FILES = 50_000;
const ROUNDS = 11;
/** Long enough for the last turn's checkpoint to be stored. */
const PAUSE_MS = 1000;

const source = (file) =>
  Array.from({ length: 50 }, (_, line) => `export const old${line} = compute(${file}, "line ${line}");\n`).join("");

const medians = (pairs) => [0, 1].map((side) => median(pairs.map((pair) => pair[side])));

async function timeRequest(client, path) {
  const start = performance.now();
  await (await client.fetch("GET", path)).arrayBuffer();
  return performance.now() - start;
}

/** Reads a session whose every turn has changed a file, at 100 turns and at 1,000. */
async function timeTranscripts() {
  const world = await World.create({ files: { "a.txt": "0" }, settings: { compaction: { enabled: false } } });
  worlds.push(world);
  world.commit();
  const [pi, times] = [await world.rpc(), []];
  for (let turn = 1; turn <= 1000; turn++) {
    await pi.ask(tool("write", { path: "a.txt", content: `${turn}` }));
    world.model.requests.length = 0;
    if (turn !== 100 && turn !== 1000) continue;
    assert.equal((await pi.messages()).filter(({ info }) => info.summary?.diffs).length, turn);
    const reads = [];
    while (reads.length < ROUNDS) reads.push(await timeRequest(pi, `/session/${pi.sessionId}/message`));
    times.push(median(reads));
  }
  return times;
}

const worlds = [await World.create(), await World.create({ easel: { checkpoints: false } })];
try {
  const [world] = worlds;
  for (let file = 0; file < FILES; file++) world.write(`src/p${Math.floor(file / 100)}/f${file}.ts`, source(file));
  world.commit();
  const [pi, plainPi] = [await world.rpc(), await worlds[1].rpc([], { cwd: world.project })];

  /** From the prompt until each of the turn's requests has reached the model. */
  async function timeTurn(client, prompt) {
    const { arrivals } = client.world.model;
    const [known, sent] = [arrivals.length, performance.now()];
    await client.ask(prompt);
    return arrivals.slice(known).map((arrived) => arrived - sent);
  }

  function timeGit(...args) {
    const start = performance.now();
    execFileSync("git", args, { cwd: world.project, env: world.env, maxBuffer: Number.POSITIVE_INFINITY });
    return performance.now() - start;
  }

  async function timeStatus() {
    await sleep(PAUSE_MS);
    return timeGit("status", "--porcelain");
  }

  /** The command notes when it began, by the clock that `performance` counts from. */
  async function timeCommand(client) {
    const mark = join(client.world.dir, "began");
    await sleep(PAUSE_MS);
    const sent = performance.timeOrigin + performance.now();
    const [request, ended] = await timeTurn(client, tool("bash", { command: `: >${mark}` }));
    return { request, began: statSync(mark).mtimeMs - sent, ended };
  }

  const first = await timeCommand(pi);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [turn, plain] = [await timeCommand(pi), await timeCommand(plainPi)];
    rounds.push({ ...turn, plainRequest: plain.request, plainEnded: plain.ended, status: await timeStatus() });
  }
  const typical = (name) => median(rounds.map((round) => round[name]));
  const ratio = typical("began") / typical("status");
  const added = typical("request") - typical("plainRequest");

  await pi.ask(tool("edit", { path: "src/p9/f900.ts", edits: [{ oldText: "old7 ", newText: "new7 " }] }));
  await until(async () => (await pi.get(`/api/easel/session/${pi.sessionId}/turns`)).length === 1);
  const folder = join(world.agentDir, "easel/checkpoints", pi.sessionId);
  const stored = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

  const easel = `/api/easel/session/${pi.sessionId}`;
  const { info } = await pi.ask(tool("bash", { command: "perl -pi -e s/old/new/ src/p1/* src/p2/*" }));
  const readDiff = () => timeRequest(pi, `${easel}/changes?messageID=${info.parentID}`);
  await readDiff();
  const reads = [];
  for (let round = 0; round < ROUNDS; round++)
    reads.push([await readDiff(), timeGit("diff", "--", "src/p1", "src/p2")]);
  const [reread, gitDiff] = medians(reads);

  const page = await pi.page();
  const summary = page.locator(".turn-changes").filter({ hasText: "200 files" });
  assert.match(await summary.textContent(), /\+10,?000 −10,?000/);
  const open = await timed(page, "click", () => summary.click(), ".changes .diff-line");
  const scrolled = await scrolling(page.getByRole("region", { name: "Diffs" }), 120);
  await page.close();

  const folders = Array.from({ length: 20 }, (_, at) => `src/p${100 + at}`);
  const rewrite = tool("bash", { command: `perl -pi -e s/old/new/ ${folders.map((dir) => `${dir}/*`).join(" ")}` });
  const undos = [];
  for (let round = 0; round < 5; round++) {
    const { parentID: messageID } = (await pi.ask(rewrite)).info;
    await pi.get(`${easel}/turns`);
    await sleep(PAUSE_MS);
    const start = performance.now();
    const { restored, undoID } = await pi.post(`${easel}/undo`, { messageID });
    const undo = performance.now() - start;
    assert.equal(restored.length, 2000);
    await pi.post(`${easel}/undo`, { undoID });
    await sleep(PAUSE_MS);
    undos.push([undo, timeGit("checkout", "--", ...folders)]);
  }
  const [undo, checkout] = medians(undos);
  const [short, long] = await timeTranscripts();

  printTable(
    ["Measure", "Result", "Target"],
    [
      ["`git status`", ms(typical("status")), ""],
      [
        "From the prompt until its command begins, in later turns",
        `${ms(typical("began"))}, ${figure(ratio)}×`,
        verdict("at most 1.5× `git status`", ratio <= 1.5),
      ],
      ["The same in a folder's first turn", ms(first.began), ""],
      [
        "Until the command's result reaches the model, with checkpoints and without",
        `${ms(typical("ended"))}, ${ms(typical("plainEnded"))}`,
        "",
      ],
      [
        "From the prompt to the model's request, with checkpoints and without",
        `${ms(typical("request"))}, ${ms(typical("plainRequest"))}`,
        verdict("nothing added, taken as 2 ms", added <= 2),
      ],
      ["Stored for a turn that changed one line", `${figure(stored / 1000)} kB`, verdict("kilobytes", stored < 10_000)],
      ["Open 200 files and 20,000 lines, code not yet loaded", ms(open), verdict("under 1 s", open < 1000)],
      scrolled,
      [
        "Read that diff again, and `git diff` of its files",
        `${ms(reread)}, ${ms(gitDiff)}`,
        verdict("no longer than `git diff`", reread <= gitDiff),
      ],
      [
        "Undo 2,000 files, and `git checkout` of them",
        `${ms(undo)}, ${ms(checkout)}, ${figure(undo / checkout)}×`,
        verdict("at most 5×", undo <= 5 * checkout),
      ],
      [
        "`S/message` without `lean`, at 100 turns and at 1,000",
        `${ms(short)}, ${ms(long)}`,
        verdict("linear, taken as 15×", long <= 15 * short),
      ],
    ],
  );
} finally {
  for (const world of worlds.toReversed()) await world.close();
}
