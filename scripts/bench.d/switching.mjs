// Switching between sessions in Chromium, in a history of hundreds; and the sidebar and the palette at that size.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chatIn } from "../e2e/harness/chat.mjs";
import { launchChromium } from "../e2e/harness/chromium.mjs";
import { endingOf, makeHistory, sessionId } from "./lib/make-history.mjs";
import { figure, median, percentile, printTable, verdict } from "./lib/report.mjs";
import { scratchFolder, startEasel } from "./lib/server.mjs";

const SESSIONS = 500;
const PROJECTS = 30;
/** How many ordinary sessions are visited. */
const VISITED = 12;
const RETURNS = 3;
/** A user looks at a session before leaving it. */
const LOOK_MS = 500;

/**
 * Runs in the page. `window.painted` becomes the time from the next event of a type until a frame has been drawn in which
 * the last element that matches `selector` has the text, and ends within the window.
 */
function timeUntilPainted([type, selector, text]) {
  function isOnScreen() {
    const last = [...document.querySelectorAll(selector)].at(-1);
    if (!last?.textContent.includes(text) || !last.checkVisibility({ visibilityProperty: true })) return false;
    const { bottom } = last.getBoundingClientRect();
    return bottom > 0 && bottom <= innerHeight;
  }
  // The list draws its rows late in a frame, so they are looked for in the first task after it.
  const afterFrame = () =>
    new Promise((resolve) => requestAnimationFrame(() => scheduler.postTask(resolve, { priority: "user-blocking" })));
  const pressed = new Promise((resolve) => addEventListener(type, resolve, { capture: true, once: true }));
  window.painted = pressed.then(async ({ timeStamp }) => {
    do await afterFrame();
    while (!isOnScreen());
    return performance.now() - timeStamp;
  });
}

const folder = scratchFolder();
const agentDir = join(folder, "agent");
const history = { sessions: SESSIONS, projects: PROJECTS, largestTurns: 1500, formatted: true };
const { largest } = makeHistory(agentDir, join(folder, "projects"), history);
const server = await startEasel(agentDir);
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, bypassCSP: true });
const { link } = chatIn(page);

async function timed(awaited, act) {
  await page.evaluate(timeUntilPainted, awaited);
  await act();
  const ms = await page.evaluate(() => window.painted);
  await sleep(LOOK_MS);
  return ms;
}

/** The mouse comes to the row only as it clicks. */
async function switchTo(number) {
  await link(sessionId(number)).scrollIntoViewIfNeeded();
  const { x, y } = await link(sessionId(number)).boundingBox();
  return timed(["click", "[data-role]", endingOf(number)], () => page.mouse.click(x + 60, y + 14));
}

async function switchToEach(numbers) {
  const times = [];
  for (const number of numbers) times.push(await switchTo(number));
  return times;
}

await page.goto(`${server.link}&session=${sessionId(1)}`);
await page.getByText(endingOf(1)).waitFor({ timeout: 120_000 });
await link(largest.id).waitFor({ timeout: 120_000 });
await sleep(2 * LOOK_MS);

const ordinary = Array.from({ length: VISITED }, (_, at) => SESSIONS - 1 - at);
const [first, firstLong] = [await switchToEach(ordinary), await switchToEach([SESSIONS])];
const [again, againLong] = [[], []];
for (let round = 0; round < RETURNS; round++) {
  again.push(...(await switchToEach(ordinary)));
  againLong.push(await switchTo(SESSIONS));
}

const keys = [];
await page.keyboard.press("Control+k");
await page.getByRole("option").first().waitFor();
let typed = "";
for (const key of "task 123") {
  typed += key;
  keys.push(await timed(["keydown", "[role=option]", `“${typed.trim()}”`], () => page.keyboard.type(key)));
}
await browser.close();
await server.stop();

function row(measure, times, target) {
  const figures = [median(times), percentile(times, 0.9)].map((ms) => `${figure(ms)} ms`);
  return [measure, times.length, ...figures, verdict(`median within ${target} ms`, median(times) <= target)];
}

const long = `the ${figure(largest.bytes / 1e6)} MB session`;
printTable(
  [`Among ${SESSIONS} sessions in ${PROJECTS} projects`, "Times", "Median", "p90", "Target"],
  [
    row("From a click to the last message of a session that was shown before", again, 50),
    row(`The same for ${long}`, againLong, 50),
    row("From a click to the last message of another session", first, 150),
    row(`The same for ${long}`, firstLong, 150),
    row("From a key in the palette to its results", keys, 50),
  ],
);
