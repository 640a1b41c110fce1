// How long a delta takes from the model to a listener: on Pi's own RPC stdout, through Easel, and through the peer.
import { piScript, until, World } from "../e2e/harness/world.mjs";
import { hear } from "./lib/deltas.mjs";
import { PEER, startPeer } from "./lib/peer.mjs";
import { figure, median, percentile, printTable, verdict } from "./lib/report.mjs";
import { client } from "./lib/server.mjs";

const DELTAS = 500;
const GAP_MS = 10;
const RUSH_GAP_MS = 2; // faster than most models
const CROWD = 200;

/** The second reply, since the first warms Node up. */
async function measure({ prompt, settled }, streams, gap = GAP_MS) {
  await hear(streams, prompt, 100, gap);
  await settled();
  const heard = await hear(streams, prompt, DELTAS, gap);
  await settled();
  return heard;
}

async function measureServer(product) {
  const heard = [];
  for (const [count, gap] of [
    [1, GAP_MS],
    [CROWD, GAP_MS],
    [CROWD, RUSH_GAP_MS],
  ]) {
    const streams = await Promise.all(Array.from({ length: count }, product.events));
    heard.push(await measure(product, streams, gap));
    for (const stream of streams) stream.on("error", () => {}).destroy();
  }
  return heard;
}

function piAlone(world) {
  const pi = world.spawn(process.execPath, [piScript, "--no-extensions", "--mode", "rpc"]);
  let prompts = 0;
  const prompt = (message) => {
    prompts++;
    pi.stdin.write(`${JSON.stringify({ type: "prompt", message })}\n`);
  };
  const settled = () => until(() => pi.output.split('"agent_settled"').length > prompts);
  return measure({ prompt, settled }, [pi.stdout]);
}

async function throughEasel(world) {
  const pi = await world.rpc();
  const api = client(pi.url, { authorization: `Bearer ${pi.token}` });
  return measureServer({
    events: () => api.open("/global/event"),
    prompt: (text) => pi.send(text),
    settled: () => pi.idle(),
  });
}

async function throughPeer(world) {
  const peer = await startPeer(world.agentDir);
  world.onClose(() => peer.stop());
  const { sessionId } = (await peer.call("/api/agent/new", { cwd: world.project, type: "ensure_session" })).json;
  const agent = `/api/agent/${sessionId}`;
  return measureServer({
    events: () => peer.open(`${agent}/events`),
    prompt: (message) => peer.call(agent, { type: "prompt", message }),
    settled: () => until(async () => !(await peer.call(agent, { type: "get_state" })).json.data.isStreaming),
  });
}

async function inWorld(run) {
  const world = await World.create();
  try {
    return await run(world);
  } finally {
    await world.close();
  }
}

const stdout = await inWorld(piAlone);
const [peerOne, peerCrowd, peerRush] = await inWorld(throughPeer);
const [one, crowd, rush] = await inWorld(throughEasel);

const ms = (value) => `${figure(value)} ms`;
const p99 = (values) => percentile(values, 0.99);
const crowded = (label, theirs, ours) => [
  label,
  "",
  ms(p99(theirs)),
  ms(p99(ours)),
  verdict("under 50 ms", p99(ours) < 50),
];
const added = (values) => median(values) - median(stdout);
printTable(
  [`${DELTAS} deltas, ${GAP_MS} ms apart`, "Pi's stdout", PEER, "Easel", "Target"],
  [
    ["Delta latency, median", ms(median(stdout)), ms(median(peerOne)), ms(median(one)), ""],
    ["Over Pi's stdout", "", ms(added(peerOne)), ms(added(one)), verdict("at most 1 ms", added(one) <= 1)],
    ["Delta latency, p99", ms(p99(stdout)), ms(p99(peerOne)), ms(p99(one)), ""],
    [`${CROWD} listeners, median`, "", ms(median(peerCrowd)), ms(median(crowd)), ""],
    crowded(`${CROWD} listeners, p99`, peerCrowd, crowd),
    crowded(`${CROWD} listeners, ${RUSH_GAP_MS} ms apart, p99`, peerRush, rush),
  ],
);
