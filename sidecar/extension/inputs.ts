import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ImageContent, UserMessage } from "@earendil-works/pi-ai";
import type {
  ContextWithSystemEvent,
  ExtensionAPI,
  ExtensionContext,
  InputEvent,
  InputEventResult,
} from "@earendil-works/pi-coding-agent";
import type { Link } from "./link.ts";
import type { Delivery, Detail, PreStepParams, PreStepResult, Queued, Send, Target } from "./protocol.ts";
import type { SessionReporter } from "./reporter.ts";
import { sizesOf } from "./request-size.ts";
import { resizeImages } from "./resize.ts";
import { toolActivator } from "./tools.ts";
import { SELECTION_TYPE } from "./turn.ts";
import { messageOf, UNANSWERED, within } from "./wire.ts";

/** A little over the sidecar's own limit of 600 ms, so that even a hung sidecar cannot hold up the terminal. */
const PRE_STEP_TIMEOUT = 900;
/** How long an input may take from its last handler to Pi's queue. After that, another extension has taken it. */
const QUEUE_TIMEOUT = 5000;

type Message = ContextWithSystemEvent["messages"][number];
type MessageWithDetail = UserMessage & {
  easelSelection?: Detail;
  /** Lets a later sidecar see that the input was delivered. bridge/history reads it. */
  easelInput?: { version: 1; id: string };
};

/** An input on its way to becoming a user message. */
export interface Input {
  id: string;
  text: string;
  step: PreStepResult;
  /** Of its own images, and of the pre-step's. */
  imageSizes: number[];
  /** Set if it arrived during a run. */
  delivery?: Delivery;
  ownSend?: OwnSend;
}

/** An input that all handlers have let through. */
interface PassedInput extends Input {
  at: number;
  queueState: "arriving" | "queued" | "none";
}

/** A prompt that we gave to Pi. It comes back to us in an `input` event. */
export interface OwnSend {
  id: string;
  delivery: Delivery;
  hasImages: boolean;
  /** What the model is told about those that have been scaled down. */
  imageNotes?: string[];
  /** Set once it has come back. The async context outlives the send, and later inputs in it are not ours. */
  received?: boolean;
  passed?: PassedInput;
  delivered?: boolean;
  withdrawn?: boolean;
  /** Ends its wait for the pre-step. */
  stopWaiting?: () => void;
}

/**
 * The pre-step, which Pi has no event for. The selection is read at `input`, when the user sends. It joins the
 * message at `message_start`, after Pi has expanded skills and templates and the message has left the queue.
 */
export class Inputs {
  private readonly sending = new AsyncLocalStorage<OwnSend>();
  /** Set inside `aroundHandlers`, to which our own handler leaves its input. */
  private readonly handling = new AsyncLocalStorage<{ input?: Input }>();
  /** Those that may still become messages, by id. */
  private readonly ownSends = new Map<string, OwnSend>();
  private pending: PassedInput[] = [];
  private lastAt = 0;
  /** Set once a page has shown the session, or a client has sent it a prompt. Until then, requests are Pi's alone. */
  isInUse = false;
  private readonly activateTools: (wanted: boolean) => void;

  constructor(
    pi: ExtensionAPI,
    private readonly ctx: ExtensionContext,
    private readonly link: Link,
    private readonly reporter: SessionReporter,
  ) {
    this.activateTools = toolActivator(pi);
    reporter.queue = () => this.queue();
    pi.on("input", (event) => this.receive(event));
    pi.on("message_start", ({ message }) => {
      if (message.role === "user") this.deliver(message);
    });
    pi.on("agent_settled", () => {
      const recent = Date.now() - 60_000;
      if (!ctx.hasPendingMessages()) this.pending = this.pending.filter(({ at }) => at > recent);
    });
    pi.on("before_agent_start", async (event) => {
      if (event.messageType !== "custom") return undefined;
      // Pi resizes the images of a prompt, but not those of a custom message.
      const resizeAll = pi.getSettings().images?.autoResize !== false;
      const step = await this.withResizedImages(await this.preStep(randomUUID(), ""), [], resizeAll);
      this.applyStep(step);
      const { mention, images = [], detail } = step;
      if (!mention) return undefined;
      const content = [{ type: "text" as const, text: mention }, ...images];
      return { message: { customType: SELECTION_TYPE, content, display: true, details: detail } };
    });
  }

  /** Runs `send` so that the input which it causes is known as ours. */
  asOwnSend<T>({ inputId: id, delivery, images = [], imageNotes }: Send, send: (ownSend: OwnSend) => T): T {
    const ownSend: OwnSend = { id, delivery, hasImages: images.length > 0, imageNotes };
    this.ownSends.set(id, ownSend);
    this.isInUse = true;
    return this.sending.run(ownSend, send, ownSend);
  }

  withdraw(ids: string[]): void {
    const queued = this.queue().map(({ id }) => id);
    for (const id of ids) {
      const ownSend = this.ownSends.get(id);
      if (!ownSend || queued.includes(id)) continue;
      ownSend.withdrawn = true;
      ownSend.stopWaiting?.();
    }
  }

