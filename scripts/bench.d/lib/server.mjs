// Starts and measures a server on loopback. Easel and its peer both go through this, so they are measured alike.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

const START_DEADLINE = 60_000;

/** A folder that is removed when the benchmark ends, even by Ctrl+C. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "easel-bench-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  process.once("SIGINT", () => process.exit(130));
  return folder;
}

/** An environment in which nothing finds the user's own Pi folder, keys or network. */
export const isolated = (agentDir) => ({
  PATH: process.env.PATH,
  HOME: agentDir,
  PI_CODING_AGENT_DIR: agentDir,
  PI_OFFLINE: "1",
});

/** A client of one server. `open` gives the response as a stream; `call` gives its JSON and how long that took to arrive. */
export function client(url, headers = {}) {
  const open = (path, body) =>
    new Promise((resolve, reject) => {
      const options = body
        ? { method: "POST", headers: { ...headers, "content-type": "application/json" } }
        : { headers };
      request(url + path, options, resolve)
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
  async function call(path, body) {
    const started = performance.now();
    const response = await open(path, body);
    const data = await buffer(response);
    const ms = performance.now() - started;
    if (response.statusCode >= 300) throw new Error(`${path} answered ${response.statusCode}: ${data}`);
    return { ms, json: data.length > 0 ? JSON.parse(data) : undefined };
  }
  return { url, open, call };
}

/** Runs `command(port)` and returns once `probe` answers; `startMs` is how long that took. */
export async function startServer({ command, env, cwd, probe, headers }) {
  const port = await freePort();
  const api = client(`http://127.0.0.1:${port}`, headers);
  const [program, ...args] = command(String(port));
  await api.call(probe).catch(() => {}); // so that loading Node's own HTTP client is not timed
  const started = performance.now();
  const child = spawn(program, args, { env, cwd, stdio: ["ignore", "ignore", "pipe"] });
  const log = buffer(child.stderr);
  const ended = once(child, "exit");
  const kill = () => child.kill();
  process.once("exit", kill);
  for (;;) {
    try {
      await api.call(probe);
      break;
    } catch (error) {
      const waited = performance.now() - started;
      if (child.exitCode !== null) throw new Error(`${program} ended at its start: ${await log}`);
      if (waited > START_DEADLINE) throw error;
      await sleep(waited / 100); // often enough to be exact to 1%, seldom enough not to slow it
    }
  }
  return {
    ...api,
    pid: child.pid,
    startMs: performance.now() - started,
    megabytes: () => residentMegabytes(child.pid),
    async stop() {
      process.off("exit", kill);
      kill();
      await ended;
    },
  };
}

/** The built `pi-easel serve` on an agent folder. `link` opens its page. */
export async function startEasel(agentDir, cwd = agentDir) {
  const token = crypto.randomUUID();
  const program = join(ROOT, "bin", "pi-easel");
  const server = await startServer({
    command: (port) => [program, "serve", "--port", port, "--token", token, "--agent-dir", agentDir, "--cwd", cwd],
    env: isolated(agentDir),
    probe: "/global/health",
    headers: { authorization: `Bearer ${token}` },
  });
  return { ...server, link: `${server.url}/#token=${token}` };
}

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** Of a process and all its descendants. */
function residentMegabytes(root) {
  const processes = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((row) => row.trim().split(/\s+/).map(Number));
  const kilobytes = (top) =>
    processes.reduce((sum, [pid, parent, rss]) => sum + (pid === top ? rss : parent === top ? kilobytes(pid) : 0), 0);
  return kilobytes(root) / 1024;
}
