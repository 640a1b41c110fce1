import type { PreviewStatus, TabState } from "../../api/wire";
import { t } from "../../ui/i18n";
import { Store } from "../kit/store";
import { canReach, Frame, keepKeyboardOut } from "./frame";
import { NoBrowser } from "./live/connection";
import { LiveScreen } from "./live/screen";
import { type Listener, PageLeft } from "./screen";
import { isLoopback } from "./urls";

export interface DisplayState {
  screen?: Frame | LiveScreen;
  /** What the host says of the tab, while the preview is live. */
  tab?: TabState;
  /** Why the tab does not show the app. */
  failure?: Error;
  /** This browser cannot reach the frame's port. */
  unreachable: boolean;
  /** The host has no browser, so the preview cannot be live. */
  noBrowser: boolean;
}

/** What a {@link Display} needs of its preview. */
export interface Displayed {
  sessionId(): string;
  connect(): Promise<WebSocket>;
  /** Where the app is now. */
  address(): string;
  hasPicker(): boolean;
  isPicking(): boolean;
  onEvent: Listener;
}

/** How long a frame may be silent before its port is tested. */
const silenceMs = 1500;

/** Decides whether a preview is framed or live, and keeps that screen in step with the app's status. */
export class Display extends Store<DisplayState> {
  /** Holds the screen. */
  readonly element = Object.assign(document.createElement("div"), { className: "preview-screen" });
  private status: PreviewStatus | undefined;
  private isOnScreen = false;
  private isClosed = false;
  /** Where the tab must go when it is next opened, since the frame was there. */
  private resumeAt: string | undefined;
  private probeTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly preview: Displayed,
    unreachable = !isLoopback(location.hostname),
  ) {
    super({ unreachable, noBrowser: false });
  }

  get live(): LiveScreen | undefined {
    const { screen } = this.get();
    return screen instanceof LiveScreen ? screen : undefined;
  }

  /** Under the same name as Easel's page, the frame is the same site to the browser, and so gets its cookies. */
  get origin(): string {
    return `http://${location.hostname === "localhost" ? "localhost" : "127.0.0.1"}:${this.status?.port}`;
  }

  /** Shows the app as its status says. A frame is loaded again if the app has changed. */
  update(status = this.status): void {
    if (!status || this.isClosed) return;
    const [old, { screen, unreachable, noBrowser }] = [this.status, this.get()];
    this.status = status;
    const hasChanged = status.port !== old?.port || status.version !== old.version;
    if ((status.live || unreachable) && !noBrowser) {
      if (this.live?.sessionId !== this.preview.sessionId()) this.showLive();
      else if (hasChanged) this.openIfWatched();
    } else if (!(screen instanceof Frame)) this.showFrame();
    else if (hasChanged) this.loadFrame(screen);
  }

  setOnScreen(isOnScreen: boolean): void {
    this.isOnScreen = isOnScreen;
    this.update();
    this.live?.setOnScreen(isOnScreen);
  }

  /** Says where a live preview is to go on, if the frame gives way to one. */
  resumeLiveAt(address: string | undefined): void {
    this.resumeAt = address;
  }

  /** Tries the frame again, although its port could not be reached. */
  retryFrame(): void {
    this.set({ unreachable: false });
  }

  /** Has a live preview's tab show the app, also while nobody is watching. */
  async open(): Promise<void> {
    const [live, address] = [this.live, this.resumeAt];
    if (!live || this.status?.down) return;
    this.resumeAt = undefined;
    try {
      await live.open(address);
      this.set({ failure: undefined });
    } catch (error) {
      if (error instanceof PageLeft) throw error;
      this.fail(error as Error);
    }
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.probeTimer);
    this.get().screen?.close();
  }

  private openIfWatched(): void {
    if (this.live?.isWatching) this.open().catch(() => {}); // the next connection opens it
  }

  private fail(failure: Error): void {
    if (failure instanceof PageLeft) return;
    this.set(failure instanceof NoBrowser ? { noBrowser: true } : { failure });
    this.update();
  }

  private replace(screen: Frame | LiveScreen): void {
    clearTimeout(this.probeTimer);
    this.get().screen?.close();
    this.element.replaceChildren(screen.element);
    this.set({ screen, tab: undefined, failure: undefined });
    this.preview.onEvent("leaving", null);
  }

  private showLive(): void {
    const live = new LiveScreen(this.preview.sessionId(), this.preview.connect, {
      onEvent: this.preview.onEvent,
      onState: (tab) => this.set(tab.document ? { tab, failure: undefined } : { tab }),
      onWatching: () => this.openIfWatched(),
      onUse: () => live.call("configure", { picking: this.preview.isPicking() }).catch(() => {}), // the next page is told too
      onFailure: (error) => this.fail(error),
    });
    this.replace(live);
    live.setOnScreen(this.isOnScreen);
  }

  private showFrame(): void {
    const frame = new Frame((event, detail) => {
      if (event === "loaded") this.set({ unreachable: false });
      this.preview.onEvent(event, detail);
      if (event === "loaded" || event === "moved") frame.follow(this.preview.address());
    });
    frame.element.title = t.preview.frame;
    keepKeyboardOut(frame.element, () => this.preview.isPicking() || this.element.matches(":hover"), frame.closed);
    this.replace(frame);
    this.loadFrame(frame);
  }

  private loadFrame(frame: Frame): void {
    if (!this.status || this.status.down) return;
    const address = this.preview.address();
    frame.load(this.origin, address.startsWith("/") ? address : this.status.start);
    this.probeSoon(frame);
  }

  private probeSoon(frame: Frame): void {
    clearTimeout(this.probeTimer);
    this.probeTimer = setTimeout(async () => {
      if (this.preview.hasPicker()) return;
      const [reached, wasUnreachable] = [await canReach(this.origin), this.get().unreachable];
      if (frame.closed.aborted || this.preview.hasPicker()) return;
      this.set({ unreachable: !reached });
      if (!reached) this.probeSoon(frame);
      else if (wasUnreachable) this.loadFrame(frame);
      this.update();
    }, silenceMs);
  }
}
