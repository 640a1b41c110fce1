// Listing, opening and searching a large history, beside the peer; then Easel alone on ten times as much.
// Needs 4.5 GB in the temporary folder. Every figure is the median of three fresh starts, with the files in the page cache.
import assert from "node:assert/strict";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { makeHistory, phraseOf, sessionId } from "./rig/make-history.mjs";
import { PEER, startPeer } from "./rig/peer.mjs";
import { figure, median, printTable, verdict } from "./rig/report.mjs";
import { scratchFolder, startEasel } from "./rig/server.mjs";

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

  const restarted = await product.start(agentDir);
  result.warmList = await list(restarted);
  await restarted.stop();
  return result;
}

/** The first page is asked for alone, by a sidecar that has never seen the history, and then once more. */
async function firstPage(agentDir, history) {
  dropCaches(agentDir);
  const server = await startEasel(agentDir);
  const [cold, again] = [await server.call("/session?limit=30"), await server.call("/session?limit=30")];
  await server.stop();
  assert.equal(easel.listed(cold.json).length, 30);
  assert.equal(cold.json[0].id, history.largest.id);
  return { firstPage: cold.ms, firstPageAgain: again.ms };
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
  { key: "coldList", label: "First full list, no cache", unit: "ms", times: 15 },
  { key: "warmList", label: "Full list after a restart", unit: "ms", times: 30 },
  { key: "lastPage", label: "Last page of the 30 MB session, first time", unit: "ms", times: 10 },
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

rmSync(ourDir, { recursive: true });
rmSync(peerDir, { recursive: true });
const tenfoldHistory = makeHistory(ourDir, projects, { sessions: 10 * history.sessions });
const tenfold = await measureEasel(ourDir, tenfoldHistory);
printTable(
  ["Easel", size(history), size(tenfoldHistory), "Growth", "Target"],
  [
    { key: "firstPage", label: "First 30 of the list, no cache", unit: "ms", instant: true },
    { key: "firstPageAgain", label: "First 30 of the list again", unit: "ms", instant: true },
    ...MEASURES,
  ].map((measure) => {
    const growth = tenfold[measure.key] / ours[measure.key];
    const target = measure.instant
      ? verdict(`instant (${INSTANT_MS} ms)`, tenfold[measure.key] <= INSTANT_MS)
      : verdict("at most 10×", growth <= 10);
    return [measure.label, cell(ours, measure), cell(tenfold, measure), `${figure(growth)}×`, target];
  }),
);
