import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export const TIMEOUT = Number(process.env.EASEL_TEST_TIMEOUT ?? 45_000);

/** False in a benchmark, which shares this harness. Tests save CPU in ways that would spoil its figures. */
export const inTest = "NODE_TEST_CONTEXT" in process.env;

/** A probe takes CPU from what it waits for, so a long wait probes less often. */
const pauseAfter = (waited) => (inTest ? Math.min(20 + waited / 8, 250) : 20);

/** Resolves with the first truthy result of `probe`, for what has no event to wait on. A throw counts as not yet. */
export async function until(probe, what = String(probe)) {
  let cause;
  for (const began = Date.now(); Date.now() - began < TIMEOUT; await sleep(pauseAfter(Date.now() - began))) {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`timed out waiting for ${typeof what === "function" ? what() : what}`, { cause });
}

/** Whether a process is running. One that has ended unreaped is not. */
export function alive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
