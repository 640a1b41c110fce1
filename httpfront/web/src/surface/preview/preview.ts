import type { PreviewChoice, PreviewStatus, TabState } from "../../api/wire";
import type { SurfaceBridge, SurfaceDocument } from "../contract";
import { Store } from "../kit/store";
import { Display } from "./display";
import { type PageInfo, type Picked, type PickerEvents, type PickerMethods, type Problem, shortcuts } from "./protocol";
import { type Destination, PageLeft } from "./screen";
import * as untrusted from "./untrusted";
import { isLoopback, parseURL } from "./urls";

export interface PreviewState extends PageInfo {
  status?: PreviewStatus;
  /** Why the sidecar does not serve it. */
  refusal?: Error;
  /** The page that is shown has a picker. One that is no HTML, or on another site, has none. */
  hasPicker: boolean;
  /** Counts the pages that have been loaded. */
  loads: number;
  picking: boolean;
  selection?: { picked: Picked[]; address: string; followed: boolean };
  problems: Problem[];
  /** The app has just shown that it does not work in a frame. */
  needsOwnOrigin?: boolean;
}

/** A dev server may take this long over its first page. */
const loadMs = 15_000;

/** An open preview: where the sidecar serves it, what shows it, and what the picker has reported. */
export class Preview extends Store<PreviewState> {
  readonly display: Display;
  /** The server's own origin. Empty for a file. */
  readonly target: string;
  private readonly unsubscribe: () => void;
  private lastRefresh = Promise.resolve();
  /** The user has asked for the frame, whatever the app needs. */
  private keepsFrame = false;
  private lastTab: TabState | undefined;

  /** With `isLive` it is live whatever is remembered of the app. */
  constructor(
    readonly document: Pick<SurfaceDocument, "path" | "sessionId">,
    private readonly bridge: SurfaceBridge,
    isLive?: true,
  ) {
    super({ address: "", canGoBack: false, hasPicker: false, loads: 0, picking: false, problems: [] });
    this.target = /^https?:/.test(document.path) ? new URL(document.path).origin : "";
    this.display = new Display(
      {
        sessionId: () => document.sessionId,
        connect: () => bridge.connect(this.route("/live")),
        address: () => this.get().address,
        hasPicker: () => this.get().hasPicker,
        isPicking: () => this.get().picking,
        onEvent: (event, detail) => this.receive(event, detail),
      },
      isLive,
    );
    this.display.subscribe(() => this.followTab());
    this.unsubscribe = bridge.subscribe(({ type, properties: { path } }) => {
      const isAboutApp = type === "easel.preview" ? path === document.path : type === "easel.preview-driven";
      if (type === "server.connected" || isAboutApp) void this.refresh();
    });
    void this.refresh();
  }

  get element(): HTMLElement {
    return this.display.element;
  }

  /** An address of the app as the user knows it: a URL, or a file's path. It holds no credential. */
  shown(address = this.get().address): string {
    const root = this.get().status?.root;
    if (!address.startsWith("/")) return address;
    return root ? address.replace(root, "") : this.target + address;
  }

  /** The inverse of {@link shown}. Undefined for another server. */
  addressOf(shown: string): string | undefined {
    const root = this.get().status?.root;
    if (root) return /^\w+:\/\//.test(shown) ? undefined : root + shown.replace(/^\/+/, "");
    const url = new URL(/^[\w.[\]:-]+:\d+(\/|$)/.test(shown) ? `http://${shown}` : shown, this.target);
    return url.origin === this.target ? url.pathname + url.search + url.hash : undefined;
  }

  /** Asks the sidecar how the app is, and loads the page again if it has changed. */
  refresh(choice?: PreviewChoice): Promise<void> {
    this.lastRefresh = this.lastRefresh.then(async () => {
      try {
        this.update(await this.post<PreviewStatus>(choice ? "/choice" : "", choice));
      } catch (error) {
        // While the sidecar is away, the page says so, and what is shown can stay.
        if (!this.get().status) this.set({ refusal: error as Error });
      }
    });
    return this.lastRefresh;
  }

  async post<T>(route: string, body?: unknown): Promise<T> {
    return (await this.bridge.request(this.route(route), { method: "POST", body: JSON.stringify(body) })).json();
  }

  call<M extends keyof PickerMethods>(method: M, ...[argument]: Parameters<PickerMethods[M]>): Promise<unknown> {
    return this.display.get().screen?.call(method, argument) ?? Promise.reject(new PageLeft());
  }

  /** A call whose failure does not matter, since it is repeated for the next page. */
  tell<M extends keyof PickerMethods>(method: M, ...args: Parameters<PickerMethods[M]>): void {
    this.call(method, ...args).catch(() => {});
  }

  go(to: Destination): void {
    this.display.get().screen?.go(to);
    if (typeof to === "object") this.set({ address: to.address });
  }

  setLive(live: boolean): void {
    this.keepsFrame = !live;
    this.set({ needsOwnOrigin: false });
    if (live) this.display.resumeLiveAt(this.get().address);
    else this.display.retryFrame();
    void this.refresh({ live });
  }

  setPicking(picking: boolean): void {
    this.set({ picking });
    this.tell("configure", { picking });
  }