  /** The sizes of the images that wait in Pi's queue. */
  queuedImageSizes(): number[] {
    return this.pending.flatMap(({ queueState, imageSizes }) => (queueState === "none" ? [] : imageSizes));
  }

  /** Other extensions' handlers may hold an input for long, so it counts as passed only once they all have run. */
  async aroundHandlers(runHandlers: () => Promise<InputEventResult>): Promise<InputEventResult> {
    const ours: { input?: Input } = {};
    const result = await this.handling.run(ours, runHandlers);
    const dropped = result.action === "handled" || (ours.input && !(await this.pass(ours.input)));
    return dropped ? { action: "handled" } : result;
  }

  private async receive(event: InputEvent): Promise<InputEventResult> {
    const store = this.sending.getStore();
    const ownSend = store?.received ? undefined : store;
    if (ownSend) ownSend.received = true;
    if (ownSend?.withdrawn) return { action: "handled" };
    const id = ownSend?.id ?? randomUUID();
    const answer = await (ownSend ? this.ownPreStep(ownSend, event) : this.preStep(id, event.text, event.images));
    const step = await this.withResizedImages(answer, ownSend?.imageNotes);
    if (ownSend && (ownSend.withdrawn || !this.reporter.open)) return { action: "handled" };
    this.applyStep(step);
    if (step.refused) this.ctx.ui.setEditorText(event.text);
    if (step.refused || step.taken) return { action: "handled" };

    const images = [...(event.images ?? []), ...(step.images ?? [])];
    const input: Input = {
      id,
      text: event.text,
      step,
      imageSizes: sizesOf(images),
      delivery: event.streamingBehavior,
      ownSend,
    };
    const handling = this.handling.getStore();
    if (handling) handling.input = input;
    else if (!(await this.pass(input))) return { action: "handled" };
    if (!step.images) return { action: "continue" };
    return { action: "transform", text: event.text, images };
  }

  /** `earlierNotes` are about the input's own images. */
  private async withResizedImages(
    step: PreStepResult,
    earlierNotes: string[] = [],
    all = false,
  ): Promise<PreStepResult> {
    const { content, notes } = await resizeImages(this.ctx, step.images ?? [], all);
    const resized = { ...step, images: step.images && content };
    if (earlierNotes.length + notes.length === 0) return resized;
    const text = [step.detail?.text ?? [], earlierNotes, notes].flat().join("\n");
    return { ...resized, detail: { version: 1, ...step.detail, text } };
  }

  /** Records that Pi is about to start or queue an input. Returns false if it must not. */
  private async pass(input: Input): Promise<boolean> {
    // A message is matched to its input by timestamp, so two inputs must not share a millisecond.
    if (Date.now() - this.lastAt < 3) await sleep(3);
    const { ownSend } = input;
    if (ownSend?.withdrawn || !this.reporter.open) return !ownSend;
    this.lastAt = Date.now();
    const delivery = this.ctx.isIdle() ? undefined : (input.delivery ?? ownSend?.delivery);
    const passed: PassedInput = { ...input, delivery, at: this.lastAt, queueState: delivery ? "arriving" : "none" };
    this.pending.push(passed);
    if (ownSend) ownSend.passed = passed;
    return true;
  }

  /** The pre-step of an input for which someone may be waiting at the terminal. */
  private async preStep(inputId: string, text: string, images?: ImageContent[]): Promise<PreStepResult> {
    const answer = this.askSidecar({ inputId, text, images, imageSizes: images && sizesOf(images) }).catch((error) =>
      // If no sidecar was running, the chip was not shown either, and the message stays as Pi made it.
      messageOf(error) === UNANSWERED ? withoutSelection("sidecar-error") : {},
    );
    const step = await within(PRE_STEP_TIMEOUT, answer);
    if (step) return step;
    this.link.notify("agent/pre-step-timeout", { ...this.reporter.target, inputId });
    return withoutSelection("sidecar-timeout");
  }

  /** The sidecar holds the notes and the selection of a prompt that it has sent, so this has no time limit. */
  private ownPreStep(ownSend: OwnSend, { text, images }: InputEvent): Promise<PreStepResult> {
    return new Promise((resolve) => {
      ownSend.stopWaiting = () => resolve({});
      const input = { inputId: ownSend.id, text, imageSizes: images && sizesOf(images) };
      this.askSidecar(input).then(resolve, () => resolve(withoutSelection("sidecar-error")));
    });
  }

  private async askSidecar(input: Omit<PreStepParams, keyof Target>): Promise<PreStepResult> {
    this.reporter.sync();
    const textOnly = this.ctx.model?.input?.includes("image") === false || undefined;
    return this.link.request("agent/pre-step", { ...this.reporter.target, ...input, textOnly });
  }

  private applyStep({ tools, warning }: PreStepResult): void {
    this.isInUse ||= tools === true;
    this.activateTools(tools === true);
    if (warning) this.ctx.ui.notify(warning, "warning");
  }

