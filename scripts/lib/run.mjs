// The second half of scripts/run: starts Pi, in the terminal if there is one and else in RPC mode.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { startDemo } from "./demo.mjs";

const root = resolve(import.meta.dirname, "../..");
const pinnedPi = [process.execPath, join(root, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js")];
const ownPi = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "pi"))
  .find(existsSync);

const args = process.argv.slice(2);
const demo = args.includes("--demo") ? await startDemo() : undefined;
const headless = !(process.stdin.isTTY && process.stdout.isTTY);
const [program, ...piArgs] = [
  ...(ownPi && !demo ? [ownPi] : pinnedPi),
  ...["-e", root],
  ...(headless ? ["--mode", "rpc", "--easel"] : []),
  ...args.filter((arg) => arg !== "--demo"),
];
if (demo) console.log(demo.introduction);

const pi = spawn(program, piArgs, {
  cwd: demo?.project,
  env: { ...process.env, ...demo?.env },
  stdio: headless ? ["pipe", "pipe", "inherit"] : "inherit",
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => (headless ? pi.stdin.end() : pi.kill(signal)));
}
if (headless) host(pi);

const [code, signal] = await once(pi, "exit");
demo?.close();
process.exit(code ?? 128 + constants.signals[signal]);

/** Does what an RPC-mode Pi needs of the program that started it, and prints the link. */
function host({ stdin, stdout }) {
  const command = (message) => stdin.write(`${JSON.stringify(message)}\n`);
  stdin.on("error", () => {}); // Pi has exited, which is handled above
  command({ type: "prompt", message: "/easel link" });
  let unfinished = "";
  stdout.setEncoding("utf8").on("data", (chunk) => {
    const lines = (unfinished + chunk).split("\n");
    unfinished = lines.pop();
    for (const line of lines.filter((text) => text.startsWith('{"type":"extension_ui_request"'))) {
      const { id, method, message, title } = JSON.parse(line);
      if (method === "notify") console.log(message.startsWith("http") ? `Easel: ${message}` : message);
      if (["confirm", "select", "input", "editor"].includes(method)) {
        console.log(`Dismissed a dialog, which needs a terminal: ${title}`);
        command({ type: "extension_ui_response", id, cancelled: true });
      }
    }
  });
}
