import { resolve } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { RunningCalls } from "../calls.ts";
import type { Link } from "../link.ts";
import type { State, Subagent, Target } from "../protocol.ts";
import { readExample } from "./example.ts";
import { readInProcess } from "./in-process.ts";
import { busyPackages } from "./liveness.ts";
import { readPiSubagents } from "./pi-subagents.ts";
import { isActive, type Reading } from "./reader.ts";
import { readTintinweb } from "./tintinweb.ts";

/** The sidecar keeps the ones that have ended, so the state lists only the latest of those. */
const MAX_ENDED = 64;
const MAX_TEXT_LENGTH = 200;

/** Reports one session's subagents, whichever package runs them. */
export class Subagents {
  private readonly packages: (() => Reading[])[];
  private readonly inProcess: () => Reading[];
  /** The ids of those that have ended, in the order in which they did. */
  private readonly ended = new Set<string>();
  /** How many of each one's messages the sidecar has. */
  private readonly sent = new Map<string, number>();

  constructor(
    pi: ExtensionAPI,
    private readonly calls: RunningCalls,
    private readonly link: Link,
    private readonly target: Target,
  ) {
    this.packages = [readTintinweb, readPiSubagents, readExample].map((reader) => reader(pi, calls));
    this.inProcess = readInProcess(pi, calls);
    pi.on("tool_execution_update", () => this.sendMessages());
    pi.on("tool_execution_end", () => this.sendMessages());
  }

  state(): Pick<State, "subagents" | "busyPackages"> {
    const all = this.read();
    for (const reading of all) {
      if (isActive(reading)) this.ended.delete(reading.id);
      else this.ended.add(reading.id);
    }
    const latest = new Set([...this.ended].slice(-MAX_ENDED));
    const listed = all.filter((reading) => isActive(reading) || latest.has(reading.id));
    return {
      subagents: listed.map((reading) => this.describe(reading)),
      busyPackages: busyPackages(this.target.sessionId),
    };
  }

  /** Sends all messages again, for a sidecar that may have missed some. */
  announce(): void {
    this.sent.clear();
    this.sendMessages();
  }

  async stop(id: string): Promise<void> {
    const reading = this.read().find((other) => other.id === id);
    if (!reading || !isActive(reading)) return;
    if (!reading.stop) throw new Error("Its package cannot stop it alone. Stop the session instead.");
    await reading.stop();
  }

  /** Sends the new messages of those that save no session. */
  private sendMessages(): void {
    for (const { id, messages } of this.read()) {
      const from = this.sent.get(id) ?? 0;
      if (!Array.isArray(messages) || messages.length <= from) continue;
      this.link.notify("subagent/messages", { ...this.target, id, from, messages: messages.slice(from) });
      this.sent.set(id, messages.length);
    }
  }

  /** A child in this process is listed as its package describes it, if Easel has a reader for that. */
  private read(): Reading[] {
    const known = this.packages.flatMap(readOrNone);
    const [files, calls] = [new Set(known.map(({ file }) => file)), new Set(known.map(({ call }) => call))];
    const isKnown = ({ file, call }: Reading): boolean =>
      Boolean((file && files.has(file)) || (call && calls.has(call)));
    return [...known, ...this.inProcess().filter((child) => !isKnown(child))];
  }

  /** It checks each type, because one wrong value from a package would make the sidecar drop the whole state. */
  private describe({ id, label, state, step, cost, file, call, stop }: Reading): Subagent {
    const active = isActive({ state });
    return {
      id: String(id),
      label: clip(label),
      state,
      callId: call?.id,
      entryId: call?.entryId,
      step: active && step ? clip(step) : undefined,
      cost: Number.isFinite(cost) ? cost : undefined,
      file: typeof file === "string" ? resolve(file) : undefined,
      background: active && !(call && this.calls.get(call.id) === call),
      canStop: active && stop !== undefined,
    };
  }
}

/** A later version of a package may have data that its reader does not expect. */
function readOrNone(read: () => Reading[]): Reading[] {
  try {
    return read();
  } catch {
    return [];
  }
}

const clip = (text: unknown): string => String(text).slice(0, MAX_TEXT_LENGTH).replace(/\s+/g, " ").toWellFormed();
