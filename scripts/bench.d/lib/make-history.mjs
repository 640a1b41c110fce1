// A synthetic Pi history in session format 3, the same for the same arguments.
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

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
 * With `formatted`, each turn also edits a file and runs a command, and its reply has lists, a table and code.
 */
export function makeHistory(
  agentDir,
  projectsDir,
  { sessions = 1000, largestTurns = 2500, projects = 10, formatted = false } = {},
) {
  let state = 1;
  const random = (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
  const layout = { agentDir, projectsDir, projects, formatted };
  let bytes = 0;
  for (let number = 1; number < sessions; number++) bytes += writeSession(layout, random, number, 1 + random(60)).bytes;
  const largest = writeSession(layout, random, sessions, largestTurns, "largest");
  return { sessions, bytes: bytes + largest.bytes, largest };
}

/** The words that end the last reply of one session, if it is `formatted`. */
export const endingOf = (number) => `That completes session ${number}.`;

const code = (turn, lines) =>
  Array.from({ length: lines }, (_, at) => `\tif err := step${at}(ctx, "turn ${turn}"); err != nil { // ${at}`).join(
    "\n",
  );

const formattedReply = (words, turn) => `## What changed

${words(40)} in \`src/file${turn}.go\`, which is **now faster**.

${[1, 2, 3, 4].map(() => `- **${words(2)}**: ${words(14)}, see \`step${turn}()\``).join("\n")}

\`\`\`go
${code(turn, 18)}
\`\`\`

| Case | Before | After |
|---|---|---|
${[1, 2, 3, 4].map((row) => `| ${words(2)} | ${row * 70} ms | ${row * 9} ms |`).join("\n")}

${words(30)}`;

function writeSession({ agentDir, projectsDir, projects, formatted }, random, number, turns, name) {
  const words = (count) => {
    const picked = new Array(count);
    for (let i = 0; i < count; i++) picked[i] = VOCABULARY[random(VOCABULARY.length)];
    return picked.join(" ");
  };
  const cwd = resolve(projectsDir, `project-${number % projects}`);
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
    if (!formatted) {
      answer(text(words(120)), "stop");
      continue;
    }
    const edits = [{ oldText: code(turn, 2), newText: code(turn, 8) }];
    const calls = { edit: { ...call.arguments, edits }, bash: { command: "go test ./..." } };
    for (const [toolName, args] of Object.entries(calls)) {
      const toolCallId = `${toolName}_${turn}`;
      answer([{ type: "toolCall", id: toolCallId, name: toolName, arguments: args }], "toolUse");
      say({ role: "toolResult", toolCallId, toolName, content: text(words(80)), isError: false });
    }
    const reply = formattedReply((count) => words(count).replace(/\s+/g, " "), turn);
    answer(text(turn === turns - 1 ? `${reply}\n\n${endingOf(number)}` : reply), "stop");
  }
  if (name) add("session_info", { name });

  const folder = join(agentDir, "sessions", `--${cwd.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`);
  const data = Buffer.from(entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  mkdirSync(cwd, { recursive: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${started.replace(/[:.]/g, "-")}_${id}.jsonl`), data);
  return { id, cwd, bytes: data.length };
}
