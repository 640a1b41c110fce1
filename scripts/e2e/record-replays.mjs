// Records sidecar/testdata/replay/*.jsonl from the real Pi: node scripts/e2e/record-replays.mjs [NAME...]
// Released scripts are also the proof that old scripts still play, so add new ones rather than replacing them.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attachSurface } from "./harness/surface.mjs";
import { root, tool, World } from "./harness/world.mjs";

const scenes = {
  "plain-reply": (pi) => pi.ask("Hello [[think A greeting.]] [[say Hello from Pi.]]"),
  "tool-call": (pi) => pi.ask(`Count to three ${tool("bash", { command: "seq 3" })} [[say Counted.]]`),
  async abort(pi) {
    await pi.send("Take your time [[wait never]]");
    await pi.saying("waiting");
    await pi.post(`/session/${pi.sessionId}/abort`);
  },
  async selection(pi) {
    const surface = await attachSurface(pi);
    surface.select(["a", "b", "c"]);
    surface.answer = ({ op }) => ({ ok: true, value: op === "apply" ? { changed: ["a"] } : surface.selection });
    const ops = [{ op: "update", payload: { id: "a", fields: { text: "Auth" } } }];
    await pi.ask(`rename these ${tool("surface_apply", { path: "main.excalidraw", ops })} [[say Renamed.]]`);
  },
};

const folder = join(root, "sidecar/testdata/replay");
mkdirSync(folder, { recursive: true });
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(scenes)) {
  const world = await World.create({ easel: { record: "script.jsonl" } });
  const pi = await world.rpc([
    "--system-prompt",
    "You are a coding assistant.",
    "--tools",
    "bash,surface_apply",
    "--session-dir",
    join(world.dir, "sessions"),
  ]);
  await scenes[name](pi);
  await pi.idle();
  const script = world
    .read(join(world.agentDir, "easel/script.jsonl"))
    .replaceAll(process.execPath, "/usr/bin/node")
    .replaceAll(root, "/opt/pi-easel")
    .replaceAll(world.dir, "/home/user");
  writeFileSync(join(folder, `${name}.jsonl`), script);
  await world.close();
}
