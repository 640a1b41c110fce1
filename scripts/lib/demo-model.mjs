// The demo's model, which follows a script but acts on the selection and the notes that it really receives.
import { setTimeout as sleep } from "node:timers/promises";
import { currentTurn, textOf } from "./model-server.mjs";

const LABEL = "*Scripted demo model, not an AI.*";
const HELP =
  "Send **add retries** to get a change to review. Or select some boxes in `main.excalidraw`, or cells in " +
  "`services.csv`, and send **rename these**. I also know **rename to A, B, C**, **colour these**, " +
  "**connect these** and **delete these**.";
const REVIEW =
  "Done; see src/client.js:3 and [the plan](docs/plan.md). Open the changes below, click a new line, and add a " +
  "note such as **make it 5**. Notes on a box in `main.excalidraw` and a cell of `latency.ipynb` can go with it.";
const RECEIPTS =
  "Below, Easel shows what became of each note. **Resolve** one, or **Send again** with a comment such as " +
  "**make it 7** or **rename to Gateway**. Then open the changes and **Commit**.";

export const CLIENT = `const base = "http://localhost:9000";

export async function get(path) {
  const response = await fetch(base + path);
  return response.json();
}
`;

const PLAN = `# Retries

1. Try each request up to three times.
2. Drop the offline cache, which hid failures.

\`\`\`mermaid
flowchart LR
  request --> retry --> api
\`\`\`
`;

const RETRYING = `const attempts = 3;

export async function get(path) {
  for (let attempt = 1; attempt <= attempts; attempt++) {
    const response = await fetch(base + path);
    if (response.ok) return response.json();
  }
  throw new Error("gave up on " + path);
}
`;

export async function respond({ messages, tools = [] }, reply) {
  const { prompts, results } = currentTurn(messages);
  if (textOf(messages[0]).startsWith("You write git commit messages")) return reply.say(commitMessage(prompts[0]));
  const at = prompts.findLastIndex((text) => !text.includes("</surface-"));
  const [prompt, context] = [prompts[at] ?? "", prompts.slice(at + 1).join("\n")];
  const request = prompt.replace(/@"[^"]*"/g, "").trim();
  const say = async (text) => {
    for (const word of `${LABEL} ${text}`.split(/(?<= )/)) {
      reply.say(word);
      await sleep(25);
    }
  };

  const retries = /retr(y|ies)/i.test(request);
  if (results[0]?.startsWith("Opened")) return say("The drawing is open.");
  if (results.length > 0) {
    if (retries) return say(REVIEW);
    const outcome = `The edit came back with:\n\n\`\`\`\n${results.join("\n")}\n\`\`\``;
    return say(context.includes("<surface-note ") ? `${outcome}\n\n${RECEIPTS}` : outcome);
  }
  const blocks = parseBlocks(context, prompt);
  const calls = retries ? addRetries() : [...editLines(blocks, request), ...editSurfaces(blocks, request)];
  if (calls.length > 0) {
    await say(`Editing ${[...new Set(calls.flatMap(([, { path }]) => path ?? []))].join(" and ")}.`);
    for (const [name, input] of calls) reply.call(name, JSON.stringify(input));
    return;
  }
  await say(
    `${blocks.length ? "I cannot do that to this selection." : "Your message came with no selection."} ${HELP}`,
  );
  const firstAnswer = !messages.some(({ role }) => role === "assistant");
  if (firstAnswer && tools.some((tool) => tool.function.name === "surface_open")) {
    reply.call("surface_open", JSON.stringify({ path: "main.excalidraw" }));
  }
}

/** The selections and notes of a message. The prompt starts with a line for each note: a mention, and the comment. */
function parseBlocks(context, prompt) {
  const comments = [...prompt.matchAll(/^@"[^"]*" ?(.*)/gm)].map(([, comment]) => comment);
  return [...context.matchAll(/^<surface-(selection|note) ([^\n]*)\n(.*?)<\/surface-\1>/gms)].map(([, , tag, body]) => {
    const attribute = (name) => JSON.parse(new RegExp(`\\b${name}=(".*?")`).exec(tag)?.[1] ?? "null");
    return {
      path: attribute("file"),
      surface: attribute("surface"),
      comment: comments[attribute("number") - 1],
      rows: (body.match(/^\{.*\}$/gm) ?? []).map((line) => JSON.parse(line)),
    };
  });
}

const addRetries = () => [
  ["edit", { path: "src/client.js", edits: [{ oldText: CLIENT.slice(CLIENT.indexOf("export")), newText: RETRYING }] }],
  ["write", { path: "docs/plan.md", content: PLAN }],
  ["bash", { command: "rm -f src/cache.js" }],
];

function commitMessage(prompt) {
  const subject = prompt.includes("+const attempts") ? "Retry failed requests" : "Apply the review's notes";
  return `${subject}\n\nWritten by the scripted demo model, not an AI.`;
}

/** A comment's number replaces the first number in the code. Any other comment is put above it as a TODO. */
function revised(code, comment, marker) {
  const [number] = /\d+/.exec(comment) ?? [];
  return number && /\d/.test(code) ? code.replace(/\d+/, number) : `${marker} TODO: ${comment}\n${code}`;
}

/** Lines come from a diff, or from the file itself. */
function editLines(blocks, request) {
  return blocks.flatMap(({ path, rows, comment = request }) =>
    rows
      .filter(({ type, side, text }) => (type === "lines" || (type === "diff" && side === "new")) && text.trim())
      .map(({ file = path, text }) => [
        "edit",
        { path: file, edits: [{ oldText: text, newText: revised(text, comment, "//") }] },
      ]),
  );
}

function editSurfaces(blocks, request) {
  return blocks
    .map(({ path, surface, rows, comment = request }) => ["surface_apply", { path, ops: plan(comment, surface, rows) }])
    .filter(([, { ops }]) => ops.length > 0);
}

function plan(request, surface, rows) {
  const update = ({ id }, fields) => ({ op: "update", payload: { id, fields } });
  if (surface === "notebook") return rows.map((row) => update(row, { source: revised(row.source, request, "#") }));
  const names = /\bto (.+)/i.exec(request)?.[1].split(/\s*,\s*/) ?? [];
  if (surface === "table") {
    const renamed = (value) => names[0] ?? value.toUpperCase();
    return rows.flatMap((row) => {
      const values = row.value === undefined ? row.values : [[row.value]];
      return values ? update(row, { values: values.map((cells) => cells.map(renamed)) }) : [];
    });
  }
  if (surface !== "excalidraw") return [];
  const shapes = rows.filter(({ type }) => ["rectangle", "ellipse", "diamond", "text"].includes(type));
  if (/delete|remove/i.test(request)) return rows.map(({ id }) => ({ op: "delete", payload: { id } }));
  if (/colou?r/i.test(request))
    return shapes.map((row) => update(row, { backgroundColor: "#a5d8ff", fillStyle: "solid" }));
  if (/connect/i.test(request))
    return shapes.slice(1).map(({ id }, i) => ({ op: "connect", payload: { from: shapes[i].id, to: id } }));
  return shapes.map((row, i) => update(row, { text: names[i] ?? `${(row.text ?? row.type).toUpperCase()} service` }));
}
