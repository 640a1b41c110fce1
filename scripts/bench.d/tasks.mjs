// Making a task and bringing it back, beside git's own commands, in a repository with uncommitted work.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { World } from "../e2e/harness/world.mjs";
import { ms } from "./lib/documents.mjs";
import { figure, median, printTable, verdict } from "./lib/report.mjs";

const FILES = 50_000;
const CREATIONS = 7;
const ROUNDS = 11;
/** Long enough for the step before to have ended in the background, and for git to trust the files' times. */
const PAUSE_MS = 1500;

const files = Array.from({ length: FILES }, (_, at) => [
  `src/p${Math.floor(at / 100)}/f${at}.ts`,
  `export const value = ${at};\n`.repeat(50),
]);
const world = await World.create({ files: { ...Object.fromEntries(files), ".gitignore": ".env\n" } });
const sh = (script, cwd = world.project) => execFileSync("sh", ["-ec", script], { cwd, env: world.env });
const git = (...words) => execFileSync("git", words, { cwd: world.project, env: world.env });

async function time(work) {
  sh("sync");
  await sleep(PAUSE_MS);
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function row(measure, ours, gits, target) {
  const ratio = median(ours) / median(gits);
  return [
    measure,
    `${ms(median(ours))}, ${ms(median(gits))}, ${figure(ratio)}×`,
    verdict(`at most ${target}×`, ratio <= target),
  ];
}

try {
  sh("git init --quiet; git config gc.auto 0");
  world.commit();
  sh("git gc --quiet; echo KEY=1 >.env; for f in src/p1/f10?.ts; do echo mine >>$f; done; echo new >new.txt");
  const host = await world.serve();

  const [tasks, made, added] = [[], [], []];
  for (let round = 0; round < CREATIONS; round++) {
    made.push(await time(async () => tasks.push(await host.post("/session", { task: true }))));
    added.push(await time(() => git("worktree", "add", "--quiet", "--detach", join(world.dir, `worktree-${round}`))));
  }

  const [task] = tasks;
  const step = (name, { id } = task) => host.post(`/api/easel/session/${id}/${name}`);
  const [brought, statuses] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    sh("for f in src/p0/f?.ts; do echo more >>$f; done", task.directory);
    brought.push(await time(async () => assert.equal((await step("bring-back")).files.length, 10)));
    statuses.push(await time(() => git("status")));
  }

  const [archived, removed, restored] = [[], [], []];
  for (const [round, other] of tasks.slice(-3).entries()) {
    archived.push(await time(() => step("archive", other)));
    removed.push(await time(() => git("worktree", "remove", join(world.dir, `worktree-${round}`))));
    restored.push(await time(() => step("restore", other)));
  }
  printTable(
    ["Measure", "Result", "Target"],
    [
      row(`A task of ${figure(FILES)} files is ready, and \`git worktree add\``, made, added, 1.5),
      row("Bring back 10 files, and `git status`", brought, statuses, 3),
      ["Archive a task, and `git worktree remove`", `${ms(median(archived))}, ${ms(median(removed))}`, ""],
      ["Restore it", ms(median(restored)), ""],
    ],
  );
} finally {
  await world.close();
}
