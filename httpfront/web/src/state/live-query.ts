import { createStore, useStore } from "zustand";
import type { ServerEvent } from "../api/wire";

export interface Fetched<T> {
  value: T;
  /** The last event that the value contains. Leave it out if events may be applied twice. */
  eventID?: string;
}

interface Snapshot<T> {
  value?: T;
  /** Why the last fetch failed. An earlier value stays. */
  error?: unknown;
}

/** Updates of parts are drawn this often at most, which leaves the main thread to the user's typing. */
const partInterval = 50;

/**
 * Something that the server holds, fetched once and then kept current by events. Events that arrive during a fetch
 * are applied again to its result, and those that the result already contains are skipped, whenever they arrive.
 */
export class LiveQuery<T> {
  readonly store = createStore<Snapshot<T>>(() => ({}));
  value?: T;
  private contains?: string;
  /** For each fetch under way, oldest first, the events since it began. */
  private readonly fetches: ServerEvent[][] = [];
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly fetch: () => Promise<Fetched<T>>,
    private readonly reduce: (value: T, event: ServerEvent) => T,
  ) {}

  /** Calls may overlap. The result of one never replaces that of a later one. */
  async refresh(): Promise<void> {
    const events: ServerEvent[] = [];
    this.fetches.push(events);
    const result = await this.fetch().catch((error: unknown) => ({ error }));
    if (!this.fetches.includes(events)) return;
    this.fetches.splice(0, this.fetches.indexOf(events) + 1);
    if ("error" in result) return this.store.setState(result);
    this.contains = result.eventID;
    this.value = events.filter((event) => this.isNew(event)).reduce(this.reduce, result.value);
    this.store.setState({ value: this.value, error: undefined });
  }

  apply(event: ServerEvent): void {
    for (const events of this.fetches) events.push(event);
    if (this.value === undefined || !this.isNew(event)) return;
    this.value = this.reduce(this.value, event);
    if (event.type.startsWith("message.part.")) this.timer ??= setTimeout(() => this.publish(), partInterval);
    else this.publish();
  }

  update(next: (value: T) => T): void {
    if (this.value === undefined) return;
    this.value = next(this.value);
    this.publish();
  }

  private publish(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.value !== this.store.getState().value) this.store.setState({ value: this.value });
  }

  // An id is EPOCH-NUMBER. Another epoch is another run of the sidecar, whose first event causes a refresh.
  private isNew({ id }: ServerEvent): boolean {
    if (!this.contains) return true;
    const epoch = this.contains.slice(0, this.contains.lastIndexOf("-") + 1);
    return id.startsWith(epoch) && Number(id.slice(epoch.length)) > Number(this.contains.slice(epoch.length));
  }
}

const nothing = createStore<Snapshot<never>>(() => ({}));

export function useLiveQuery<T>(query: LiveQuery<T> | undefined): Snapshot<T> {
  return useStore(query?.store ?? nothing);
}
