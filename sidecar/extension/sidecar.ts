import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { join, resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { binaryIn, wrongPlatformIn } from "./binary.ts";

/** The package's entry point. A worker is given the same path, by which Pi knows to load it only once. */
export const extensionPath = fileURLToPath(new URL("../Easel/index.ts", import.meta.url));
export const root = resolve(extensionPath, "../../..");
const bin = join(root, "bin");

/** The id of the build that these files belong to, if they have been built. */
export const buildId = readBuildId();

function readBuildId(): string | undefined {
  try {
    return JSON.parse(readFileSync(join(bin, "build.json"), "utf8")).id;
  } catch {
    return undefined;
  }
}

/** How long a sidecar whose connection has ended may take to exit. */
const EXIT_TIMEOUT = 2000;

/** One connection to a sidecar. Nothing in it keeps Pi's process alive. */
export interface Channel {
  input: Readable;
  output: Writable;
  /** Resolves, with the reason, once the connection has ended. */
  closed: Promise<string>;
}

/** The command that starts this same Pi again. A Bun-compiled Pi has no script to name. */
export function piCommand(): string[] {
  const script = process.argv[1];
  return script && existsSync(script) && !("bun" in process.versions) ? [process.execPath, script] : [process.execPath];
}

/** Why no sidecar can start, if the installed tarball is for another platform. */
export const wrongPlatform = (): string | undefined => wrongPlatformIn(bin);

export function spawnSidecar(): Channel {
  const binary = binaryIn(bin);
  const args = ["stdio", "--by-pi", "--agent-dir", getAgentDir()];
  const sessionDirAt = process.argv.indexOf("--session-dir");
  if (sessionDirAt > 0) args.push(...process.argv.slice(sessionDirAt, sessionDirAt + 2));
  // Detached, so that Ctrl+Z and a closing terminal do not reach it. The end of its stdin tells it that Pi has gone.
  // It is never killed, because it may be the host of other terminals.
  const child = spawn(binary, args, { detached: true, windowsHide: true });
  child.unref();
  for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Socket).unref();

  let complaint = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(0, 500);
  });
  const closed = new Promise<string>((done) => {
    child.on("error", (error: NodeJS.ErrnoException) =>
      done(error.code === "ENOENT" ? `${binary} is missing; run scripts/build in ${root}` : error.message),
    );
    child.on("close", (code, signal) =>
      done(complaint.split("\n")[0] || `the sidecar stopped (${signal ?? `exit code ${code}`})`),
    );
    // A host runs on without us. Any other sidecar is about to exit, and will give a better reason.
    const disconnected = (): unknown => setTimeout(done, EXIT_TIMEOUT, "the sidecar closed the connection").unref();
    for (const pipe of [child.stdin, child.stdout]) pipe.on("close", disconnected);
  });
  return { input: child.stdout, output: child.stdin, closed };
}

/** A worker's sidecar is the process that started it. */
export function dialSidecar(address: string): Channel {
  const socket = connect(address).unref();
  const closed = new Promise<string>((done) => socket.on("close", () => done("the sidecar has gone")));
  return { input: socket, output: socket, closed };
}
