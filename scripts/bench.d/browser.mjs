// The host's own browser: the agent's steps beside Playwright's, the live view, and what the browser and large files cost.
import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { chromiumPath } from "../e2e/harness/chromium.mjs";
import { PageDriver } from "../e2e/harness/driver.mjs";
import { activateTools, running, toolResults } from "../e2e/harness/host-browser.mjs";
import { previewIn, serveApp } from "../e2e/harness/preview.mjs";
import { startVite } from "../e2e/harness/vite.mjs";
import { tool, until, World } from "../e2e/harness/world.mjs";
import { ms } from "./lib/documents.mjs";
import { figure, median, percentile, printTable, verdict } from "./lib/report.mjs";

const main = `import { useState } from "react";
import { createRoot } from "react-dom/client";
const stock = Array.from({ length: 40 }, (_, n) => "Article number " + n);
function Shop() {
  const [items, setItems] = useState(stock);
  const [text, setText] = useState("");
  const [lit, setLit] = useState(false);
  const add = (event) => (event.preventDefault(), setItems([text, ...items]), setText(""));
  return <>
    <button id="lamp" style={{ width: 120, height: 40, background: lit ? "red" : "blue" }} onClick={() => setLit(!lit)}>Lamp</button>
    <header><h1>Shopping list</h1><nav>{["Home", "Lists", "Account"].map((name) => <a key={name} href={"#" + name}>{name}</a>)}</nav></header>
    <main>
      <form onSubmit={add}>
        <label>Item <input id="item" value={text} onChange={(event) => setText(event.target.value)} /></label>
        <select aria-label="Aisle"><option>Fruit</option><option>Dairy</option></select><button id="add">Add</button>
      </form>
      <ul>{items.map((item) => <li key={item}><input type="checkbox" aria-label="Bought" /> {item}
        <button onClick={() => setItems(items.filter((other) => other !== item))}>Remove</button></li>)}</ul>
    </main>
  </>;
}
createRoot(document.getElementById("root")).render(<Shop />);`;
const index = '<!doctype html><title>Shop</title><div id="root"></div><script type="module" src="/main.jsx"></script>';

/** They leave the app as they found it. */
const steps = [
  ["fill", "#item", "Milk"],
  ["select", "select", "Dairy"],
  ["click", "#add"],
  ["fill", "#item", "Tea"],
  ["press", "#item", "Enter"],
  ["hover", "text=Account"],
  ["click", "li:first-child input"],
  ["click", "li:first-child button"],
  ["click", "li:first-child button"],
  ["select", "select", "Fruit"],
];
const rounds = 15;
const megabytes = (kilobytes) => `${figure(kilobytes / 1024)} MB`;
const kilobytesIn = (file, name) => Number(new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(readFileSync(file, "utf8"))[1]);

/** The proportional memory of a browser's processes, which counts what they share once. */
function browserKilobytes(world, profile) {
  const processes = execFileSync("ps", ["-A", "-ww", "-o", "pid=,sid=,args="], { encoding: "utf8" }).split("\n");
  const rows = processes.map((line) => [...line.trim().split(/\s+/, 2), line]);
  const [, session] = rows.find(([, , line]) => line.includes(`${world.agentDir}/easel/browser/${profile}`));
  return rows.reduce(
    (sum, [pid, own]) => sum + (own === session ? kilobytesIn(`/proc/${pid}/smaps_rollup`, "Pss") : 0),
    0,
  );
}

async function timed(work) {
  const began = performance.now();
  const result = await work();
  return [performance.now() - began, result];
}

async function compareWithPlaywright(world, pi, url) {
  const page = await (await world.browser({ viewport: { width: 1280, height: 800 } })).newPage();
  await page.goto(url);
  const verbs = { fill: "fill", select: "selectOption", click: "click", press: "press", hover: "hover" };
  async function playwright() {
    for (const [action, target, value] of steps) await page.locator(target)[verbs[action]](value);
    return page.locator("body").ariaSnapshot();
  }
  const results = { easel: [], playwright: [] };
  for (let round = 0; round < rounds; round++) {
    results.playwright.push(await timed(playwright));
    results.easel.push(await callTool(world, pi, running(url, steps)));
  }
  await page.context().close();
  const [[own, ownText], [theirs, theirText]] = Object.values(results).map((all) => [
    median(all.map(([time]) => time)),
    all[0][1],
  ]);
  if (!ownText.startsWith("Ran 10 of 10")) throw new Error(ownText);
  const [ownBytes, theirBytes] = [ownText, theirText].map((text) => Buffer.byteLength(text));
  return [
    [
      `Ten steps with their outline, median of ${rounds}`,
      `${ms(own)}, against ${ms(theirs)}`,
      verdict("no longer than Playwright", own <= theirs),
    ],
    [
      "Their answer",
      `${figure(ownBytes)} bytes, against ${figure(theirBytes)}`,
      verdict("no more than Playwright", ownBytes <= theirBytes),
    ],
  ];
}

/** The time is from the model's call until Pi has the result. */
async function callTool(world, pi, directive) {
  await pi.ask(directive);
  const [call, result] = world
    .entries(pi.sessionId)
    .filter(({ type }) => type === "message")
    .slice(-3);
  return [Date.parse(result.timestamp) - Date.parse(call.timestamp), toolResults(world)[0]];
}

