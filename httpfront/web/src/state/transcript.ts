import { createStore } from "zustand";
import { api } from "../api/routes";
import type { Message, Part, ServerEvent } from "../api/wire";
import { type Fetched, LiveQuery } from "./live-query";

export interface Messages {
  /** The end of the active branch, in ascending order of id. */
  list: Message[];
  hasOlder: boolean;
}

const firstPage = 30;
const olderPage = 100;

/** The loaded part of a session's transcript. */
export class Transcript {
  readonly messages: LiveQuery<Messages> = new LiveQuery(() => this.fetchNewest(), reduce);
  /** An earlier stretch that a link has led to. It is shown in place of `messages`, until it has grown to meet them. */
  readonly excerpt = createStore<Messages | undefined>(() => undefined);
  private loading?: Promise<void>;

  constructor(private readonly sessionID: string) {}

  loadOlder(): Promise<void> {
    return this.loadOnce(() => this.fetchOlder());
  }

  loadNewer(): Promise<void> {
    return this.loadOnce(() => this.fetchNewer());
  }

  /** Loads the place where the message is, or would be if it were on this branch. */
  async reach(messageID: string, signal: AbortSignal): Promise<void> {
    const newest = this.messages.value;
    if (!newest?.hasOlder || messageID >= firstID(newest)) return this.leaveExcerpt();
    const { messages, hasOlder } = await api.page(this.sessionID, firstPage, { around: messageID });
    if (!signal.aborted) this.showExcerpt({ list: messages, hasOlder });
  }

  leaveExcerpt(): void {
    this.excerpt.setState(undefined, true);
  }

  /** Drops the older pages of a long stretch, so that keeping it takes little memory. */
  keepOnlyNewest(): void {
    this.leaveExcerpt();
    this.messages.update((all) =>
      all.list.length > olderPage ? { list: all.list.slice(-firstPage), hasOlder: true } : all,
    );
  }

  private loadOnce(load: () => Promise<void>): Promise<void> {
    this.loading ??= load().finally(() => {
      this.loading = undefined;
    });
    return this.loading;
  }

  private showExcerpt(excerpt: Messages): void {
    const joint = firstID(this.messages.value);
    if (lastID(excerpt) < joint) {
      this.excerpt.setState(excerpt, true);
      return;
    }
    const earlier = excerpt.list.filter(({ info }) => info.id < joint);
    if (earlier.length > 0)
      this.messages.update(({ list }) => ({ list: [...earlier, ...list], hasOlder: excerpt.hasOlder }));
    this.leaveExcerpt();
  }

  // A message determines all that came before it, so older pages stay valid if the new one starts within them.
  private async fetchNewest(): Promise<Fetched<Messages>> {
    const { messages, hasOlder, eventID } = await api.page(this.sessionID, firstPage);
    const known = this.messages.value;
    const joint = known?.list.findIndex(({ info }) => info.id === messages[0]?.info.id) ?? -1;
    if (joint < 0) this.leaveExcerpt();
    if (!known || joint < 0) return { value: { list: messages, hasOlder }, eventID };
    return { value: { list: [...known.list.slice(0, joint), ...messages], hasOlder: known.hasOlder }, eventID };
  }

  private async fetchOlder(): Promise<void> {
    const shown = () => this.excerpt.getState() ?? this.messages.value;
    const before = firstID(shown());
    if (!before || !shown()?.hasOlder) return;
    const { messages, hasOlder } = await api.page(this.sessionID, olderPage, { before });
    if (before !== firstID(shown())) return;
    const extend = ({ list }: Messages) => ({ list: [...messages, ...list], hasOlder });
    const excerpt = this.excerpt.getState();
    if (excerpt) this.showExcerpt(extend(excerpt));
    else this.messages.update(extend);
  }

  private async fetchNewer(): Promise<void> {
    const excerpt = this.excerpt.getState();
    if (!excerpt) return;
    const around = lastID(excerpt);
    const { messages } = await api.page(this.sessionID, 2 * olderPage, { around });
    const newer = messages.filter(({ info }) => info.id > around);
    if (excerpt === this.excerpt.getState()) this.showExcerpt({ ...excerpt, list: [...excerpt.list, ...newer] });
  }
}

export const firstID = (messages: Messages | undefined) => messages?.list[0]?.info.id ?? "";
export const lastID = (messages: Messages) => messages.list.at(-1)?.info.id ?? "";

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

function withParts(messages: Messages, messageID: string, update: (parts: Part[]) => Part[]): Messages {
  const at = messages.list.findLastIndex(({ info }) => info.id === messageID);
  const message = messages.list[at];
  if (!message) return messages;
  return { list: messages.list.with(at, { ...message, parts: update(message.parts) }), hasOlder: messages.hasOlder };
}

function upsert<T>(sorted: T[], item: T, idOf: (item: T) => string): T[] {
  const at = sorted.findLastIndex((other) => idOf(other) < idOf(item)) + 1;
  const next = sorted[at];
  return sorted.toSpliced(at, next && idOf(next) === idOf(item) ? 1 : 0, item);
}
