// A scratch world for one test or one file of tests: an agent folder, a project, the scripted model, and any number
// of real Pis and sidecars in it. Nothing here touches the user's own Pi folder.
//
//   const world = await World.create({ files: { "main.excalidraw": "..." } });
//   after(() => world.close());
//   const pi = await world.rpc();        // or world.terminal(), or world.serve()
//   const page = await pi.page();
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { enableCompileCache } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { launchChromium } from "./chromium.mjs";
import { Client } from "./client.mjs";
import { startModel } from "./model.mjs";
import { withoutPushService } from "./push.mjs";
import { alive, inTest, TIMEOUT, until } from "./wait.mjs";

export { textOf } from "../../lib/model-server.mjs";
export { textIn } from "./client.mjs";
export { delegate, tool } from "./model.mjs";
export { alive, until };

export const root = resolve(import.meta.dirname, "../../..");
export const binary = join(root, "bin/pi-easel");
export const piScript = join(root, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");

/** Shared by every Pi and every test's own process, which loads Playwright later. */
const compileCache = join(tmpdir(), "easel-test-compile-cache");
enableCompileCache(compileCache);

export class World {
  #closers = [];
  #browser;
  #launch;
  #terminals = 0;
  /** Every uncaught error and refused load, in any of this world's pages. */
  pageErrors = [];

  /**
   * `files` go in the project and `agentFiles` in Pi's agent folder; `settings` are Pi's, and `easel` ours.
   * `packages` are installed, by the entry in Pi's settings that `pi install` makes for a folder. `launch` starts the browser.
   */
  static async create({
    files = {},
    agentFiles = {},
    settings = {},
    easel = {},
    packages = [root],
    launch = launchChromium,
  } = {}) {
    const world = new World();
    world.#launch = launch;
    world.dir = realpathSync(mkdtempSync(join(tmpdir(), "easel-test-")));
    world.project = join(world.dir, "project");
    world.agentDir = join(world.dir, "agent");
    world.env = {
      PATH: process.env.PATH,
      HOME: world.dir,
      LANG: "C.UTF-8",
      PI_CODING_AGENT_DIR: world.agentDir,
      PI_OFFLINE: "1",
      NODE_COMPILE_CACHE: compileCache,
    };
    mkdirSync(world.project);
    world.model = await startModel(world.agentDir, { quietStartup: true, packages, ...settings });
    world.onClose(() => world.model.close());
    const all = { "easel/settings.json": JSON.stringify({ port: 0, ...easel }), ...agentFiles };
    for (const [name, content] of Object.entries(all)) world.write(join(world.agentDir, name), content);
    for (const [name, content] of Object.entries(files)) world.write(name, content);
    return world;
  }

  /** A world that closes with the test. */
  static async for(t, options) {
    const world = await World.create(options);
    t.after(() => world.close());
    return world;
  }

  write(name, content) {
    const path = resolve(this.project, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  read(name) {
    return readFileSync(resolve(this.project, name), "utf8");
  }

  /** Commits all that is in the project, which becomes a repository if it is none. */
  commit() {
    const git = (...words) => execFileSync("git", words, { cwd: this.project, env: this.env });
    git("init", "--quiet");
    git("add", "--all");
    git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=files");
  }

  sessionFile(id) {
    const sessions = join(this.agentDir, "sessions");
    return join(
      sessions,
      readdirSync(sessions, { recursive: true }).find((name) => name.endsWith(`${id}.jsonl`)),
    );
  }

  /** The entries in a session's file. */
  entries(id) {
    return this.read(this.sessionFile(id))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  /** The instance files of the running sidecars. */
  instances() {
    const dir = join(this.agentDir, "easel/instances");
    mkdirSync(dir, { recursive: true });
    const files = readdirSync(dir).filter((name) => name.endsWith(".json"));
    return files.map((name) => JSON.parse(this.read(join(dir, name)))).filter(({ pid }) => alive(pid));
  }

  /** The host file, if the host is running. */
  host() {
    const path = join(this.agentDir, "easel/host.json");
    const host = existsSync(path) ? JSON.parse(this.read(path)) : undefined;
    return host && alive(host.pid) ? host : undefined;
  }

  /** Starts a program here, to be killed when the world closes. Its `output` grows with all that it prints. */
  spawn(command, args, options = {}) {
    const child = spawn(command, args, { cwd: this.project, ...options, env: { ...this.env, ...options.env } });
    child.output = "";
    child.exited = once(child, "close").catch(() => []);
    child.stdin?.on("error", () => {});
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text) => {
        child.output += text;
      });
    }
    this.onClose(() => child.kill("SIGKILL"));
    return child;
  }

  /** `pi-easel serve`, with no parent Pi. */
  async serve(args = []) {
    const child = this.spawn(binary, ["serve", "--port", "0", "--pi", piScript, ...args]);
    const instance = await until(
      () => this.instances().find(({ pid }) => pid === child.pid),
      () => child.output,
    );
    this.onClose(() => child.kill() && child.exited);
    return Object.assign(new Client(this, instance), { child });
  }

  /** The real Pi in RPC mode. `command` sends it one of Pi's own RPC commands. */
  async rpc(args = [], { cwd = this.project } = {}) {
    const known = this.instances();
    const child = this.spawn(process.execPath, [piScript, "--mode", "rpc", "--easel", ...args], { cwd });
    const client = await this.#newSidecar(known, () => child.output);
    const command = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
    return Object.assign(client, { child, pid: child.pid, command });
  }

  /** The real Pi in terminal mode, inside tmux. With `sidecar: false` it does not wait for Easel. */
  async terminal(args = [], { cwd = this.project, env = {}, sidecar = true } = {}) {
    const known = this.instances();
    const socket = join(this.dir, `tmux-${this.#terminals++}`);
    const tmux = (...words) =>
      execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...words], {
        encoding: "utf8",
        env: { ...this.env, ...env },
      });
    const command = [process.execPath, piScript, ...args];
    const pid = Number(
      tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", "-x", "200", "-y", "60", "-c", cwd, ...command),
    );
    this.onClose(() => alive(pid) && process.kill(pid, "SIGKILL"));
    const screen = () => tmux("capture-pane", "-p", "-J", "-S", "-500");
    const sees = (wanted) =>
      until(
        () => (wanted instanceof RegExp ? screen().match(wanted) : screen().includes(wanted)),
        () => `${wanted} on this screen:\n${screen()}`,
      );
    const keys = (...names) => tmux("send-keys", ...names);
    /** Types a line, and presses Enter or another key. It is pasted, so that no menu of completions opens. */
    const type = (text, key = "Enter") => {
      tmux("set-buffer", "--", text);
      tmux("paste-buffer", "-p");
      keys(key);
    };
    const terminal = { pid, socket, screen, sees, keys, type, closeWindow: () => tmux("kill-server") };
    if (!sidecar) return terminal;
    const client = await this.#newSidecar(known, screen);
    await sees(`Easel ${client.url}`);
    return Object.assign(client, terminal);
  }

  async #newSidecar(known, describe) {
    const isNew = ({ pid, sessionId }) => sessionId && !known.some((old) => old.pid === pid);
    return new Client(this, await until(() => this.instances().find(isNew), describe));
  }

  /** A browser profile of its own; its pages are tabs of one browser. The options are Playwright's. */
  async browser(options = {}) {
    this.#browser ??= this.#launch();
    const context = await (await this.#browser).newContext({
      viewport: { width: 1440, height: 900 },
      locale: "en-US",
      reducedMotion: inTest ? "reduce" : undefined, // a spinner redraws the page for as long as the agent works
      ...options,
    });
    context.setDefaultTimeout(TIMEOUT);
    await context.addInitScript(withoutPushService);
    context.on("weberror", (error) => this.pageErrors.push(String(error.error())));
    context.on(
      "console",
      (message) => /Content Security Policy/.test(message.text()) && this.pageErrors.push(message.text()),
    );
    return context;
  }

  onClose(closer) {
    this.#closers.unshift(closer);
  }

  async close() {
    await (await this.#browser)?.close();
    const host = this.host();
    const sidecars = this.instances().concat(host ?? []);
    for (const closer of this.#closers) await closer();
    try {
      if (host) process.kill(host.pid); // it would wait a minute for the page, or for a worker's reply
    } catch {} // it has ended by itself
    await until(() => !sidecars.some(({ pid }) => alive(pid)), "the sidecars to end with their Pis");
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
