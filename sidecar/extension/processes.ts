import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { RunningCalls } from "./calls.ts";

/**
 * Follows the processes that start while a tool runs, such as a dev server. Those that start at other times, as MCP
 * servers do, start again with the next Pi. Returns a function that counts the ones that have outlived their call.
 */
export function followProcesses(pi: ExtensionAPI, calls: RunningCalls): () => number {
  let started: ChildProcess[] = [];
  const onSpawn = (message: unknown): void => {
    if (calls.size > 0) started.push((message as { process: ChildProcess }).process);
  };
  subscribe("child_process", onSpawn);
  pi.on("session_shutdown", () => void unsubscribe("child_process", onSpawn));
  return () => {
    started = started.filter(isRunning);
    return calls.size > 0 ? 0 : started.length;
  };
}

/** A shell leads a process group, in which what it has started with `&` lives on. */
function isRunning({ pid, exitCode, signalCode }: ChildProcess): boolean {
  if (pid === undefined) return false;
  if (exitCode === null && signalCode === null) return true;
  try {
    return process.platform !== "win32" && process.kill(-pid, 0);
  } catch {
    return false;
  }
}
