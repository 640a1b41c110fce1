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

const worlds = [await World.create(), await World.create({ easel: { checkpoints: false } })];
try {
  const [world] = worlds;
  for (let file = 0; file < FILES; file++) world.write(`src/p${Math.floor(file / 100)}/f${file}.ts`, source(file));
  world.commit();
  const [pi, plainPi] = [await world.rpc(), await worlds[1].rpc([], { cwd: world.project })];

  /** From the prompt until each of the turn's requests has reached the model. */
  async function timeTurn(client, prompt) {
    await sleep(PAUSE_MS);
    const { arrivals } = client.world.model;
    const [known, sent] = [arrivals.length, performance.now()];
    await client.ask(prompt);
    return arrivals.slice(known).map((arrived) => arrived - sent);
  }

  async function timeStatus() {
    await sleep(PAUSE_MS);
    const start = performance.now();
    execFileSync("git", ["status", "--porcelain"], { cwd: world.project, env: world.env });
    return performance.now() - start;
  }

  const reading = tool("read", { path: "src/p0/f0.ts" });
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [[request, afterTool], [plainRequest]] = [await timeTurn(pi, reading), await timeTurn(plainPi, reading)];
    rounds.push({ request, afterTool, plainRequest, status: await timeStatus() });
  }
  const typical = (name) => median(rounds.map((round) => round[name]));
  const ratio = typical("afterTool") / typical("status");
  const added = typical("request") - typical("plainRequest");

  await pi.ask(tool("edit", { path: "src/p9/f900.ts", edits: [{ oldText: "old7 ", newText: "new7 " }] }));
  await until(async () => (await pi.get(`/api/easel/session/${pi.sessionId}/turns`)).length === 1);
  const folder = join(world.agentDir, "easel/checkpoints", pi.sessionId);
  const stored = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

  await pi.ask(tool("bash", { command: "perl -pi -e s/old/new/ src/p1/* src/p2/*" }));
  const page = await pi.page();
  const summary = page.locator(".turn-changes").filter({ hasText: "200 files" });
  assert.match(await summary.textContent(), /\+10,?000 −10,?000/);
  const open = await timed(page, "click", () => summary.click(), ".changes .diff-line");

  printTable(
    ["Measure", "Result", "Target"],
    [
      ["`git status`", ms(typical("status")), ""],
      [
        "From the prompt until its first tool has run, baseline included",
        `${ms(typical("afterTool"))}, ${figure(ratio)}×`,
        verdict("at most 1.5× `git status`", ratio <= 1.5),
      ],
      [
        "From the prompt to the model's request, with checkpoints and without",
        `${ms(typical("request"))}, ${ms(typical("plainRequest"))}`,
        verdict("nothing added, taken as 2 ms", added <= 2),
      ],
      ["Stored for a turn that changed one line", `${figure(stored / 1000)} kB`, verdict("kilobytes", stored < 10_000)],
      ["Open 200 files and 20,000 lines, code not yet loaded", ms(open), verdict("under 1 s", open < 1000)],
      await scrolling(page.getByRole("region", { name: "Diffs" }), 120),
    ],
  );
} finally {
  for (const world of worlds.toReversed()) await world.close();
}
