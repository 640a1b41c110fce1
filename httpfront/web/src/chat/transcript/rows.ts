import type {
  FilePart,
  Message,
  MessageInfo,
  ReasoningPart,
  Rendering,
  TextPart,
  ToolPart,
  TurnChanges,
} from "../../api/wire";

export type Step = ToolPart | ReasoningPart | TextPart;

/** A stretch of the model's work: the steps that it took, then what it said. It may span many messages. */
export interface ReplyRow {
  type: "reply";
  key: string;
  /** The id of the last message that has a part in this row. */
  lastID: string;
  steps: Step[];
  said?: TextPart | FilePart;
  /** Set on the last row of a turn, whose tokens and cost it totals. */
  end?: { info: MessageInfo; tokens: number; cost: number };
}

/** A prompt, or an aside: a message that neither the user nor the model wrote. */
export interface MessageRow {
  type: "prompt" | "aside";
  key: string;
  lastID: string;
  message: Message;
}

/** An entry that only its extension's renderer shows. */
export interface EntryRow {
  type: "entry";
  key: string;
  /** The id of the message that it follows. */
  lastID: string;
  rendering: Rendering;
}

export type Row = ReplyRow | MessageRow | EntryRow;

/** The transcript as the list shows it. A row keeps its key as it grows. */
export function toRows(messages: Message[], entries: Rendering[] = []): Row[] {
  const rows: Row[] = [];
  let turn = { tokens: 0, cost: 0 };
  const following = Map.groupBy(entries, ({ messageID }) => messageID);

  function addEntries(lastID: string): void {
    for (const rendering of following.get(lastID) ?? [])
      rows.push({ type: "entry", key: rendering.id, lastID, rendering });
  }

  function lastReply(info: MessageInfo, key: string, fits: (row: ReplyRow) => boolean): ReplyRow {
    const last = rows.at(-1);
    const row: ReplyRow =
      last?.type === "reply" && !last.end && fits(last) ? last : { type: "reply", key, lastID: "", steps: [] };
    if (row !== last) rows.push(row);
    row.lastID = info.id;
    return row;
  }

  function addMessage(message: Message): void {
    const { info, parts } = message;
    // A compaction comes as two messages, of which the second has the summary.
    if (info.kind === "compaction" && info.role === "user") return;
    if (info.kind || info.role === "user") {
      rows.push({ type: info.kind ? "aside" : "prompt", key: info.id, lastID: info.id, message });
      return;
    }
    for (const part of parts) {
      if ("text" in part && !part.text.trim()) continue;
      const open = () => lastReply(info, part.id, (row) => !row.said);
      if (part.type === "tool" || part.type === "reasoning") open().steps.push(part);
      else if (part.type === "text" || part.type === "file") open().said = part;
    }
    turn = { tokens: turn.tokens + tokensOf(info), cost: turn.cost + (info.cost ?? 0) };
    if (info.error || (info.time.completed && info.finish !== "tool-calls")) {
      lastReply(info, info.id, () => true).end = { info, ...turn };
      turn = { tokens: 0, cost: 0 };
    }
  }

  addEntries("");
  for (const message of messages) {
    addMessage(message);
    addEntries(message.info.id);
  }
  return rows;
}

/** The turns that end with each row, by the row's place. */
export function turnsByRow<Turn extends Pick<TurnChanges, "messageID" | "lastMessageID">>(
  rows: Row[],
  turns: Turn[],
): Map<number, Turn[]> {
  const lastRowOf = ({ messageID, lastMessageID }: Turn) => {
    // Ids ascend along a branch. A turn whose end Easel did not see lasts until the next prompt.
    const isLater = (row: Row) =>
      lastMessageID ? row.lastID > lastMessageID : row.type === "prompt" && row.lastID > messageID;
    const next = rows.findIndex(isLater);
    const last = (next < 0 ? rows.length : next) - 1;
    // The id of background work's turn starts with that of the message before it.
    const lastID = rows[last]?.lastID;
    return lastID && (lastID >= messageID || messageID.startsWith(lastID)) ? last : -1;
  };
  return Map.groupBy(
    turns.filter(({ messageID, lastMessageID = messageID }) => lastMessageID >= (rows[0]?.lastID ?? "")),
    lastRowOf,
  );
}

/** The id of the fold around all the steps of the row with this key. */
export const stepsFoldID = (key: string) => `steps ${key}`;

/** The places of the rows that show a message. One that shows nothing has the row that follows it. */
export function rowsOf(rows: Row[], messageID: string): number[] {
  const first = rows.findIndex(({ lastID }) => lastID >= messageID);
  const hasPart = (row: Row) =>
    row.type === "reply" && [...row.steps, row.said].some((part) => part?.messageID === messageID);
  return rows.flatMap((row, at) => (at === first || hasPart(row) ? at : []));
}

/** The ids of the folds that can hide a message in its row. */
export function foldsOver(row: Row, messageID: string): string[] {
  if (row.type === "entry") return [];
  if (row.type !== "reply") return [messageID, ...row.message.parts.map(({ id }) => id)];
  const steps = row.steps.flatMap((step) => (step.messageID === messageID ? step.id : []));
  return steps.length > 0 ? [stepsFoldID(row.key), ...steps] : [];
}

function tokensOf({ tokens }: MessageInfo): number {
  return tokens ? tokens.input + tokens.output + tokens.reasoning + tokens.cache.read + tokens.cache.write : 0;
}
