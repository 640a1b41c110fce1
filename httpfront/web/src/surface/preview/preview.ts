import type { PreviewStatus } from "../../api/wire";
import type { SurfaceBridge, SurfaceDocument } from "../contract";
import { Store } from "../kit/store";
import { canReach, Frame, PageLeft } from "./frame";
import { type PageInfo, type Picked, type PickerEvents, type Problem, shortcuts } from "./protocol";
import * as untrusted from "./untrusted";

export interface PreviewState extends PageInfo {
  status?: PreviewStatus;
  /** Why the sidecar does not serve it. */
  refusal?: Error;
  /** This browser cannot reach the preview's port. */
  unreachable?: boolean;
  /** The page that is shown has a picker. One that is no HTML, or on another site, has none. */
  hasPicker: boolean;
  /** Counts the pages that have been loaded. */
  loads: number;
  picking: boolean;
  selection?: { picked: Picked[]; address: string; followed: boolean };
  problems: Problem[];
}

/** How long the frame may be silent before its port is tested. */
const silenceMs = 1500;
/** A dev server may take this long over its first page. */
const loadMs = 15_000;

/** An open preview: where the sidecar serves it, the frame that shows it, and what the picker has reported. */
export class Preview extends Store<PreviewState> {
  readonly frame = new Frame((event, detail) => this.receive(event, detail));
  /** The server's own origin. Empty for a file. */
  readonly target: string;
  private readonly unsubscribe: () => void;
  private lastRefresh = Promise.resolve();
  private probeTimer: ReturnType<typeof setTimeout> | undefined;
  private closed = false;

  constructor(
    readonly document: SurfaceDocument,
    private readonly bridge: SurfaceBridge,
  ) {
    super({ address: "", canGoBack: false, hasPicker: false, loads: 0, picking: false, problems: [] });
    this.target = /^https?:/.test(document.path) ? new URL(document.path).origin : "";
    this.unsubscribe = bridge.subscribe(({ type, properties }) => {
      if (type === "server.connected" || (type === "easel.preview" && properties.path === document.path))
        void this.refresh();
    });
    void this.refresh();
  }

  /** Under the same name as Easel's page, the frame is the same site to the browser, and so gets its cookies. */
  get origin(): string {
    return `http://${location.hostname === "localhost" ? "localhost" : "127.0.0.1"}:${this.get().status?.port}`;
  }

  /** An address of the frame as the user knows it: the server's URL, or a file's path. It holds no credential. */
  shown(address = this.get().address): string {
    const root = this.get().status?.root;
    return root ? address.replace(root, "") : this.target + address;
  }

  /** The inverse of {@link shown}. Undefined for another server. */
  addressOf(shown: string): string | undefined {
    const root = this.get().status?.root;
    if (root) return /^\w+:\/\//.test(shown) ? undefined : root + shown.replace(/^\/+/, "");
    const url = new URL(/^[\w.[\]:-]+:\d+(\/|$)/.test(shown) ? `http://${shown}` : shown, this.target);
    return url.origin === this.target ? url.pathname + url.search + url.hash : undefined;
  }

  /** Asks the sidecar how the target is, and loads the page again if it has changed. */
  refresh(): Promise<void> {
    this.lastRefresh = this.lastRefresh.then(async () => {
      try {
        this.update(await this.post<PreviewStatus>(""));
      } catch (error) {
        // While the sidecar is away, the page says so, and what the frame shows can stay.
        if (!this.get().status) this.set({ refusal: error as Error });
      }
    });
    return this.lastRefresh;
  }

  async post<T>(route: string, body?: unknown): Promise<T> {
    const { sessionId, path } = this.document;
    const url = `/api/easel/session/${encodeURIComponent(sessionId)}/preview${route}?${new URLSearchParams({ path })}`;
    return (await this.bridge.request(url, { method: "POST", body: JSON.stringify(body) })).json();
  }

  /** Loads an address, by default the current one. */
  go(address = this.get().address): void {
    const { hasPicker, address: current } = this.get();
    const isNewPage = address === current || address.split("#")[0] !== current.split("#")[0];
    if (hasPicker) this.frame.tell("go", address === current ? "reload" : { address });
    else this.frame.load(this.origin, address);
    this.set({ address, hasPicker: hasPicker && !isNewPage });
    this.probeAfter(silenceMs);
  }

