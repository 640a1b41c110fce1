import type { Failure } from "./wire";

export function isAbort(failure: Failure): boolean {
  return failure.name === "MessageAbortedError";
}
