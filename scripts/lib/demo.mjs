// The demo's scratch project and its model, which follows a script but acts on the selection that it really receives.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { drawing } from "./drawing.mjs";
import { currentTurn, serveModel } from "./model-server.mjs";

const LABEL = "*Scripted demo model, not an AI.*";
const HELP =
  "Select some boxes in `main.excalidraw`, or cells in `services.csv`, and send **rename these**. I also know " +
  "**rename to A, B, C**, **colour these**, **connect these** and **delete these**.";

export async function startDemo() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "easel-demo-")));
  const [project, agentDir] = [join(dir, "project"), join(dir, "agent")];
  mkdirSync(project);
  writeFileSync(join(project, "main.excalidraw"), drawing({ web: "web", api: "api", db: "db" }));
  writeFileSync(
    join(project, "services.csv"),
    "service,port,owner\nweb,8080,frontend\napi,9000,backend\ndb,5432,backend\n",
  );
  const models = [{ id: "scripted-demo", name: "Scripted demo (not an AI)", input: ["text", "image"] }];
  const model = await serveModel({ agentDir, models, settings: { quietStartup: true }, respond });
  return {
    project,
    env: { PI_CODING_AGENT_DIR: agentDir, PI_CODING_AGENT_SESSION_DIR: "", PI_OFFLINE: "1" },
    introduction:
      `Demo: the real Pi with a scripted model, in ${project} (removed on exit).\n` +
      'Open the page (/easel), open main.excalidraw, select the boxes, and send "rename these".',
    close() {
      model.close();
      rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

async function respond({ messages, tools = [] }, reply) {
  const { prompts, results } = currentTurn(messages);
  const at = prompts.findLastIndex((text) => !text.startsWith("<surface-selection"));
  const request = (prompts[at] ?? "").replace(/@"[^"]*"/g, "").trim();
  const selections = [
    ...(prompts[at + 1] ?? "").matchAll(/<surface-selection file=(".*?") surface="(.*?)".*?<\/surface-selection>/gs),
  ];
  const say = async (text) => {
    for (const word of `${LABEL} ${text}`.split(/(?<= )/)) {
      reply.say(word);
      await sleep(25);
    }
  };

  if (results[0]?.startsWith("Opened")) return say("The drawing is open.");
  if (results.length > 0) return say(`The edit came back with:\n\n\`\`\`\n${results.join("\n")}\n\`\`\``);
  const edits = selections
    .map(([block, file, surface]) => {
      const rows = block
        .split("\n")
        .filter((line) => /^\{.*\}$/.test(line))
        .map((line) => JSON.parse(line));
      return { path: JSON.parse(file), ops: plan(request, surface, rows) };
    })
    .filter(({ ops }) => ops.length > 0);
  if (edits.length > 0) {
    await say(`Editing your selection in ${edits.map(({ path }) => `\`${path}\``).join(" and ")}.`);
    for (const edit of edits) reply.call("surface_apply", JSON.stringify(edit));
    return;
  }
  await say(
    `${selections.length ? "I cannot do that to this selection." : "Your message came with no selection."} ${HELP}`,
  );
  const firstAnswer = !messages.some(({ role }) => role === "assistant");
  if (firstAnswer && tools.some((tool) => tool.function.name === "surface_open")) {
    reply.call("surface_open", JSON.stringify({ path: "main.excalidraw" }));
  }
}

function plan(request, surface, rows) {
  const update = ({ id }, fields) => ({ op: "update", payload: { id, fields } });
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
