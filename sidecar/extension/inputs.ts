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
import type { Mirror } from "./mirror.ts";
import type { Delivery, Detail, PreStepResult, Queued } from "./protocol.ts";
import { activateTools } from "./tools.ts";
import { within } from "./wire.ts";

/** Just past the sidecar's own 600 ms, so that not even a hung one holds a prompt. */
const DEADLINE = 900;
/** An input that has not reached the queue by then was taken by another extension. */
const QUEUEING = 5000;
const SELECTION = "surface-selection";

type Message = ContextWithSystemEvent["messages"][number];
type Stamped = UserMessage & { easelSelection?: Detail };

/** An input on its way to becoming a user message. */
export interface Input {
  id: string;
  text: string;
  at: number;
  /** Set if it arrived during a run. */
  delivery?: Delivery;
  /** Its place in Pi's queue. Other extensions' handlers and the scaling of images come between us and it. */
  place: "coming" | "queued" | "none";
  step: PreStepResult;
}

/** A send of ours, which Pi hands back to us as an input. */
export interface Expected {
  id: string;
  input?: Input;
  delivered?: boolean;
}

/**
 * The pre-step, which Pi has no event for. The selection is read at `input`, when the user sends. It joins the
 * message at `message_start`, after Pi has expanded skills and templates and the message has left the queue.
 */
export class Inputs {
  readonly sending = new AsyncLocalStorage<Expected>();
  private pending: Input[] = [];
  private readonly expected = new WeakMap<Input, Expected>();
  private lastAt = 0;

  constructor(
    private readonly pi: ExtensionAPI,
    private readonly ctx: ExtensionContext,
    private readonly link: Link,
    private readonly mirror: Mirror,
  ) {
    mirror.queue = () => this.queue();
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
      const { mention, images = [], detail } = await this.preStep(randomUUID(), "");
      if (!mention) return undefined;
      const content = [{ type: "text" as const, text: mention }, ...images];
      return { message: { customType: SELECTION, content, display: true, details: detail } };
    });
  }

  private async receive(event: InputEvent): Promise<InputEventResult> {
    // The context outlives the send, and so may surround inputs that are not ours.
    const store = this.sending.getStore();
    const expected = store?.input ? undefined : store;
    const id = expected?.id ?? randomUUID();
    const step = await this.preStep(id, event.text, expected ? undefined : event.images);
    if (step.refused) this.ctx.ui.setEditorText(event.text);
    if (step.refused || step.taken) return { action: "handled" };

    // A message finds its input by time, so two may not share a millisecond.
    if (Date.now() - this.lastAt < 3) await sleep(3);
    this.lastAt = Date.now();
    const delivery = event.streamingBehavior;
    const input: Input = { id, text: event.text, at: this.lastAt, delivery, place: delivery ? "coming" : "none", step };
    this.pending.push(input);
    if (expected) this.expected.set(input, Object.assign(expected, { input }));
    if (!step.images) return { action: "continue" };
    return { action: "transform", text: event.text, images: [...(event.images ?? []), ...step.images] };
  }

  private async preStep(inputId: string, text: string, images?: ImageContent[]): Promise<PreStepResult> {
    this.mirror.sync();
    const asked = this.link.request("agent/pre-step", { ...this.mirror.target, inputId, text, images });
    const step: PreStepResult = (await within(DEADLINE, asked).catch(() => ({}))) ?? {
      warning: "Easel did not answer in time, so the message went without any selection.",
    };
    if (step.tools) activateTools(this.pi);
    if (step.warning) this.ctx.ui.notify(step.warning, "warning");
    return step;
  }

  private deliver(message: Stamped): void {
    if (typeof message.content === "string") message.content = [{ type: "text", text: message.content }];
    const block = message.content.find((candidate) => candidate.type === "text");
    const earlier = this.pending.filter(({ at }) => at <= message.timestamp);
    const input = earlier.findLast(({ text }) => text === block?.text) ?? earlier.at(-1);
    if (!input) return;
    this.pending = this.pending.filter((other) => other !== input);
    const expected = this.expected.get(input);
    if (expected) expected.delivered = true;
    if (block && input.step.mention) {
      // Changed in place, which is what shows the mention in the terminal too.
      block.text = withMention(block.text, input.step.mention);
      message.easelSelection = input.step.detail;
    }
    this.mirror.report({ type: "delivered", inputId: input.id });
  }

  /** Extensions cannot see Pi's queue, only whether it is empty. */
  private queue(): Queued[] {
    const filled = this.ctx.hasPendingMessages();
    for (const input of this.pending) {
      const coming = input.place === "coming" && Date.now() - input.at < QUEUEING;
      if (coming && filled) input.place = "queued";
      else if (!coming && !(filled && input.place === "queued")) input.place = "none";
    }
    return this.pending.flatMap(({ id, text, delivery, place }) =>
      delivery && place === "queued" ? { id, text, delivery } : [],
    );
  }
}

/** Pi recognises a skill only at the very start of a message, so there the mention follows it. */
function withMention(text: string, mention: string): string {
  const skill = /^<skill name=.*?\n<\/skill>(?:\n\n|$)/s.exec(text)?.[0] ?? "";
  const rest = text.slice(skill.length);
  return `${skill && `${skill.trimEnd()}\n\n`}${mention}${rest && ` ${rest}`}`;
}

/** Puts each stored detail after its message, for the model alone. With none, Pi's request stays as it was. */
export function expandDetails({ messages }: ContextWithSystemEvent): { messages: Message[] } | undefined {
  const expanded = messages.flatMap((message): Message[] => {
    const content = detailOf(message)?.text;
    if (typeof content !== "string") return [message];
    return [message, { role: "custom", customType: SELECTION, content, display: false, timestamp: message.timestamp }];
  });
  return expanded.length > messages.length ? { messages: expanded } : undefined;
}

function detailOf(message: Message): Detail | undefined {
  if (message.role === "user") return (message as Stamped).easelSelection;
  return message.role === "custom" && message.customType === SELECTION ? (message.details as Detail) : undefined;
}
