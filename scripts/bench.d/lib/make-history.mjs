// A synthetic Pi history in session format 3, the same for the same arguments.
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const PROJECTS = 10;
const VOCABULARY = 'parser index 画布 sessão retry "quoted" buffer\n func return error nil context\t stream café'.split(
  " ",
);
const COST = { input: 0.001, output: 0.002, cacheRead: 0, cacheWrite: 0, total: 0.003 };
const USAGE = { input: 1000, output: 100, cacheRead: 0, cacheWrite: 0, totalTokens: 1100, cost: COST };

const hex = (value, width) => value.toString(16).padStart(width, "0");

export const sessionId = (number) => `00000000-0000-4000-8000-${hex(number, 12)}`;

/** Words that occur only in the first prompt of one session. */
export const phraseOf = (number) => `task ${number}.0:`;

/**
 * Ordinary sessions have 1 to 60 turns; a turn is four messages, one of them a tool result.
 * The last session is named "largest". The defaults make 400 MB, of which it has 30.
 */
export function makeHistory(agentDir, projectsDir, { sessions = 1000, largestTurns = 2500 } = {}) {
  let state = 1;
  const random = (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
  const folders = { agentDir, projectsDir };
  let bytes = 0;
  for (let number = 1; number < sessions; number++)
    bytes += writeSession(folders, random, number, 1 + random(60)).bytes;
  const largest = writeSession(folders, random, sessions, largestTurns, "largest");
  return { sessions, bytes: bytes + largest.bytes, largest };
}

function writeSession({ agentDir, projectsDir }, random, number, turns, name) {
  const words = (count) => {
    const picked = new Array(count);
    for (let i = 0; i < count; i++) picked[i] = VOCABULARY[random(VOCABULARY.length)];
    return picked.join(" ");
  };
  const cwd = resolve(projectsDir, `project-${number % PROJECTS}`);
  const id = sessionId(number);
  let clock = Date.UTC(2025, 0, 1) + number * 3_600_000;
  const started = new Date(clock).toISOString();
  const entries = [{ type: "session", version: 3, id, timestamp: started, cwd }];
  const add = (type, fields) => {
    clock += 1000;
    const parentId = entries.length > 1 ? hex(entries.length - 1, 8) : null;
    entries.push({ type, id: hex(entries.length, 8), parentId, timestamp: new Date(clock).toISOString(), ...fields });
  };
  const say = (message) => add("message", { message: { ...message, timestamp: clock } });
  const model = { api: "openai-completions", provider: "scripted", model: "sees", usage: USAGE };
  const answer = (content, stopReason) => say({ role: "assistant", content, ...model, stopReason });
  const text = (text) => [{ type: "text", text }];

  for (let turn = 0; turn < turns; turn++) {
    const call = { type: "toolCall", id: `call_${turn}`, name: "read", arguments: { path: `src/file${turn}.go` } };
    say({ role: "user", content: text(`task ${number}.${turn}: ${words(20)}`) });
    answer([{ type: "thinking", thinking: words(60) }, call], "toolUse");
    const content = text(words(100 + random(2400)));
    say({ role: "toolResult", toolCallId: call.id, toolName: "read", content, isError: false });
    answer(text(words(120)), "stop");
  }
  if (name) add("session_info", { name });

  const folder = join(agentDir, "sessions", `--${cwd.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`);
  const data = Buffer.from(entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  mkdirSync(cwd, { recursive: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${started.replace(/[:.]/g, "-")}_${id}.jsonl`), data);
  return { id, cwd, bytes: data.length };
}
