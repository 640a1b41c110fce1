// From Shift+Enter to a trivial cell's output on screen, beside JupyterLab with the same ipykernel and Chromium.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { PageDriver } from "../e2e/harness/driver.mjs";
import { notebookOf } from "../e2e/harness/jupyter.mjs";
import { ms } from "./lib/documents.mjs";
import { figure, median, percentile, printTable, verdict } from "./lib/report.mjs";
import { ROOT, startServer } from "./lib/server.mjs";

const environment = join(ROOT, ".tools/jupyterlab");
const [warmUps, runs] = [5, 40];
const notebook = notebookOf("import itertools; n = itertools.count(1)", '"run-%d" % next(n)', "# below");

/** Runs the second cell again and again. `editor` and `output` are selectors of any cell's. */
async function measure(page, editor, output) {
  await page.bringToFront();
  await page.locator(editor).first().click();
  await page.keyboard.press("Shift+Enter");
  const times = [];
  for (let run = 1; run <= warmUps + runs; run++) {
    await page.locator(editor).nth(1).click();
    await page.waitForTimeout(150);
    await page.evaluate(
      ([output, text]) => {
        const shown = () => [...document.querySelectorAll(output)].some((each) => each.textContent.includes(text));
        window.elapsed = new Promise((resolve) => {
          const onKey = async ({ key, timeStamp }) => {
            if (key !== "Enter") return;
            removeEventListener("keydown", onKey, true);
            do await new Promise(requestAnimationFrame);
            while (!shown());
            setTimeout(() => resolve(performance.now() - timeStamp));
          };
          addEventListener("keydown", onKey, true);
        });
      },
      [output, `'run-${run}'`],
    );
    await page.keyboard.press("Shift+Enter");
    times.push(await page.evaluate(() => window.elapsed));
  }
  return times.slice(warmUps);
}

const driver = await PageDriver.create({ "easel.ipynb": notebook, "lab.ipynb": notebook });
const { world } = driver;
try {
  symlinkSync(environment, join(world.project, ".venv"));
  world.write(join(world.agentDir, "trust.json"), JSON.stringify({ [world.project]: true }));
  await driver.open("easel.ipynb");
  const easel = await measure(driver.page, ".notebook-cell .cm-content", ".notebook-outputs");

  const token = crypto.randomUUID();
  const lab = await startServer({
    command: (port) => [
      join(environment, "bin/jupyter-lab"),
      ...["--no-browser", "--allow-root", "--ip=127.0.0.1", `--port=${port}`],
      ...["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.news_url=None"],
    ],
    env: { PATH: `${environment}/bin:${process.env.PATH}`, HOME: world.dir, JUPYTER_TOKEN: token },
    cwd: world.project,
    probe: "/api",
  });
  const page = await (await world.browser()).newPage();
  await page.goto(`${lab.url}/lab/tree/lab.ipynb?token=${token}`);
  await page.getByText("| Idle").waitFor();
  const peer = await measure(page, ".jp-Cell .cm-content", ".jp-OutputArea-output");
  await lab.stop();

  const row = (name, of) => [name, ms(of(peer)), ms(of(easel)), `${figure(of(easel) / of(peer))}×`];
  printTable(
    ["Shift+Enter to output on screen", "JupyterLab", "Easel", "Ratio", "Target"],
    [
      [...row(`Median of ${runs}`, median), verdict("no slower", median(easel) <= median(peer))],
      [...row("p95", (times) => percentile(times, 0.95)), ""],
    ],
  );
} finally {
  await world.close();
}
