import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type AssistantMessageEvent, getSupportedThinkingLevels } from "@earendil-works/pi-ai";
import {
  type ExtensionAPI,
  type ExtensionContext,
  hasTrustRequiringProjectResources,
  type SessionEntry,
} from "@earendil-works/pi-coding-agent";
import type { Link } from "./link.ts";
import { followNestedCalls, type NestedCall } from "./nested-calls.ts";
import type { ModelRef, Progress, Queued, State, Target } from "./protocol.ts";

/** Polling finds what Pi has no event for: a `!bash` run, an idle custom message, a dequeued prompt, a widget. */
const POLL_INTERVAL = 200;

/** A running tool's result so far. */
interface ToolProgress {
  content?: unknown;
  nestedCalls?: { calls: NestedCall[] };
}

export function currentModel({ model }: ExtensionContext): ModelRef | undefined {
  return model && model.id !== "unknown" ? { providerID: model.provider, modelID: model.id } : undefined;
}

/** With a relative `sessionDir`, Pi's paths are relative to its own working folder, which is not the sidecar's. */
export function absoluteIfExists(file: string | undefined): string | undefined {
  return file && existsSync(file) ? resolve(file) : undefined;
}

/** Reports one session's state and progress to the sidecar. It never makes Pi wait. */
export class SessionReporter {
  readonly target: Target;
  queue: () => Queued[] = () => [];
  /** Each adds its part to the state. */
  readonly sources: (() => Partial<State>)[] = [];
  /** Takes the entries that Pi has just stored or, for a new sidecar, all. */
  onEntries: (entries: SessionEntry[], areNew: boolean) => void = () => {};
  waiting: State["waiting"];
  /** False once Pi has left the session, when its context throws. */
  open = true;

  private running = false;
  private autoCompacting = false;
  private relayingAll = false;
  private sentState = "";
  private sentEntries = 0;
  /** The newest entry that `onEntries` has had, and how many that makes. */
  private passedOn: { lastId?: string; count: number } | undefined;
  /** The costly part of the state, which depends only on the leaf and the model. */
  private leafState: Pick<State, "file" | "lastId" | "context"> & { key?: string } = {};
  /** The current reply's progress, kept to send again if the sidecar restarts before the reply is saved. */
  private reply: Progress[] = [];
  private readonly tools = new Map<string, Progress & { message: ToolProgress }>();
  private readonly timer = setInterval(() => this.sync(), POLL_INTERVAL).unref();

  constructor(
    private readonly pi: ExtensionAPI,
    private readonly ctx: ExtensionContext,
    private readonly link: Link,
  ) {
    this.target = { sessionId: ctx.sessionManager.getSessionId() };
    this.listen();
  }

  /** True while Pi would lose a prompt: it is busy, but with no run to queue it in. */
  get compacting(): boolean {
    return !this.ctx.isIdle() && (!this.running || this.autoCompacting);
  }

  get compactingBeforeRun(): boolean {
    return this.autoCompacting && !this.running;
  }

  announce(): void {
    const { ctx } = this;
    const sessionDir = ctx.sessionManager.getSessionDir();
    const { retry } = this.pi.getSettings();
    [this.sentEntries, this.sentState, this.passedOn] = [0, "", undefined];
    this.link.notify("session/started", {
      ...this.state(),
      cwd: ctx.cwd,
      sessionDir: sessionDir && resolve(sessionDir),
      created: Date.parse(ctx.sessionManager.getHeader()?.timestamp ?? "") || Date.now(),
      trusted: hasTrustRequiringProjectResources(ctx.cwd) ? ctx.isProjectTrusted() : undefined,
      retryDelay: retry?.baseDelayMs,
      maxRetryDelay: retry?.maxAgentDelayMs,
    });
    this.sync();
    for (const progress of [...this.reply, ...this.tools.values()]) this.sendProgress(progress);
  }

  /** Reports the state if it differs from the last report. Called before each event, so that the sidecar gets both in order. */
  sync(): void {
    if (!this.open || !this.link.connected) return;
    try {
      const state = this.state();
      const encoded = JSON.stringify(state);
      if (encoded === this.sentState) return;
      this.sentState = encoded;
      if (this.relaysEntries()) {
        const entries = this.ctx.sessionManager.getEntries();
        for (const entry of entries.slice(this.sentEntries))
          this.link.notify("session/entry", { ...this.target, entry });
        this.sentEntries = entries.length;
      }
      this.link.notify("session/changed", state);
      this.passOnEntries(state.lastId);
    } catch {
      // This also runs on timers, where an exception would end Pi. A context throws once its session is replaced.
    }
  }

  report(progress: Progress): void {
    this.sync();
    this.sendProgress(progress);
  }

  close(): void {
    this.sync();
    this.open = false;
    clearInterval(this.timer);
  }

  /** Sends every entry, now and from now on, because the sidecar cannot read them from the file. */
  relayAllEntries(): void {
    [this.relayingAll, this.sentEntries, this.sentState] = [true, 0, ""];
  }

