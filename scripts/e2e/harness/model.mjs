// The scripted model. Directives in the newest prompt say what it does; with none it says "ok".
//
//   [[say TEXT]]        reply with TEXT
//   [[think TEXT]]      reason first
//   [[tool NAME JSON]]  call a tool (several: in parallel), then go on with the other directives
//   [[then NAME JSON]]  call a tool in a step of its own, after those before it
//   [[stream N MS]]     N deltas, MS apart, each "<index:epoch-ms> " stamped as it is sent
//   [[wait GATE]]       say "waiting ", and go on once the test calls model.open(GATE)
//   [[fail STATUS N]]   answer with that HTTP status, the first N times or always
//   [[drop]]            say "dropping ", and cut the connection
import { setTimeout as sleep } from "node:timers/promises";
import { currentTurn, serveModel, textOf } from "../../lib/model-server.mjs";

const cost = { input: 1, output: 2, cacheRead: 0, cacheWrite: 0 };
const models = [
  { id: "sees", reasoning: true, input: ["text", "image"], cost },
  { id: "text-only", input: ["text"], cost },
];

/** The directive that calls a tool. Brackets in its arguments are spaced, since two would end it. */
export const tool = (name, args) => `[[tool ${name} ${JSON.stringify(args).replace(/\](?=\])/g, "] ")} ]]`;

/** Like `tool`, for arguments that hold directives for a subagent. Those are escaped, so that only it follows them. */
export function delegate(name, args) {
  const escaped = (text) => text.replaceAll("[", "\\u005b").replaceAll("]", "\\u005d");
  return `[[tool ${name} ${JSON.stringify(args).replace(/"(?:[^"\\]|\\.)*"/g, escaped)} ]]`;
}

export async function startModel(agentDir, settings) {
  const gates = new Map();
  const gate = (name) => gates.get(name) ?? gates.set(name, Promise.withResolvers()).get(name);
  const failures = new Map();
  let summariesFail = false;

  async function respond({ messages }, reply) {
    const { prompts, steps } = currentTurn(messages);
    // Pi drops an aborted reply, which joins two prompts into one run: give the second a directive.
    const prompt = prompts.findLast((text) => text.includes("[[") && !text.startsWith("<surface-")) ?? "";
    if (textOf(messages[0]).includes("summarization assistant")) {
      // A compaction quotes old directives. Its own instructions may name a gate.
      const [, name] = prompts.at(-1).match(/wait for (\w+)\s*$/) ?? [];
      if (name) await gate(name).promise;
      return summariesFail ? reply.fail(400) : reply.say("A summary.");
    }
    const all = (name) =>
      [...prompt.matchAll(new RegExp(`\\[\\[${name}(?: (.*?))?\\]\\](?!\\])`, "gs"))].map(([, text]) => text ?? "");

    for (const [status, times = Infinity] of all("fail").map((text) => text.split(" ").map(Number))) {
      failures.set(prompt, (failures.get(prompt) ?? 0) + 1);
      if (failures.get(prompt) <= times) return reply.fail(status);
    }
    if (steps === 0) for (const thought of all("think")) reply.think(thought);
    const calls = [all("tool"), ...all("then").map((call) => [call])].filter((step) => step.length)[steps] ?? [];
    for (const call of calls) reply.call(...call.match(/^(\S+)\s+(.*)$/s).slice(1));
    if (calls.length) return;

    for (const name of all("wait")) {
      reply.say("waiting ");
      await gate(name).promise;
    }
    if (all("drop").length) {
      reply.say("dropping ");
      await new Promise((flushed) => reply.response.write("\n", flushed));
      return reply.response.socket.end();
    }
    const [count, gap] = all("stream")[0]?.split(" ").map(Number) ?? [];
    for (let i = 0; i < count && !reply.closed; i++) {
      reply.say(`<${i}:${(performance.timeOrigin + performance.now()).toFixed(3)}> `);
      if (gap) await sleep(gap);
    }
    if (!count) reply.say(all("say")[0] ?? "ok");
  }

  const server = await serveModel({ agentDir, models, settings, respond });
  const failSummaries = () => {
    summariesFail = true;
  };
  return { ...server, failSummaries, open: (name) => gate(name).resolve() };
}
