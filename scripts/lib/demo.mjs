// The demo's scratch project, and the Pi folder that points at its model.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLIENT, respond } from "./demo-model.mjs";
import { drawing } from "./drawing.mjs";
import { serveModel } from "./model-server.mjs";

const FILES = {
  "main.excalidraw": drawing({ web: "web", api: "api", db: "db" }),
  "services.csv": "service,port,owner\nweb,8080,frontend\napi,9000,backend\ndb,5432,backend\n",
  "src/client.js": CLIENT,
  "src/cache.js": "export const cache = new Map();\n",
};

export async function startDemo() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "easel-demo-")));
  const [project, agentDir] = [join(dir, "project"), join(dir, "agent")];
  mkdirSync(join(project, "src"), { recursive: true });
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(project, name), content);
  // Without git the demo still runs, but what its command removes is not listed.
  spawnSync("git", ["init", "--quiet"], { cwd: project });
  const models = [{ id: "scripted-demo", name: "Scripted demo (not an AI)", input: ["text", "image"] }];
  const model = await serveModel({ agentDir, models, settings: { quietStartup: true }, respond });
  return {
    project,
    env: { PI_CODING_AGENT_DIR: agentDir, PI_CODING_AGENT_SESSION_DIR: "", PI_OFFLINE: "1" },
    introduction:
      `Demo: the real Pi with a scripted model, in ${project} (removed on exit).\n` +
      'Open the page (/easel), send "add retries", and review what changed.\n' +
      'Or open main.excalidraw, select the boxes, and send "rename these".',
    close() {
      // An open page would keep the host running, in folders that are about to go.
      spawnSync(join(import.meta.dirname, "../../bin/pi-easel"), ["stop", "--force", "--agent-dir", agentDir]);
      model.close();
      rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
