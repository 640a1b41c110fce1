/** Draws tool calls, custom messages and custom entries with the renderers that other extensions give Pi's terminal. */
import { readFile } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { ToolResultMessage } from "@earendil-works/pi-ai";
import {
  type ExtensionContext,
  keyHint,
  keyText,
  parseSessionEntries,
  type SessionEntry,
} from "@earendil-works/pi-coding-agent";
import type { Link } from "../link.ts";
import type { Rendered, RenderedEntry, RenderParams, Target } from "../protocol.ts";
import { SHELL_MESSAGE_TYPE } from "../shell.ts";
import { CallView, drawLines, type Lines, toolRenderers } from "./drawing.ts";
import type { RunnerHooks } from "./runner.ts";

type FindEntry = (id: string) => SessionEntry | undefined;

/** Tells the sidecar which entries have a renderer, and draws them when it asks. Nothing is drawn before that. */
export class Renderers {
  /** The latest message of each type. A package may update it when it sends the next. */
  private readonly latest = new Map<string, string>();

  constructor(
    private readonly ctx: ExtensionContext,
    private readonly hooks: RunnerHooks,
    private readonly link: Link,
    private readonly target: Target,
  ) {}

  /** Takes new entries or, for a sidecar that knows of none, all. */
  report(entries: SessionEntry[], areNew: boolean): void {
    const [entryIds, outdated]: [string[], string[]] = [[], []];
    for (const entry of entries) {
      if (entry.type === "custom_message") {
        const earlier = this.latest.get(entry.customType);
        if (earlier && areNew) outdated.push(earlier);
        this.latest.delete(entry.customType);
      }
      if (!this.hasRenderer(entry)) continue;
      entryIds.push(entry.id);
      if (entry.type === "custom_message") this.latest.set(entry.customType, entry.id);
    }
    if (entryIds.length + outdated.length > 0)
      this.link.notify("render/available", { ...this.target, entryIds, outdated });
  }

  async render({ file, entryIds }: RenderParams): Promise<Rendered> {
    const find = file ? await readEntries(file) : (id: string) => this.ctx.sessionManager.getEntry(id);
    const entries: RenderedEntry[] = [];
    for (const id of entryIds) {
      await nextTurn(); // so that the terminal keeps answering
      const entry = find(id);
      const rendered = entry && this.hasRenderer(entry) ? this.renderEntry(entry, find) : undefined;
      if (rendered) entries.push(rendered);
    }
    return { entries };
  }

  private hasRenderer(entry: SessionEntry): boolean {
    const { runner } = this.hooks;
    if (entry.type === "custom") return Boolean(runner?.getEntryRenderer?.(entry.customType));
    if (entry.type === "custom_message") {
      const { display, customType } = entry;
      return display && customType !== SHELL_MESSAGE_TYPE && Boolean(runner?.getMessageRenderer?.(customType));
    }
    const result = resultIn(entry);
    return Boolean(result && toolRenderers(runner, result.toolName));
  }

  private renderEntry(entry: SessionEntry, find: FindEntry): RenderedEntry | undefined {
    try {
      const lines = this.draw(entry, find);
      const [callId, isMessage] = [resultIn(entry)?.toolCallId, entry.type === "custom_message"];
      return lines && { entryId: entry.id, callId, isMessage, ...lines };
    } catch {
      return undefined; // the page shows it as it shows any other
    }
  }

  private draw(entry: SessionEntry, find: FindEntry): Lines | undefined {
    const { runner } = this.hooks;
    const { theme } = this.ctx.ui;
    if (entry.type === "custom") {
      const renderer = runner?.getEntryRenderer(entry.customType);
      return drawLines((expanded) => renderer?.(entry, { expanded, keyText, keyHint }, theme));
    }
    if (entry.type === "custom_message") {
      const { customType, content, display, details } = entry;
      const timestamp = Date.parse(entry.timestamp);
      const message = { role: "custom" as const, customType, content, display, details, timestamp };
      const renderer = runner?.getMessageRenderer(customType);
      return drawLines((expanded) => renderer?.(message, { expanded, outputPad: 0, keyText, keyHint }, theme));
    }
    const result = resultIn(entry);
    const renderers = result && toolRenderers(runner, result.toolName);
    if (!renderers) return undefined;
    const { toolName: tool, toolCallId: id } = result;
    const view = new CallView({ id, tool, args: argumentsOf(id, entry, find) ?? {} }, renderers, this.ctx.cwd);
    view.updateResult(result);
    return view.lines();
  }
}

function resultIn(entry: SessionEntry): ToolResultMessage | undefined {
  return entry.type === "message" && entry.message.role === "toolResult" ? entry.message : undefined;
}

/** Finds them in the reply that a result follows. */
function argumentsOf(callId: string, result: SessionEntry, find: FindEntry): Record<string, unknown> | undefined {
  for (let entry = find(result.parentId ?? ""); entry; entry = find(entry.parentId ?? "")) {
    if (entry.type !== "message" || entry.message.role !== "assistant") continue;
    const calls = entry.message.content.filter((block) => block.type === "toolCall");
    return calls.find(({ id }) => id === callId)?.arguments;
  }
  return undefined;
}

/** Not `SessionManager.open`, which may write to the file. */
async function readEntries(file: string): Promise<FindEntry> {
  const entries = parseSessionEntries(await readFile(file, "utf8")).filter((entry) => entry.type !== "session");
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  return (id) => byId.get(id);
}