  setPicking(picking: boolean): void {
    this.set({ picking });
    this.frame.tell("configure", { picking, target: this.target });
  }

  /** Selects elements by selector. Returns those that exist. */
  async select(ids: string[]): Promise<Picked[]> {
    const picked = untrusted.picked(await this.frame.call("select", ids));
    this.setSelection(picked, false);
    return picked;
  }

  deselect(): void {
    this.frame.tell("select", []);
    this.setSelection([], false);
  }

  /** Runs `use` once the page is up to date and at rest. If it is loaded anew meanwhile, `use` runs again. */
  async whenSettled<T>(use: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        await this.refresh();
        await this.loaded();
        await this.frame.call("settle");
        return await use();
      } catch (error) {
        if (!(error instanceof PageLeft) || attempt === 3) throw error;
      }
    }
  }

  close(): void {
    this.closed = true;
    this.unsubscribe();
    clearTimeout(this.probeTimer);
    this.frame.close();
  }

  private loaded(): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const check = () => {
      const { refusal, status, unreachable, hasPicker } = this.get();
      if (refusal) reject(refusal);
      else if (status?.down)
        reject(new Error(`nothing answers at ${this.target}; the preview returns when a server does`));
      else if (unreachable)
        reject(new Error(`the user's browser cannot reach the preview's port, ${status?.port}, until they forward it`));
      else if (hasPicker) resolve();
    };
    const stop = this.subscribe(check);
    const timer = setTimeout(reject, loadMs, new Error(`${this.shown()} is no HTML page, or has not loaded`));
    check();
    return promise.finally(() => {
      stop();
      clearTimeout(timer);
    });
  }

  private update(status: PreviewStatus): void {
    if (this.closed) return;
    const { status: old, address, hasPicker } = this.get();
    const moved = status.port !== old?.port;
    const place = old?.root && status.root ? address.replace(old.root, status.root) : address;
    this.set({ status, refusal: undefined, address: place || status.start, hasPicker: hasPicker && !moved });
    if (!status.down && (moved || status.version !== old?.version)) this.go();
  }

  private probeAfter(ms: number): void {
    clearTimeout(this.probeTimer);
    this.probeTimer = setTimeout(async () => {
      if (this.get().hasPicker) return;
      const [reached, wasUnreachable] = [await canReach(this.origin), this.get().unreachable];
      if (this.closed || this.get().hasPicker) return;
      this.set({ unreachable: !reached });
      if (!reached) this.probeAfter(silenceMs);
      else if (wasUnreachable) this.go();
    }, ms);
  }

  private receive(event: keyof PickerEvents, detail: unknown): void {
    const { picking, selection, loads } = this.get();
    switch (event) {
      case "loaded":
        this.set({
          ...untrusted.pageInfo(detail),
          hasPicker: true,
          unreachable: false,
          problems: [],
          loads: loads + 1,
        });
        this.setPicking(picking);
        if (selection && this.shown(selection.address) === this.shown())
          this.frame.tell(
            "restore",
            selection.picked.map(({ anchor }) => anchor),
          );
        else if (selection) this.setSelection([], true);
        break;
      case "moved":
        this.set(untrusted.pageInfo(detail));
        break;
      case "leaving":
        this.set({ hasPicker: false });
        break;
      case "picked":
        if (picking) this.setSelection(untrusted.picked(detail), false);
        break;
      case "followed":
        // The app may change or end a selection, but not make one.
        if (selection) this.setSelection(untrusted.picked(detail).slice(0, selection.picked.length), true);
        break;
      case "problems":
        this.set({ problems: untrusted.problems(detail) });
        break;
      case "key":
        if (picking) this.onKey(detail);
    }
  }

  private onKey(name: unknown): void {
    if (name === "Escape") this.setPicking(false);
    const shortcut = Object.entries(shortcuts).find(([known]) => known === name)?.[1];
    if (shortcut)
      this.frame.element.dispatchEvent(new KeyboardEvent("keydown", { ...shortcut, bubbles: true, cancelable: true }));
  }

  private setSelection(picked: Picked[], followed: boolean): void {
    this.set({ selection: picked.length > 0 ? { picked, followed, address: this.get().address } : undefined });
  }
}
