import { parseArgs } from "@earendil-works/pi-coding-agent";
import type { InitializeParams, LinkMethods, Methods } from "./protocol.ts";

/** The methods that this extension serves beyond the protocol's first release. The sidecar sends no other new one. */
const ADDED_METHODS: (keyof (Methods & LinkMethods))[] = [
  "ui/answer",
  "sidecar/stop",
  "token/set",
  "session/withdraw",
  "session/entries",
  "session/reload",
  "shell/run",
  "shell/abort",
  "extensions/others",
];

/** What `initialize` says about this Pi: the methods it serves, and the limits on tools that its workers must keep. */
export function capabilities(args: string[] = process.argv.slice(2)): Pick<InitializeParams, "methods" | "toolLimits"> {
  const { tools, excludeTools, noTools, noBuiltinTools, noMcp } = parseArgs(args);
  return { methods: ADDED_METHODS, toolLimits: { tools, excludeTools, noTools, noBuiltinTools, noMcp } };
}