  /** Selects elements by selector. Returns those that exist. */
  async select(ids: string[]): Promise<Picked[]> {
    const picked = untrusted.picked(await this.call("select", ids));
    this.setSelection(picked, false);
    return picked;
  }

  deselect(): void {
    this.tell("select", []);
    this.setSelection([], false);
  }

  /** Runs `use` once the page is up to date and at rest. If it is loaded anew meanwhile, `use` runs again. */
  async whenSettled<T>(use: () => Promise<T>): Promise<T> {
    const attempts = 4;
    for (let attempt = 1; ; attempt++) {
      try {
        await this.refresh();
        const { screen } = this.display.get();
        await this.display.open();
        await this.loaded();
        await this.call("settle");
        await this.refresh(); // the app may have asked for files meanwhile, or shown that it needs to be live
        if (screen !== this.display.get().screen) throw new PageLeft();
        return await use();
      } catch (error) {
        if (!(error instanceof PageLeft) || attempt === attempts) throw error;
      }
    }
  }

  close(): void {
    this.unsubscribe();
    this.display.close();
  }

  private route(end: string): string {
    const { sessionId, path } = this.document;
    return `/api/easel/session/${encodeURIComponent(sessionId)}/preview${end}?${new URLSearchParams({ path })}`;
  }

  private loaded(): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const { screen } = this.display.get();
    const check = () => {
      const obstacle = this.obstacle();
      if (obstacle) reject(obstacle);
      else if (screen !== this.display.get().screen) reject(new PageLeft());
      else if (this.get().hasPicker) resolve();
    };
    const stops = [this.subscribe(check), this.display.subscribe(check)];
    const timer = setTimeout(reject, loadMs, new Error(`${this.document.path} is no HTML page, or has not loaded`));
    check();
    return promise.finally(() => {
      for (const stop of stops) stop();
      clearTimeout(timer);
    });
  }

  /** Why the model cannot be told what the app shows. */
  private obstacle(): Error | undefined {
    const { refusal, status, hasPicker } = this.get();
    const { failure, unreachable, noBrowser, tab } = this.display.get();
    const site = parseURL(tab?.blocked ?? tab?.address ?? "");
    if (status?.down) return new Error(`nothing answers at ${this.target}; the preview returns when a server does`);
    if (unreachable && noBrowser)
      return new Error(`the user's browser cannot reach the preview's port, ${status?.port}, until they forward it`);
    if (site?.host && !hasPicker && !isLoopback(site.hostname))
      return new Error(`the app leads to ${site.host}, where only the user can go on, as to log in`);
    return refusal ?? failure;
  }

  private update(status: PreviewStatus): void {
    const { status: old, address } = this.get();
    const place = old?.root && status.root ? address.replace(old.root, status.root) : address;
    this.set({ status, refusal: undefined, address: place || status.start });
    this.display.update(status);
  }

  /** A live preview's address is the host's word, and not the app's. */
  private followTab(): void {
    const [{ tab }, { address, picking }] = [this.display.get(), this.get()];
    if (tab?.address && tab.address !== address) this.set({ address: tab.address, canGoBack: true });
    // The sidecar looks whether the server is down, and then says when it is back.
    if (tab?.unreachable && !this.get().status?.down && tab !== this.lastTab) void this.refresh();
    this.lastTab = tab;
    if (tab?.driven && picking) this.set({ picking: false });
  }

  private receive(event: keyof PickerEvents, detail: unknown): void {
    const { picking, selection } = this.get();
    switch (event) {
      case "loaded":
        this.onLoaded(
          this.display.live ? { address: this.get().address, canGoBack: true } : untrusted.pageInfo(detail),
        );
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
      case "needsOwnOrigin":
        void this.turnLive(untrusted.fields(detail));
        break;
      case "key":
        this.onKey(detail);
    }
  }

  private onLoaded(page: PageInfo): void {
    const { picking, selection, loads } = this.get();
    this.set({ ...page, hasPicker: true, problems: [], loads: loads + 1 });
    this.setPicking(picking);
    if (selection && this.shown(selection.address) === this.shown())
      this.tell(
        "restore",
        selection.picked.map(({ anchor }) => anchor),
      );
    else if (selection) this.setSelection([], true);
  }

  private async turnLive({ refusedBy, address }: Record<string, unknown>): Promise<void> {
    if (this.keepsFrame || !this.target) return;
    this.display.resumeLiveAt(untrusted.pageInfo({ address }).address);
    await this.refresh(refusedBy ? { refusedBy: untrusted.text(refusedBy, 2000) } : { live: true });
    if (this.get().status?.live) this.set({ needsOwnOrigin: true });
    else this.display.resumeLiveAt(undefined);
  }

  private onKey(name: unknown): void {
    const { picking } = this.get();
    if (name === "pick") this.setPicking(this.element.contains(window.document.activeElement) ? !picking : picking);
    if (!picking || name === "pick") return;
    if (name === "Escape") this.setPicking(false);
    const shortcut = Object.entries(shortcuts).find(([known]) => known === name)?.[1];
    if (shortcut)
      this.element.dispatchEvent(new KeyboardEvent("keydown", { ...shortcut, bubbles: true, cancelable: true }));
  }

  private setSelection(picked: Picked[], followed: boolean): void {
    this.set({ selection: picked.length > 0 ? { picked, followed, address: this.get().address } : undefined });
  }
}
