// Stored sessions for tests, written by Pi's own SessionManager.

const cost = { input: 0.1, output: 0.2, cacheRead: 0, cacheWrite: 0, total: 0.3 };
const usage = { input: 70, output: 20, cacheRead: 7, cacheWrite: 3, totalTokens: 100, cost };
const image = { type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" };
const model = { api: "openai-completions", provider: "scripted", model: "sees" };

export const reply = (content, stopReason, timestamp) => ({
  role: "assistant",
  content,
  ...model,
  usage,
  stopReason,
  timestamp,
});

/** Appends entries of every kind, the same for the same seed, from a first prompt to a last. */
export function growSession(pi, { seed, steps, branches }) {
  let state = 7919 * (seed + 1);
  const pick = (choices) => {
    state = (state * 48271) % 2147483647;
    return choices[state % choices.length];
  };
  const start = Date.now() + 60_000 * (seed + 1);
  let serial = 0;
  const now = () => start + ++serial;
  const words = (about) => `${about} ${++serial} ${pick(["画布", "café", '"quoted"\n', "C:\\", "\u2028", "\x1b[0m"])}`;
  const text = (about) => ({ type: "text", text: words(about) });
  const call = () => ({ type: "toolCall", id: `call_${++serial}`, name: "read", arguments: { path: words("path") } });
  const say = (role, fields) => pi.appendMessage({ role, ...fields, timestamp: now() });
  const answer = (content, stopReason) => pi.appendMessage(reply(content, stopReason, now()));
  const anyEntry = () => pick(pi.getEntries()).id;

  const prompt = () => say("user", { content: pick([words("prompt"), [text("prompt")], [text("prompt"), image]]) });
  const useTools = () => {
    const calls = [call(), call()];
    answer([text("reply"), ...calls], "toolUse");
    for (const { id } of calls.toReversed()) {
      const nested = pick([{}, {}, { usage }]);
      say("toolResult", {
        toolCallId: id,
        toolName: "read",
        content: [text("output")],
        ...nested,
        isError: pick([true, false]),
      });
    }
  };
  const linear = [
    prompt,
    useTools,
    () => answer([{ type: "thinking", thinking: words("thought") }, text("reply")], "stop"),
    () => answer([text("reply"), call()], pick(["aborted", "error"])),
    () =>
      say("bashExecution", {
        command: "ls",
        output: words("listing"),
        exitCode: 0,
        cancelled: false,
        truncated: false,
      }),
    () => say("custom", { customType: "note", content: words("note"), display: pick([true, false]) }),
    () => pi.appendCustomMessageEntry("note", [text("note")], pick([true, false])),
    () => pi.appendCompaction(words("summary"), pi.getLeafId(), 1000, undefined, false, usage),
    () => pi.appendUsage("cache_warm", "scripted", "sees", usage),
    () => pi.appendModelChange("scripted", "text-only"),
    () => pi.appendCustomEntry("state", { usage }),
    () => pi.appendSessionInfo(`name ${++serial}`),
  ];
  const moves = [
    () => pi.appendLabelChange(anyEntry(), "label"),
    () => pi.branch(anyEntry()),
    () => pi.branchWithSummary(pick([anyEntry(), anyEntry(), null]), words("summary")),
  ];
  prompt();
  for (let step = 0; step < steps; step++) pick(branches ? [...linear, ...linear, ...moves] : linear)();
  prompt();
}

/** A session file's text as an older Pi would have written it. Format 1 has no branches. */
export function inFormat(format, text) {
  const [header, ...entries] = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  header.version = format > 1 ? format : undefined;
  for (const entry of entries) {
    if (format < 3 && entry.message?.role === "custom") entry.message.role = "hookMessage";
    if (format < 2) Object.assign(entry, { id: undefined, parentId: undefined });
  }
  return [header, ...entries].map((entry) => `${JSON.stringify(entry)}\n`).join("");
}
