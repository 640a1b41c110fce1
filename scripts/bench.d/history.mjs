// Listing, opening and searching a large history, beside the peer; then Easel alone on ten times as much.
// Needs rg on PATH, and 4.5 GB in the temporary folder. Every figure is the median of three fresh starts, with the files in the page cache.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { makeHistory, phraseOf, sessionId } from "./lib/make-history.mjs";
import { PEER, startPeer } from "./lib/peer.mjs";
import { figure, median, printTable, verdict } from "./lib/report.mjs";
import { scratchFolder, startEasel } from "./lib/server.mjs";

const ROUNDS = 3;
const OLD_SESSION = 7;
const PHRASE = encodeURIComponent(phraseOf(OLD_SESSION));
const INSTANT_MS = 200;

const easel = {
  start: startEasel,
  list: "/session",
  listed: (sessions) => sessions.filter(({ summary }) => summary.tokens > 0 && summary.cost > 0),
  lastPage: (id) => `/session/${id}/message?limit=50&lean=1`,
  search: `/api/easel/search?q=${PHRASE}`,
};
const peer = {
  start: startPeer,
  list: "/api/sessions",
  listed: ({ sessions }) => sessions,
  lastPage: (id) => `/api/sessions/${id}?deferThinking=1&deferMedia=1&tree=summary`,
  search: `/api/sessions/search?q=${PHRASE}`,
};

function dropCaches(agentDir) {
  for (const name of readdirSync(agentDir)) if (name !== "sessions") rmSync(join(agentDir, name), { recursive: true });
}

function ripgrep(agentDir) {
  const started = performance.now();
  execFileSync("rg", ["-i", "-F", "-l", phraseOf(OLD_SESSION), join(agentDir, "sessions")]);
  return performance.now() - started;
}

async function round(product, agentDir, history) {
  const list = async (server) => {
    const { ms, json } = await server.call(product.list);
    assert.equal(product.listed(json).length, history.sessions);
    return ms;
  };
  dropCaches(agentDir);
  const server = await product.start(agentDir);
  await sleep(1000);
  const result = { start: server.startMs, idle: server.megabytes(), coldList: await list(server) };
  const page = await server.call(product.lastPage(history.largest.id));
  assert.match(JSON.stringify(page.json), /task \d+\.2499:/);
  Object.assign(result, { lastPage: page.ms, busy: server.megabytes() });
  const search = await server.call(product.search);
  Object.assign(result, {
    search: search.ms,
    found: Number(JSON.stringify(search.json).includes(sessionId(OLD_SESSION))),
  });
  await server.stop();
  if (product === easel) result.ripgrep = ripgrep(agentDir);

  const restarted = await product.start(agentDir);
  result.warmList = await list(restarted);
  await restarted.stop();
  return result;
}

/** The first page is asked for alone, by a sidecar that has never seen the history, and then again. */
async function firstPage(agentDir, history) {
  dropCaches(agentDir);
  const server = await startEasel(agentDir);
  const cold = await server.call("/session?limit=30");
  await sleep(1000); // as a user would; it starts to watch the files meanwhile
  const again = [];
  while (again.length < 9) again.push((await server.call("/session?limit=30")).ms);
  await server.stop();
  assert.equal(easel.listed(cold.json).length, 30);
  assert.equal(cold.json[0].id, history.largest.id);
  return { firstPage: cold.ms, firstPageAgain: median(again) };
}

async function medians(measure) {
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await measure());
  return Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, median(rounds.map((result) => result[key]))]));
}

const measureEasel = (agentDir, history) =>
  medians(async () => ({ ...(await round(easel, agentDir, history)), ...(await firstPage(agentDir, history)) }));

const MEASURES = [
  { key: "start", label: "Start to first answer", unit: "ms", times: 50 },
  { key: "coldList", label: "First full list, no cache", unit: "ms", times: 30 },
  { key: "warmList", label: "Full list after a restart", unit: "ms", times: 30 },
  { key: "lastPage", label: "Last page of the 30 MB session, first time", unit: "ms", times: 25 },
  { key: "search", label: "Search for a rare phrase", unit: "ms", times: 6 },
  { key: "idle", label: "Memory, idle", unit: "MB", times: 10 },
  { key: "busy", label: "Memory after list and open", unit: "MB", times: 10 },
];

const cell = (result, { key, unit }) =>
  `${figure(result[key])} ${unit}${key === "search" ? `, ${result.found ? "finds" : "misses"} it` : ""}`;
const size = ({ sessions, bytes }) => `${figure(sessions)} sessions, ${figure(bytes / 1e6)} MB`;

const scratch = scratchFolder();
const [ourDir, peerDir, projects] = ["easel", "peer", "projects"].map((name) => join(scratch, name));
const history = makeHistory(ourDir, projects);
cpSync(ourDir, peerDir, { recursive: true, preserveTimestamps: true });
const theirs = await medians(() => round(peer, peerDir, history));
const ours = await measureEasel(ourDir, history);
printTable(
  [size(history), PEER, "Easel", "Ratio", "Target"],
  MEASURES.map((measure) => {
    const ratio = theirs[measure.key] / ours[measure.key];
    const met = ratio >= measure.times && (measure.key !== "search" || ours.found);
    return [
      measure.label,
      cell(theirs, measure),
      cell(ours, measure),
      `${figure(ratio)}×`,
      verdict(`${measure.times}×`, met),
    ];
  }),
);
const againstRipgrep = ours.search / ours.ripgrep;
printTable(
  ["Search for a rare phrase", "rg -i -F -l", "Easel", "Ratio", "Target"],
  [
    [
      "",
      `${figure(ours.ripgrep)} ms`,
      `${figure(ours.search)} ms`,
      `${figure(againstRipgrep)}×`,
      verdict("no longer", againstRipgrep <= 1),
    ],
  ],
);

rmSync(ourDir, { recursive: true });
rmSync(peerDir, { recursive: true });
const tenfoldHistory = makeHistory(ourDir, projects, { sessions: 10 * history.sessions });
const tenfold = await measureEasel(ourDir, tenfoldHistory);
printTable(
  ["Easel", size(history), size(tenfoldHistory), "Growth", "Target"],
  [
    { key: "firstPage", label: "First 30 of the list, no cache", unit: "ms", instant: true },
    { key: "firstPageAgain", label: "First 30 of the list again", unit: "ms", most: 2 },
    ...MEASURES,
  ].map((measure) => {
    const growth = tenfold[measure.key] / ours[measure.key];
    const target = measure.instant
      ? verdict(`instant (${INSTANT_MS} ms)`, tenfold[measure.key] <= INSTANT_MS)
      : verdict(`at most ${measure.most ?? 10}×`, growth <= (measure.most ?? 10));
    return [measure.label, cell(ours, measure), cell(tenfold, measure), `${figure(growth)}×`, target];
  }),
);
