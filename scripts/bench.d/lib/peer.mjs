// The web UI that Easel is measured against. Only benchmarks install it.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isolated, ROOT, startServer } from "./server.mjs";

const VERSION = "0.9.3";
export const PEER = `pi-web ${VERSION}`;

const FOLDER = join(ROOT, ".tools", `pi-web-${VERSION}`);
const PROGRAM = join(FOLDER, "node_modules", "@agegr", "pi-web", "bin", "pi-web.js");

/** Starts the peer, installing it first if need be. It writes to `agentDir`, so give it a copy. */
export function startPeer(agentDir) {
  if (!existsSync(PROGRAM)) {
    const install = ["install", "--prefix", FOLDER, "--ignore-scripts", "--no-audit", `@agegr/pi-web@${VERSION}`];
    execFileSync("npm", install, { stdio: ["ignore", process.stderr, process.stderr] });
  }
  return startServer({
    command: (port) => [process.execPath, PROGRAM, "--port", port, "--hostname", "127.0.0.1", "--no-open"],
    env: { ...isolated(agentDir), PI_WEB_SKIP_VERSION_CHECK: "1", NEXT_TELEMETRY_DISABLED: "1" },
    probe: "/api/home",
  });
}
