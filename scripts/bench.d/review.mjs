// Receipts and comparisons in real Chromium, and commits beside git's own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { tool, World } from "../e2e/harness/world.mjs";
import { codeCell, notebookOf } from "../lib/notebook.mjs";
import { ms, timed } from "./lib/documents.mjs";
import { figure, median, printTable, verdict } from "./lib/report.mjs";

const ROUNDS = 11;
/** Long enough for the last turn's checkpoint to be stored. */
const PAUSE_MS = 1000;
const withinASecond = (measure, time) => [measure, ms(time), verdict("under 1 s", time < 1000)];
const range = (length, item) => Array.from({ length }, (_, at) => item(at));

/** Runs `use` with a real Pi in a repository that has these files. */
async function inRepository(files, use) {
  const world = await World.create({ files });
  const git = (...words) => execFileSync("git", words, { cwd: world.project, env: world.env, maxBuffer: 2 ** 30 });
  try {
    git("init", "--quiet");
    for (const setting of ["user.name=User", "user.email=user@example.com", "gc.auto=0"])
      git("config", ...setting.split("="));
    world.commit();
    return await use(world, await world.rpc(), git);
  } finally {
    await world.close();
  }
}

function replace(world, pi, name, content) {
  world.write("../next", content);
  return pi.ask(tool("bash", { command: `cp ../next ${name}` }));
}

/** From the click on the turn's line until the first difference is drawn. The page has loaded none of that code yet. */
const timeComparison = (name, before, after, selector) =>
  inRepository({ [name]: before }, async (world, pi) => {
    await replace(world, pi, name, after);
    const page = await pi.page();
    const line = page.locator(".turn-changes");
    await line.waitFor();
    await sleep(PAUSE_MS);
    return timed(page, "click", () => line.click(), selector);
  });

/** From the key that sends the notes, through the agent's turn, until all their receipts are drawn. */
const timeReceipts = (count) => {
  const source = (word) =>
    range(1000, (at) => `const ${at % 10 === 0 ? word : "same"}${at} = compute(${at});\n`).join("");
  return inRepository({ "app.js": source("old") }, async (world, pi) => {
    const resource = { path: `${world.project}/app.js`, display: "app.js" };
    const elements = (at) => [{ id: `L${10 * at + 1}`, type: "lines" }];
    const notes = range(count, (at) => ({
      id: `n${at}`,
      comment: `note ${at}`,
      source: "text",
      resource,
      elements: elements(at),
      snapshot: true,
    }));
    await pi.api("PUT", `/api/easel/session/${pi.sessionId}/draft`, { text: "", notes, revision: 0 });
    const page = await pi.page();
    const composer = page.getByRole("textbox", { name: "Message" });
    await page
      .getByTestId("note")
      .nth(count - 1)
      .waitFor();
    await composer.fill(`${tool("bash", { command: "perl -pi -e s/old/new/ app.js" })} [[wait end]]`);
    await composer.press("Enter");
    await pi.saying("waiting");
    await sleep(PAUSE_MS);
    const end = async () => {
      await page.keyboard.press("Shift");
      world.model.open("end");
    };
    const time = await timed(page, "keydown", end, `.receipt:nth-of-type(${count}) ins`);
    assert.equal(await page.locator(".receipt-outcome[data-outcome=changed]").count(), count);
    return time;
  });
};

/** Each round commits ten edited files. Git's own commit has them staged already. */
const timeCommits = (count) => {
  const files = range(count, (at) => [
    `src/p${Math.floor(at / 100)}/f${at}.ts`,
    `export const value = ${at};\n`.repeat(50),
  ]);
  return inRepository(Object.fromEntries(files), async (world, pi, git) => {
    const command = "for f in src/p0/f?.ts; do echo more >>$f; done";
    const time = async (work) => {
      await sleep(PAUSE_MS);
      const start = performance.now();
      await work();
      return performance.now() - start;
    };
    const [ours, gits] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      await pi.ask(tool("bash", { command }));
      const commit = () => pi.post(`/api/easel/session/${pi.sessionId}/commit`, { message: "ours" });
      ours.push(await time(async () => assert.equal((await commit()).files.length, 10)));
      execFileSync("sh", ["-c", `${command}; git add src/p0`], { cwd: world.project, env: world.env });
      gits.push(await time(() => git("commit", "--quiet", "--message=git's")));
    }
    const ratio = median(ours) / median(gits);
    return [
      `Commit 10 of ${figure(count)} files, and \`git commit\``,
      `${ms(median(ours))}, ${ms(median(gits))}, ${figure(ratio)}×`,
      verdict("at most 2×", ratio <= 2),
    ];
  });
};

const notebook = (word) =>
  notebookOf(
    ...range(500, (at) =>
      codeCell(`c${at}`, `${word} = load(${at})\n${"frame.describe()\n".repeat(8)}`, `${word} ${at}\n`),
    ),
  );

const row = (at, price = (at / 7).toFixed(2)) =>
  `item ${at},${(at * 7919) % 100_003},"a, ${at % 50}",2024-01-31,${price},north,${at % 9},open,${at % 1000},x\n`;
const table = (rows) => `name,code,tags,day,price,region,grade,state,batch,flag\n${rows.join("")}`;
const rows = range(100_000, row);
const timeTable = (after, selector = ".changed-rows ins") =>
  timeComparison("big.csv", table(rows), table(after), selector);

printTable(
  ["Measure", "Result", "Target"],
  [
    withinASecond("Floor: one receipt", await timeReceipts(1)),
    withinASecond("100 receipts, from the model's last word", await timeReceipts(100)),
    withinASecond(
      "Floor: compare a table of 3 rows",
      await timeComparison("a.csv", table(range(3, row)), table([row(0), row(1, "new"), row(2)]), ".changed-rows ins"),
    ),
    withinASecond(
      "Compare 500 cells that have all changed",
      await timeComparison("big.ipynb", notebook("old"), notebook("new"), ".comparison-body ins"),
    ),
    withinASecond(
      "Compare 100,000 rows by 10, of which 1,000 have changed",
      await timeTable(range(100_000, (at) => (at % 100 ? row(at) : row(at, "new")))),
    ),
    withinASecond(
      "The same, with one cell changed in every row",
      await timeTable(range(100_000, (at) => row(at, "new"))),
    ),
    withinASecond("The same, only sorted", await timeTable(rows.toSorted(), ".comparison-title")),
    await timeCommits(50_000),
    await timeCommits(1000),
  ],
);
