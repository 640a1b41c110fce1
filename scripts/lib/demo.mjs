// The demo's scratch project, and the Pi folder that points at its model.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLIENT, respond } from "./demo-model.mjs";
import { drawing } from "./drawing.mjs";
import { serveModel } from "./model-server.mjs";
import { codeCell, notebookOf } from "./notebook.mjs";

const FILES = {
  "main.excalidraw": drawing({ web: "web", api: "api", db: "db" }),
  "latency.ipynb": notebookOf(codeCell("limit", "timeout_ms = 200"), codeCell("report", "print(timeout_ms)", "200\n")),
  "services.csv": "service,port,owner\nweb,8080,frontend\napi,9000,backend\ndb,5432,backend\n",
  "src/client.js": CLIENT,
  "src/cache.js": "export const cache = new Map();\n",
};

/** The user's identity, signing key and hooks stay out of it. Without git the demo still runs, and has no commit. */
function makeRepository(project) {
  const git = (...words) => spawnSync("git", words, { cwd: project });
  const settings = {
    "user.name": "Easel demo",
    "user.email": "demo@example.com",
    "commit.gpgSign": "false",
    "core.hooksPath": ".git/hooks",
  };
  git("init", "--quiet");
  for (const setting of Object.entries(settings)) git("config", ...setting);
  git("add", ".");
  git("commit", "--quiet", "--message=Add the client");
}

export async function startDemo() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "easel-demo-")));
  const [project, agentDir] = [join(dir, "project"), join(dir, "agent")];
  mkdirSync(join(project, "src"), { recursive: true });
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(project, name), content);
  makeRepository(project);
  const models = [{ id: "scripted-demo", name: "Scripted demo (not an AI)", input: ["text", "image"] }];
  const model = await serveModel({ agentDir, models, settings: { quietStartup: true }, respond });
  return {
    project,
    env: { PI_CODING_AGENT_DIR: agentDir, PI_CODING_AGENT_SESSION_DIR: "", PI_OFFLINE: "1" },
    introduction:
      `Demo: the real Pi with a scripted model, in ${project} (removed on exit).\n` +
      'Open the page (/easel), send "add retries", add notes to what changed, and commit it.\n' +
      'Or open main.excalidraw, select the boxes, and send "rename these".',
    close() {
      // An open page would keep the host running, in folders that are about to go.
      spawnSync(join(import.meta.dirname, "../../bin/pi-easel"), ["stop", "--force", "--agent-dir", agentDir]);
      model.close();
      rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
