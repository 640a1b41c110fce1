/** What depends on Pi's version. This file loads under any Pi. */
import { VERSION } from "@earendil-works/pi-coding-agent";

export const OLDEST_PI = "1.10.0";

export function isPiOlderThan(version: string, running: string = VERSION): boolean {
  return running.localeCompare(version, "en", { numeric: true }) < 0;
}

/** A path as this Pi's file tools read it. Before 1.11 they dropped a leading `@`. */
export function asPiReads(path: string, running: string = VERSION): string {
  return isPiOlderThan("1.11.0", running) ? path.replace(/^@/, "") : path;
}