  sendProgress(progress: Progress): void {
    this.link.notify("session/event", { ...this.target, ...progress });
  }

  private passOnEntries(lastId: string | undefined): void {
    const before = this.passedOn;
    if (before && before.lastId === lastId) return;
    const entries = this.ctx.sessionManager.getEntries();
    this.passedOn = { lastId, count: entries.length };
    this.onEntries(entries.slice(before?.count), before !== undefined);
  }

  private relaysEntries(): boolean {
    return !this.leafState.file || this.relayingAll || this.link.recording;
  }

  private state(): State {
    const { ctx } = this;
    const session = ctx.sessionManager;
    const leafId = session.getLeafId() ?? undefined;
    const model = currentModel(ctx);
    const key = `${leafId} ${model?.providerID} ${model?.modelID}`;
    if (key !== this.leafState.key) {
      const lastId = session.getEntries().at(-1)?.id;
      this.leafState = {
        key,
        lastId,
        file: absoluteIfExists(session.getSessionFile()),
        context: ctx.getContextUsage(),
      };
    }
    const busy = !ctx.isIdle();
    if (!busy) [this.running, this.autoCompacting] = [false, false];
    const { file, lastId, context } = this.leafState;
    return {
      ...this.target,
      file,
      leafId,
      lastId,
      busy,
      compacting: this.compacting,
      queue: this.queue(),
      waiting: this.waiting,
      ...Object.assign({}, ...this.sources.map((source) => source())),
      model,
      thinking: this.pi.getThinkingLevel(),
      thinkingLevels: model && ctx.model ? getSupportedThinkingLevels(ctx.model) : [],
      context,
    };
  }

  private listen(): void {
    const { pi } = this;
    const sync = (): void => this.sync();
    const start = (): void => {
      [this.running, this.autoCompacting] = [true, false];
      sync();
    };
    const compact = (compacting: boolean) => (): void => {
      this.autoCompacting = compacting;
      sync();
    };
    pi.on("before_agent_start", start);
    pi.on("agent_start", start);
    pi.on("agent_end", () => this.report({ type: "run_end" }));
    pi.on("agent_settled", () => {
      this.reply = [];
      this.tools.clear();
      sync();
    });
    pi.on("session_before_compact", compact(true));
    pi.on("session_compact", compact(false));
    pi.on("session_compact_failed", ({ errorMessage: error }) => {
      compact(false)();
      if (error) this.report({ type: "compaction_failed", error }); // a cancelled one has none
    });
    pi.on("session_tree", sync);
    pi.on("session_info_changed", sync);
    pi.on("ui_prompt_start", ({ kind, title }) => {
      this.waiting = { kind, title: String(title ?? "") };
      sync();
    });
    pi.on("ui_prompt_end", () => {
      this.waiting = undefined;
      sync();
    });

    pi.on("message_start", ({ message }) => {
      if (message.role !== "assistant") return sync();
      const { provider, model, timestamp } = message;
      const progress: Progress = { type: "reply_start", message: { provider, model, timestamp } };
      this.tools.clear();
      this.reply = [progress];
      this.report(progress);
    });
    pi.on("message_update", ({ assistantMessageEvent }) => {
      const progress = progressOf(assistantMessageEvent);
      if (!progress) return;
      this.reply.push(progress);
      this.sendProgress(progress);
    });
    pi.on("message_end", () => {
      this.reply = [];
      setImmediate(sync); // Pi stores the message after its handlers
    });

    const tool = (callId: string, result: Partial<ToolProgress>): void => {
      const message: ToolProgress = { ...this.tools.get(callId)?.message, ...result };
      const progress = { type: "tool" as const, callId, message };
      this.tools.set(callId, progress);
      this.report(progress);
    };
    followNestedCalls(pi, (callId, calls) => tool(callId, { nestedCalls: { calls } }));
    pi.on("tool_execution_start", ({ toolCallId, parentToolCallId }) => {
      if (!parentToolCallId) tool(toolCallId, {});
    });
    pi.on("tool_execution_update", ({ toolCallId, parentToolCallId, partialResult }) => {
      if (!parentToolCallId) tool(toolCallId, { content: partialResult?.content });
    });
  }
}

/** Takes only the delta from an event. Its partial message is the whole reply so far, and may include later deltas. */
function progressOf(event: AssistantMessageEvent): Progress | undefined {
  switch (event.type) {
    case "text_start":
      return { type: "block", index: event.contentIndex, block: { type: "text" } };
    case "thinking_start":
      return { type: "block", index: event.contentIndex, block: { type: "thinking" } };
    case "text_delta":
    case "thinking_delta":
      return { type: "delta", index: event.contentIndex, delta: event.delta };
    case "toolcall_start": {
      const call = event.partial.content[event.contentIndex];
      if (call?.type !== "toolCall") return undefined;
      return { type: "block", index: event.contentIndex, block: { type: "toolCall", id: call.id, name: call.name } };
    }
    case "toolcall_end":
      return { type: "block", index: event.contentIndex, block: event.toolCall };
    default:
      return undefined;
  }
}
