/** What the page reads of the model in bridge/chat. docs/http-api.md describes it. */

export interface Instance {
  version: string;
  cwd: string;
  home: string;
  /** The terminal's session, or empty. */
  sessionId: string;
}

export interface Session {
  id: string;
  directory: string;
  title: string;
  time: { created: number; updated: number };
  summary: { tokens: number; cost: number };
  status: "idle" | "running" | "error";
  revert?: { messageID: string };
  holder?: { kind: "terminal" | "worker"; pid: number; here: boolean };
}

export type Status = { type: "idle" | "busy" } | { type: "retry"; attempt: number; message: string; next: number };

export type Delivery = "steer" | "followUp";

export interface SessionState {
  sessionID: string;
  status: Status;
  model?: ModelRef;
  thinking?: string;
  thinkingLevels: string[];
  queue: { id: string; text: string; delivery: Delivery }[];
  compacting: boolean;
  waiting?: { kind: string; title?: string };
  /** After a compaction, Pi does not know the use until the next reply. */
  context?: { tokens: number | null; contextWindow: number; percent: number | null };
  untrusted: boolean;
}

export interface ModelRef {
  providerID: string;
  modelID: string;
}

export interface Provider {
  id: string;
  name: string;
  models: Record<string, { id: string; name: string; limit: { context: number }; variants?: Record<string, unknown> }>;
}

export interface Command {
  name: string;
  description?: string;
}

export interface Message {
  info: MessageInfo;
  parts: Part[];
}

export interface MessageInfo {
  id: string;
  sessionID: string;
  role: "user" | "assistant";
  kind?: "bash" | "custom" | "compaction" | "branch-summary" | "damage";
  time: { created: number; completed?: number };
  selections?: SentSelection[];
  modelID?: string;
  cost?: number;
  tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
  finish?: string;
  error?: Failure;
}

export interface SentSelection {
  mention: string;
  surface: string;
  document: string;
  path: string;
  elements: string[];
}

export interface Failure {
  name: string;
  data: { message: string };
}

export function isAbort(failure: Failure): boolean {
  return failure.name === "MessageAbortedError";
}

interface PartBase {
  id: string;
  sessionID: string;
  messageID: string;
  /** Cut short, or without its images. */
  deferred?: boolean;
}

export interface TextPart extends PartBase {
  type: "text" | "reasoning";
  text: string;
}

export interface FilePart extends PartBase {
  type: "file";
  mime: string;
  filename?: string;
  url?: string;
}

export interface ToolPart extends PartBase {
  type: "tool";
  tool: string;
  state: {
    status: "pending" | "running" | "completed" | "error";
    input: Record<string, unknown> | null;
    title?: string;
    output?: string;
    error?: string;
    /** Any extension may put anything here. */
    metadata?: Record<string, unknown>;
    attachments?: FilePart[];
  };
}

export type Part = TextPart | FilePart | ToolPart | (PartBase & { type: "step-start" | "step-finish" | "compaction" });

export interface Question {
  id: string;
  sessionID: string;
  kind: "confirm" | "select" | "input" | "editor";
  placeholder?: string;
  prefill?: string;
  questions: { question: string; header: string; options: { label: string }[] }[];
}

export interface TreeNode {
  id: string;
  parentID?: string;
  role: string;
  text: string;
  time: number;
  active: boolean;
}

export interface SearchHit {
  session: Session;
  messageID: string;
  snippet: string;
}

export type NoticeLevel = "info" | "warning" | "error";

interface EventProperties {
  "server.connected": { resumed: boolean };
  "session.created": { info: Session };
  "session.updated": { info: Session };
  "session.deleted": unknown;
  "session.status": { status: Status };
  "session.error": { error: Failure };
  "message.updated": { info: MessageInfo };
  "message.removed": { messageID: string };
  "message.part.updated": { part: Part };
  "message.part.delta": { messageID: string; partID: string; delta: string };
  "message.part.removed": { messageID: string; partID: string };
  "question.asked": Question;
  "question.replied": { requestID: string };
  "question.rejected": { requestID: string };
  "easel.state": SessionState;
  "easel.notice": { level: NoticeLevel; message: string; code?: string };
  "easel.reset": unknown;
  "easel.terminal": { previous: string };
}

export type ServerEvent = {
  [Type in keyof EventProperties]: {
    id: string;
    type: Type;
    properties: EventProperties[Type] & { sessionID: string };
  };
}[keyof EventProperties];
