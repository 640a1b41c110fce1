/** What the readers of subagent packages share. Each tells what one package is running, in the same terms. */
import { randomUUID } from "node:crypto";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { RunningCall, RunningCalls } from "../calls.ts";
import type { Subagent } from "../protocol.ts";
import { within } from "../wire.ts";

const REPLY_TIMEOUT = 5000;

export interface Reading extends Pick<Subagent, "id" | "label" | "state" | "step" | "cost" | "file"> {
  /** The call that started it. */
  call?: RunningCall;
  /** Its messages so far, if it has no file. */
  messages?: unknown[];
  /** Set if its package can stop it alone. */
  stop?(): Promise<void>;
}

/** Starts to follow a package. The function that it returns lists the subagents, oldest first, and is called often. */
export type Reader = (pi: ExtensionAPI, calls: RunningCalls) => () => Reading[];

export const isActive = ({ state }: Pick<Reading, "state">): boolean => state === "queued" || state === "running";

/** The parts of Pi's messages that tell a step. */
export interface StepMessage {
  role: string;
  content?: string | { type: string; name?: string; arguments?: Record<string, unknown> }[];
}

/** The tool that a conversation is waiting for, with its main argument. */
export function currentStep(messages: readonly StepMessage[] = []): string | undefined {
  const last = messages.at(-1);
  if (last?.role !== "assistant" || !Array.isArray(last.content)) return undefined;
  const call = last.content.find(({ type }) => type === "toolCall");
  return describeStep(
    call?.name,
    Object.values(call?.arguments ?? {}).find((value) => typeof value === "string"),
  );
}

export const describeStep = (tool: string | undefined, argument = ""): string | undefined =>
  tool && `${tool} ${argument}`.trim();

interface BusReply {
  success?: boolean;
  error?: string | { message?: string };
}

/** Makes a request on Pi's event bus. Both packages answer on a channel that ends with the request's id. */
export async function requestOnBus(
  pi: ExtensionAPI,
  channel: string,
  replyChannel: string,
  request: object,
): Promise<void> {
  const requestId = randomUUID();
  const replied = Promise.withResolvers<BusReply>();
  const stopListening = pi.events.on(`${replyChannel}:${requestId}`, (reply) => replied.resolve(reply as BusReply));
  pi.events.emit(channel, { ...request, requestId });
  const { success, error } = (await within(REPLY_TIMEOUT, replied.promise).finally(stopListening)) ?? {};
  if (!success) throw new Error((typeof error === "object" ? error.message : error) ?? "Its package did not answer.");
}

/** A child as a call's details describe it. Its index is its place among the call's children. */
export type CallChild = Omit<Reading, "id" | "call"> & { index: number };

/** Follows the children that a tool waits for, and that it describes in the details of its updates and its result. */
export function followCallChildren<Details>(
  pi: ExtensionAPI,
  calls: RunningCalls,
  tool: string,
  childrenIn: (details: Details, hasEnded: boolean) => CallChild[],
): () => Reading[] {
  const children = new Map<string, Reading>();
  /** Unlike `calls`, this still has a call as its end is reported. */
  const started = new Map<string, RunningCall | undefined>();

  function take(call: RunningCall | undefined, details: Details, hasEnded: boolean): void {
    try {
      for (const { index, ...child } of childrenIn(details, hasEnded)) {
        const id = `${call?.entryId}:${call?.id}:${index}`;
        children.set(id, { ...child, id, call });
      }
    } catch {
      // These are the details of another package's tool with the same name.
    }
  }

  pi.on("tool_execution_start", ({ toolName, toolCallId }) => {
    if (toolName === tool) started.set(toolCallId, calls.get(toolCallId));
  });
  pi.on("tool_execution_update", ({ toolCallId, partialResult }) => {
    if (started.has(toolCallId)) take(started.get(toolCallId), partialResult?.details, false);
  });
  pi.on("tool_execution_end", ({ toolCallId, result }) => {
    const call = started.get(toolCallId);
    if (!started.delete(toolCallId)) return;
    take(call, result?.details, true);
    for (const child of children.values()) if (child.call === call && isActive(child)) child.state = "stopped";
  });
  return () => [...children.values()];
}
