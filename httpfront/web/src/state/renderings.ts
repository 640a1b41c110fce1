import { createStore } from "zustand";
import { api } from "../api/routes";
import type { Rendering, ServerEvent } from "../api/wire";
import { firstID, lastID, type Transcript } from "./transcript";

export interface Drawn {
  /** Those of calls and messages, by `placeOf`. */
  byPlace: ReadonlyMap<string, Rendering>;
  /** Those of entries that only follow a message. */
  entries: Rendering[];
}

/** A call's partial lines have a place of their own, since they may arrive after its final ones. */
export const placeOf = (messageID: string, callID = "", isPartial = false) => `${isPartial} ${messageID} ${callID}`;

/** What other extensions draw for the loaded part of a transcript. */
export class Renderings {
  readonly store = createStore<Drawn>(() => ({ byPlace: new Map(), entries: [] }));
  /** The oldest message for which they have been fetched. It is empty for the start of the session. */
  private oldest?: string;

  constructor(
    private readonly sessionID: string,
    private readonly transcript: Transcript,
  ) {
    transcript.messages.store.subscribe(() => this.loadOlder());
    transcript.excerpt.subscribe((excerpt) => excerpt && this.load(firstID(excerpt), lastID(excerpt)));
  }

  /** Fetches them again once the transcript has been. */
  invalidate(): void {
    this.oldest = undefined;
  }

  /** Drops the entries, which may be those of a branch that has been left. */
  reset(): void {
    if (this.store.getState().entries.length > 0) this.store.setState({ entries: [] });
  }

  apply({ type, properties }: ServerEvent): void {
    if (type === "easel.rendered") this.add(properties.renderings);
  }

  private loadOlder(): void {
    const messages = this.transcript.messages.value;
    const from = messages?.hasOlder ? firstID(messages) : "";
    if (!messages || (this.oldest !== undefined && from >= this.oldest)) return;
    this.load(from, this.oldest);
    this.oldest = from;
  }

  private load(from: string, to?: string): void {
    // Without them, the transcript shows those steps as it shows any other.
    api.renderings(this.sessionID, from, to).then(
      (renderings) => this.add(renderings),
      () => {},
    );
  }

  private add(added: Rendering[]): void {
    if (added.length === 0) return;
    const before = this.store.getState();
    const [byPlace, entries] = [new Map(before.byPlace), new Map(before.entries.map((entry) => [entry.id, entry]))];
    for (const rendering of added) {
      if (rendering.callID || rendering.isMessage)
        byPlace.set(placeOf(rendering.messageID, rendering.callID, rendering.isPartial), rendering);
      else entries.set(rendering.id, rendering);
    }
    this.store.setState({ byPlace, entries: entries.size > 0 ? [...entries.values()] : before.entries });
  }
}
