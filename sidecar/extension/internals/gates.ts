/** Puts what Easel is about to do to other extensions' guards, by the events that Pi's own tools and `!command` fire. */
import { isDeepStrictEqual } from "node:util";
import type { ToolCallEvent, UserBashEvent, UserBashEventResult } from "@earendil-works/pi-coding-agent";
import type { RunnerHooks } from "./runner.ts";

/** A call of one of Pi's own tools that stands for a call of Easel's. */
export interface EquivalentCall {
  toolName: string;
  toolCallId: string;
  parentToolCallId: string;
  input: Record<string, string>;
}

export type Verdict =
  | { type: "allowed" }
  | { type: "blocked"; reason: string }
  /** A gate has changed the call, as one does that wraps commands in a sandbox. Easel cannot run it that way. */
  | { type: "rewritten" }
  | { type: "unreachable" };

const equivalentCalls = new WeakSet<object>();

/** Whether a `tool_call` event is one of ours, after which no tool runs. */
export const isEquivalentCall = (event: ToolCallEvent): boolean => equivalentCalls.has(event);

/** Asks every `tool_call` gate, and runs nothing. As in Pi, a gate that throws blocks the call. */
export async function askGates({ runner }: RunnerHooks, call: EquivalentCall): Promise<Verdict> {
  if (!runner?.emitToolCall) return { type: "unreachable" };
  const event: ToolCallEvent = { type: "tool_call", ...call, input: { ...call.input } };
  equivalentCalls.add(event);
  const result = await runner.emitToolCall(event);
  if (result?.block) return { type: "blocked", reason: result.reason ?? "an extension has blocked it" };
  return { type: isDeepStrictEqual(event.input, call.input) ? "allowed" : "rewritten" };
}

export const canFireUserBash = ({ runner }: RunnerHooks): boolean => Boolean(runner?.emitUserBash);

/** Lets other extensions run a `!command` their own way, or answer in its place. */
export async function fireUserBash(
  { runner }: RunnerHooks,
  event: Omit<UserBashEvent, "type">,
): Promise<UserBashEventResult | undefined> {
  return runner?.emitUserBash?.({ type: "user_bash", ...event });
}
