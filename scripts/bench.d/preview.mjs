// A real Vite dev server, in a preview and in a tab of its own.
import { PageDriver } from "../e2e/harness/driver.mjs";
import { openPreview } from "../e2e/harness/preview.mjs";
import { startVite } from "../e2e/harness/vite.mjs";
import { ms } from "./lib/documents.mjs";
import { figure, median, percentile, printTable, verdict } from "./lib/report.mjs";

const repeat = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const body = repeat(30, (n) => `export const f${n} = (list) => list.map((item) => item * ${n}).join("-");`).join("\n");
const files = {
  "index.html": '<!doctype html><body><script type="module" src="/main.js"></script>',
  "main.js": `${repeat(500, (n) => `import "./m${n}.js";`).join("\n")}\nwindow.loadedIn = performance.now();`,
  "many.html": `<!doctype html><body>${repeat(1000, () => `<div>${repeat(9, (n) => `<span>item ${n} </span>`).join("")}</div>`).join("")}`,
  ...Object.fromEntries(repeat(500, (n) => [`m${n}.js`, body])),
};
const loads = 15;

/** Loads a frame's page anew, and gives the time until its last module has run. */
async function load(frame) {
  await Promise.all([frame.waitForNavigation(), frame.evaluate(() => location.reload())]);
  return frame.evaluate(() => window.loadedIn);
}

const driver = await PageDriver.create({});
try {
  const { url } = await startVite(driver.world, "app", "none", files);
  const direct = await (await driver.world.browser()).newPage();
  await direct.goto(url);
  const { pane, app, address, setPicking } = await openPreview(driver, url);
  await app.locator("script[src$='main.js']").waitFor({ state: "attached" });
  const frame = await (await pane.locator("iframe").elementHandle()).contentFrame();
  await frame.waitForLoadState();
  const times = { direct: [], preview: [] };
  for (let round = 0; round < loads; round++) {
    times.direct.push(await load(direct.mainFrame()));
    times.preview.push(await load(frame));
  }
  const ratio = median(times.preview) / median(times.direct);

  await address.fill("/many.html");
  await address.press("Enter");
  await app.getByText("item 8").last().waitFor();
  await setPicking(true);
  await app.getByText("item 3").first().click();
  const frames = frame.evaluate(async () => {
    const stamps = [];
    while (stamps.length <= 300) stamps.push(await new Promise(requestAnimationFrame));
    return stamps.slice(1).map((stamp, at) => stamp - stamps[at]);
  });
  const { x, y } = await pane.locator("iframe").boundingBox();
  let hovering = true;
  void frames.then(() => (hovering = false));
  for (let step = 0; hovering; step++)
    await driver.page.mouse.move(x + 20 + ((step * 37) % 400), y + 20 + ((step * 19) % 700));
  const slow = percentile(await frames, 0.95);

  printTable(
    ["Measure", "Result", "Target"],
    [
      [
        `Load 500 modules, median of ${loads}`,
        `${ms(median(times.preview))}, against ${ms(median(times.direct))} directly: ${figure(ratio)}×`,
        verdict("at most 1.15×", ratio <= 1.15),
      ],
      ["Frame while hovering over 10,000 elements, p95", ms(slow), verdict("smooth, under 34 ms", slow < 34)],
    ],
  );
} finally {
  await driver.world.close();
}
