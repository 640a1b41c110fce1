// The page in Chromium: its weight and a link into the 30 MB session, beside the peer; then typing during a long reply.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chatIn } from "../e2e/harness/chat.mjs";
import { launchChromium } from "../e2e/harness/chromium.mjs";
import { root, World } from "../e2e/harness/world.mjs";
import { currentTurn, serveModel } from "../lib/model-server.mjs";
import { makeHistory } from "./lib/make-history.mjs";
import { PEER, startPeer } from "./lib/peer.mjs";
import { figure, median, percentile, printTable, verdict } from "./lib/report.mjs";
import { scratchFolder, startEasel } from "./lib/server.mjs";

const ROUNDS = 3;
const DELTAS = 10_000;
const KEY_GAP_MS = 60;
/** A response within this feels immediate. */
const LAG_MS = 100;

/** Runs in the page: the time since navigation of the first frame that has the text on screen, and the scripts by then. */
function whenOnScreen(text) {
  const { singleNodeValue } = document.evaluate(
    `//*[text()[contains(., "${text}")]]`,
    document,
    null,
    XPathResult.FIRST_ORDERED_NODE_TYPE,
  );
  const box = singleNodeValue?.getBoundingClientRect();
  if (
    !box?.height ||
    box.bottom < 0 ||
    box.top > innerHeight ||
    !singleNodeValue.checkVisibility({ visibilityProperty: true })
  )
    return false;
  const scripts = performance.getEntriesByType("resource").filter(({ name }) => /\.js($|\?)/.test(name));
  return { ms: performance.now(), kilobytes: scripts.reduce((sum, script) => sum + script.encodedBodySize, 0) / 1000 };
}

/** Each round has a newly started server and an empty browser cache. */
async function followLink(browser, start, linkOf, text) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const server = await start();
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, bypassCSP: true });
    await sleep(1000); // for both to finish starting
    await page.goto(linkOf(server), { waitUntil: "commit" });
    rounds.push(await (await page.waitForFunction(whenOnScreen, text, { timeout: 120_000 })).jsonValue());
    await page.close();
    await server.stop();
  }
  return { ms: median(rounds.map(({ ms }) => ms)), kilobytes: median(rounds.map(({ kilobytes }) => kilobytes)) };
}

async function compareLinks() {
  const folder = scratchFolder();
  const [ours, theirs] = [join(folder, "easel"), join(folder, "peer")];
  const { sessions, largest } = makeHistory(ours, join(folder, "projects"));
  cpSync(ours, theirs, { recursive: true });
  const lastPrompt = `task ${sessions}.2499:`;
  const browser = await launchChromium();
  const easel = await followLink(
    browser,
    () => startEasel(ours),
    ({ link }) => `${link}&session=${largest.id}`,
    lastPrompt,
  );
  const finder = await startEasel(ours);
  const earlyPrompt = `task ${sessions}.3:`;
  const [{ messageID }] = (await finder.call(`/api/easel/search?q=${encodeURIComponent(earlyPrompt)}`)).json;
  await finder.stop();
  const linkToEarly = ({ link }) => `${link}&session=${largest.id}&message=${messageID}`;
  const early = await followLink(browser, () => startEasel(ours), linkToEarly, earlyPrompt);
  const peer = await followLink(
    browser,
    () => startPeer(theirs),
    ({ url }) => `${url}/?session=${largest.id}`,
    lastPrompt,
  );
  await browser.close();
  const sooner = peer.ms / easel.ms;
  printTable(
    ["Measure", "Easel", PEER, "Target"],
    [
      [
        "Compressed JavaScript before the chat is usable",
        `${figure(easel.kilobytes)} KB`,
        `${figure(peer.kilobytes)} KB`,
        verdict("at most 200 KB", easel.kilobytes <= 200),
      ],
      [
        "Link into the 30 MB session, to its last turn on screen",
        `${figure(easel.ms)} ms, ${figure(sooner)} times sooner`,
        `${figure(peer.ms)} ms`,
        verdict("5 times sooner", sooner >= 5),
      ],
      [
        "Link to its fourth turn",
        `${figure(early.ms)} ms, ${figure(early.ms / easel.ms)} times as long`,
        "",
        verdict("at most twice", early.ms <= 2 * easel.ms),
      ],
    ],
  );
}

const section = `## A heading\n\n${"Some **bold** words and `code` in a sentence. ".repeat(6)}\n\n- one item\n- and another\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n\`\`\`js\n${"const sum = add(1, 2);\n".repeat(8)}\`\`\`\n\n`;
const replies = {
  Markdown: section.split(/(?<= )/),
  "one paragraph": ["all ", "in ", "the ", "same ", "paragraph "],
  "one code block": [
    "```js\n",
    ...Array(DELTAS / 4)
      .fill(["const ", "sum = ", "add(1, ", "2);\n"])
      .flat(),
  ],
};

/** Runs in the page: records, for each key, the time from its press until the next frame has been drawn. */
function recordKeys() {
  window.lags = [];
  addEventListener("keydown", ({ timeStamp }) => {
    requestAnimationFrame(() => setTimeout(() => window.lags.push(performance.now() - timeStamp)));
  });
}

async function typeDuringReplies() {
  const world = await World.create();
  let streaming = false;
  async function respond({ messages }, reply) {
    const deltas = replies[currentTurn(messages).prompts.at(-1)];
    for (let i = 0; i < DELTAS; i++) {
      reply.say(deltas[i % deltas.length]);
      await sleep(1);
    }
    streaming = false;
  }
  const [models, settings] = [[{ id: "fast" }], { packages: [root] }];
  const model = await serveModel({ agentDir: world.agentDir, models, settings, respond });
  world.onClose(model.close);
  const pi = await world.rpc();
  const { page, box, send } = chatIn(await pi.page());
  await box.waitFor();
  await page.evaluate(recordKeys);

  async function type(measure, goOn) {
    for (let key = 0; goOn(key); key++) await page.keyboard.press(key % 6 ? "x" : "Space", { delay: KEY_GAP_MS });
    const lags = await page.evaluate(() => window.lags.splice(0));
    const slow = percentile(lags, 0.95);
    return [
      measure,
      `${figure(median(lags))} ms`,
      `${figure(slow)} ms`,
      verdict(`p95 under ${LAG_MS} ms`, slow < LAG_MS),
    ];
  }

  const rows = [await type("No reply", (key) => key < 60)];
  for (const name of Object.keys(replies)) {
    streaming = true;
    await send(name);
    rows.push(await type(`During ${figure(DELTAS)} deltas: ${name}`, () => streaming));
    await pi.idle();
  }
  await world.close();
  printTable(["From a key to its frame", "Median", "p95", "Target"], rows);
}

await compareLinks();
await typeDuringReplies();