  private deliver(message: MessageWithDetail): void {
    if (typeof message.content === "string") message.content = [{ type: "text", text: message.content }];
    const block = message.content.find((candidate) => candidate.type === "text");
    const earlier = this.pending.filter(({ at }) => at <= message.timestamp);
    const input = earlier.findLast(({ text }) => text === block?.text) ?? earlier.at(-1);
    if (!input) return;
    this.pending = this.pending.filter((other) => other !== input);
    this.ownSends.delete(input.id);
    const { ownSend } = input;
    if (ownSend) ownSend.delivered = true;
    const isFollowed = ownSend || input.delivery || input.step.mention || input.step.detail;
    if (isFollowed) message.easelInput = { version: 1, id: input.id };
    // Changed in place, which is what shows the mention in the terminal too.
    if (block && input.step.mention) block.text = withMention(block.text, input.step.mention);
    if (input.step.detail) message.easelSelection = input.step.detail;
    this.reporter.report({ type: "delivered", inputId: input.id });
    if (ownSend?.withdrawn) this.ctx.abort(); // it was too late to drop it
  }

  /** Extensions cannot see Pi's queue, only whether it is empty. */
  private queue(): Queued[] {
    const filled = this.ctx.hasPendingMessages();
    for (const input of this.pending) {
      if (input.queueState === "arriving" && filled) input.queueState = "queued";
      else if (input.queueState === "arriving" && Date.now() - input.at > QUEUE_TIMEOUT) input.queueState = "none";
      else if (input.queueState === "queued" && !filled) this.leaveQueue(input);
    }
    const queued = this.pending.filter(({ queueState }) => queueState === "queued");
    // Pi compacts before it starts the prompt that has filled the context.
    const starting = this.reporter.compactingBeforeRun && this.pending.findLast(({ delivery }) => !delivery);
    if (starting) queued.unshift(starting);
    return queued.map(({ id, text, delivery = "followUp" }) => ({ id, text, delivery }));
  }

  /** An input leaves the queue to be delivered, to be dropped, or for the terminal's editor. */
  private leaveQueue(input: PassedInput): void {
    input.queueState = "none";
    const { ui, mode } = this.ctx;
    if (mode !== "tui" || !input.text || !ui.getEditorText().includes(input.text)) return;
    this.reporter.sendProgress({ type: "dequeued", inputId: input.id });
    // The editor holds no images, so the sidecar returns such a prompt to the page's draft, whole.
    if (!input.ownSend?.hasImages) return;
    ui.setEditorText(withoutParagraph(ui.getEditorText(), input.text));
    ui.notify("A queued message has an image, so it went back to Easel's composer.", "info");
  }
}

/** Pi puts a blank line between the texts that it moves to its editor. */
function withoutParagraph(text: string, paragraph: string): string {
  return `\n\n${text}\n\n`.replace(`\n\n${paragraph}\n\n`, "\n\n").slice(2, -2);
}

/** Stands in for an answer that did not come. The detail marks the message in the transcript. */
function withoutSelection(dropped: "sidecar-timeout" | "sidecar-error"): PreStepResult {
  const cause = dropped === "sidecar-timeout" ? "did not answer in time" : "did not answer";
  return { warning: `Easel ${cause}, so the message went without any selection.`, detail: { version: 1, dropped } };
}

/** Pi recognises a skill only at the very start of a message, so there the mention follows it. */
function withMention(text: string, mention: string): string {
  const skill = /^<skill name=.*?\n<\/skill>(?:\n\n|$)/s.exec(text)?.[0] ?? "";
  const rest = text.slice(skill.length);
  // Notes end with a blank line.
  const own = rest ? `${mention}${mention.endsWith("\n") ? "" : " "}${rest}` : mention.trimEnd();
  return `${skill && `${skill.trimEnd()}\n\n`}${own}`;
}

/**
 * Puts each stored detail after its message, for the model alone. With none, Pi's request stays as it was.
 * The viewed file is named only where it changes among the messages that the model gets.
 */
export function expandDetails({ messages }: { messages: Message[] }): { messages: Message[] } | undefined {
  let viewedPath: string | undefined;
  const expanded = messages.flatMap((message): Message[] => {
    const { text, viewed } = detailOf(message) ?? {};
    const lines = [text, viewed?.path !== viewedPath && viewed?.text];
    viewedPath = viewed?.path ?? viewedPath;
    const content = lines.filter((line) => typeof line === "string").join("\n");
    if (!content) return [message];
    return [
      message,
      { role: "custom", customType: SELECTION_TYPE, content, display: false, timestamp: message.timestamp },
    ];
  });
  return expanded.length > messages.length ? { messages: expanded } : undefined;
}

function detailOf(message: Message): Detail | undefined {
  if (message.role === "user") return (message as MessageWithDetail).easelSelection;
  return message.role === "custom" && message.customType === SELECTION_TYPE ? (message.details as Detail) : undefined;
}
