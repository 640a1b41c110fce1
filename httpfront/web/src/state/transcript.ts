import type { Message, Part, ServerEvent } from "../api/chat";
import { api } from "../api/routes";
import { type Fetched, Mirror } from "./mirror";

export interface Messages {
  /** The end of the active branch, in ascending order of id. */
  list: Message[];
  hasOlder: boolean;
}

const firstPage = 30;
const olderPage = 100;
const seekingPage = 500;

/** The loaded part of a session's transcript. */
export class Transcript {
  readonly mirror: Mirror<Messages> = new Mirror(() => this.fetchNewest(), reduce);
  private loadingOlder?: Promise<void>;

  constructor(private readonly sessionID: string) {}

  loadOlder(limit = olderPage): Promise<void> {
    this.loadingOlder ??= this.fetchOlder(limit).finally(() => {
      this.loadingOlder = undefined;
    });
    return this.loadingOlder;
  }

  /** Loads back to where the message is, or would be if it were on this branch. */
  async reach(messageID: string, signal: AbortSignal): Promise<void> {
    while (!signal.aborted && this.mirror.value?.hasOlder && messageID < (this.firstID() ?? "")) {
      await this.loadOlder(seekingPage);
    }
  }

  private firstID(): string | undefined {
    return this.mirror.value?.list[0]?.info.id;
  }

  // A message determines all that came before it, so older pages stay valid if the new one starts within them.
  private async fetchNewest(): Promise<Fetched<Messages>> {
    const { messages, hasOlder, eventID } = await api.page(this.sessionID, firstPage);
    const known = this.mirror.value;
    const joint = known?.list.findIndex(({ info }) => info.id === messages[0]?.info.id) ?? -1;
    if (!known || joint < 0) return { value: { list: messages, hasOlder }, eventID };
    return { value: { list: [...known.list.slice(0, joint), ...messages], hasOlder: known.hasOlder }, eventID };
  }

  private async fetchOlder(limit: number): Promise<void> {
    const before = this.firstID();
    if (!before || !this.mirror.value?.hasOlder) return;
    const { messages, hasOlder } = await api.page(this.sessionID, limit, before);
    if (before !== this.firstID()) return;
    this.mirror.update(({ list }) => ({ list: [...messages, ...list], hasOlder }));
  }
}

function reduce(messages: Messages, { type, properties }: ServerEvent): Messages {
  const { list, hasOlder } = messages;
  switch (type) {
    case "message.updated": {
      const { info } = properties;
      if (hasOlder && info.id < (list[0]?.info.id ?? "")) return messages;
      const parts = list.findLast((message) => message.info.id === info.id)?.parts ?? [];
      return { list: upsert(list, { info, parts }, (message) => message.info.id), hasOlder };
    }
    case "message.removed":
      return { list: list.filter(({ info }) => info.id !== properties.messageID), hasOlder };
    case "message.part.updated":
      return withParts(messages, properties.part.messageID, (parts) => upsert(parts, properties.part, ({ id }) => id));
    case "message.part.removed":
      return withParts(messages, properties.messageID, (parts) => parts.filter(({ id }) => id !== properties.partID));
    case "message.part.delta":
      return withParts(messages, properties.messageID, (parts) =>
        parts.map((part) =>
          part.id === properties.partID && "text" in part ? { ...part, text: part.text + properties.delta } : part,
        ),
      );
    default:
      return messages;
  }
}

function withParts(messages: Messages, messageID: string, change: (parts: Part[]) => Part[]): Messages {
  const at = messages.list.findLastIndex(({ info }) => info.id === messageID);
  const message = messages.list[at];
  if (!message) return messages;
  return { list: messages.list.with(at, { ...message, parts: change(message.parts) }), hasOlder: messages.hasOlder };
}

function upsert<T>(sorted: T[], item: T, idOf: (item: T) => string): T[] {
  const at = sorted.findLastIndex((other) => idOf(other) < idOf(item)) + 1;
  const next = sorted[at];
  return sorted.toSpliced(at, next && idOf(next) === idOf(item) ? 1 : 0, item);
}