/** From the release of a button that is held for 80 ms in Easel's page, until the frame after the picture has changed. */
async function clickInLiveView(world, pi, url, deviceScaleFactor) {
  const driver = await new PageDriver(world, pi, await pi.page({ deviceScaleFactor })).ready();
  await driver.ask(running(url, []));
  const picture = previewIn(driver, new URL(url).host).pane.locator("canvas");
  await until(() =>
    picture.evaluate((canvas, scale) => canvas.width === scale * canvas.parentElement.clientWidth, deviceScaleFactor),
  );
  await picture.evaluate((canvas, scale) => {
    const sample = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const isRed = (bitmap) => {
      sample.drawImage(bitmap, 20 * scale, 20 * scale, 1, 1, 0, 0, 1, 1);
      return sample.getImageData(0, 0, 1, 1).data[0] > 128;
    };
    const context = canvas.getContext("bitmaprenderer");
    const show = context.transferFromImageBitmap.bind(context);
    let click;
    canvas.addEventListener("mouseup", ({ timeStamp }) => {
      click = { ...Promise.withResolvers(), timeStamp, wasRed: click ? !click.wasRed : false };
      window.shown = click.promise;
    });
    context.transferFromImageBitmap = (bitmap) => {
      const hasChanged = click && isRed(bitmap) !== click.wasRed;
      show(bitmap);
      if (hasChanged) requestAnimationFrame(() => click.resolve(performance.now() - click.timeStamp));
    };
  }, deviceScaleFactor);
  const [times, { x, y }] = [[], await picture.boundingBox()];
  for (let round = 0; round < 30; round++) {
    await sleep(300);
    await driver.page.mouse.click(x + 20, y + 20, { delay: 80 });
    times.push(await driver.page.evaluate(() => window.shown));
  }
  await driver.page.context().close();
  const result = `${ms(median(times))}; p95 ${ms(percentile(times, 0.95))}`;
  return [
    `A click shows in the live view at density ${deviceScaleFactor}`,
    result,
    verdict("within 100 ms", median(times) <= 100),
  ];
}

/** A sidecar of its own, whose highest memory is then that of these requests. */
async function streamLargeResponses(world) {
  const sidecar = await world.serve();
  const { id } = await sidecar.post("/session");
  const open = (path) => sidecar.post(`/api/easel/session/${id}/preview?${new URLSearchParams({ path })}`);
  async function read(url, headers, limit = Infinity) {
    let bytes = 0;
    for await (const chunk of (await fetch(url, { headers })).body) {
      bytes += chunk.length;
      if (bytes > limit) break;
    }
  }
  const peak = (what) => {
    const kilobytes = kilobytesIn(`/proc/${sidecar.child.pid}/status`, "VmHWM");
    return [`The sidecar's peak memory ${what}`, megabytes(kilobytes), verdict("under 64 MB", kilobytes < 64 << 10)];
  };
  truncateSync(world.write("film.mp4", ""), 100 << 20);
  const { port, root } = await open(world.write("film.html", "<video src=film.mp4>"));
  await Promise.all(
    [0, 1, 2, 3].map((at) => read(`http://127.0.0.1:${port}${root}film.mp4`, { range: `bytes=${at}-` })),
  );
  const video = peak("with four range requests for 100 MB");

  const endless = await serveApp(world, {
    "/"(_, response) {
      const write = () => response.write(Buffer.alloc(1 << 20, "x"), (error) => error || write());
      response.writeHead(200, { "content-type": "text/html" });
      write();
    },
  });
  await read(`http://127.0.0.1:${(await open(endless.url)).port}/`, { accept: "text/html,*/*" }, 2e9);
  return [video, peak("after 2 GB of a page without a tag")];
}

const world = await World.create({ files: { "a.csv": "a\n1\n" }, easel: { browser: chromiumPath() } });
try {
  const { url } = await startVite(world, "shop", "react", { "index.html": index, "main.jsx": main });
  const plain = await serveApp(world, { "/": "<h1>Hello</h1>" });
  const pi = await world.rpc();
  await activateTools(pi);
  await pi.ask("hello");
  await sleep(2500); // the poll above counts as an open page for a moment
  const [start] = await callTool(world, pi, running(plain.url, []));
  const rows = [
    ["The first call, with the browser's start", `${ms(start)}; ${megabytes(browserKilobytes(world, "projects"))}`, ""],
  ];
  await callTool(world, pi, running(url, [["wait", "#item"]]));
  rows.push(...(await compareWithPlaywright(world, pi, url)));
  const [unseen] = await callTool(world, pi, tool("surface_read", { path: "a.csv" }));
  rows.push(["The first read with no page open", `${ms(unseen)}; ${megabytes(browserKilobytes(world, "page"))}`, ""]);
  for (const density of [1, 2]) rows.push(await clickInLiveView(world, pi, url, density));
  rows.push(...(await streamLargeResponses(world)));
  printTable(["Measure", "Result", "Target"], rows);
} finally {
  await world.close();
}
