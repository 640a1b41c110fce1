import type { AppDialogAnswer, LiveMove, LiveRequest, LiveSize, LiveUpdate, Point, TabState } from "../../../api/wire";
import { t } from "../../../ui/i18n";
import type { PickerMethods } from "../protocol";
import type { Destination, Listener, Screen } from "../screen";
import * as untrusted from "../untrusted";
import { Connection } from "./connection";
import { passKeyboard } from "./keyboard";
import { passPointer } from "./pointer";

export interface LiveListener {
  onEvent: Listener;
  onState(state: TabState): void;
  /** The tab may have no page, since the host is a new one or nobody has been watching. */
  onWatching(): void;
  /** The user is about to act, in a tab that another viewer may have used last. */
  onUse(): void;
  onFailure(error: Error): void;
}

const cursors = /^(pointer|text|move|grab|grabbing|crosshair|not-allowed|wait|progress|help|[a-z]+-resize)$/;

/** Shows a session's tab of the host's browser, and passes the user's input on to it. */
export class LiveScreen implements Screen {
  readonly element = Object.assign(document.createElement("div"), { className: "preview-live", role: "application" });
  private readonly picture = this.element.appendChild(document.createElement("canvas"));
  private readonly field = this.element.appendChild(document.createElement("input"));
  private readonly connection: Connection;
  private readonly closing = new AbortController();
  private readonly resizes = new ResizeObserver(() => this.sendSize());
  private state: TabState | undefined;
  private isOnScreen = false;
  private lastPaint = Promise.resolve();

  constructor(
    readonly sessionId: string,
    connect: () => Promise<WebSocket>,
    private readonly listener: LiveListener,
  ) {
    this.connection = new Connection(connect, {
      onConnected: () => this.watch(),
      onLost: () => this.receiveState({ address: "", size: this.state?.size ?? this.size() }),
      onUpdate: (update) => this.receive(update),
      onPicture: (picture) => {
        this.lastPaint = this.lastPaint.then(() => this.paint(picture));
      },
    });
    Object.assign(this.picture, { role: "img", ariaLabel: t.preview.frame, width: 0, height: 0 });
    Object.assign(this.field, {
      ariaLabel: t.preview.typeInApp,
      autocapitalize: "off",
      autocomplete: "off",
      spellcheck: false,
    });
    const send = (request: LiveRequest) => this.connection.send(request);
    passPointer(this.picture, { send, pointOf: (place) => this.pointOf(place), onPress: () => this.focus() });
    passKeyboard(this.field, {
      send,
      selectedText: () =>
        this.call("selectedText", undefined).then(
          (text) => untrusted.text(text, 1e6),
          () => "",
        ),
      onPickKey: () => listener.onEvent("key", "pick"),
    });
    this.picture.addEventListener("pointerenter", listener.onUse);
    this.resizes.observe(this.element);
    document.addEventListener("visibilitychange", () => this.watch(), this.closing);
    addEventListener("focus", () => this.sendSize(), this.closing);
  }

  /** While it is not, no pictures come, and the host may close the tab. */
  get isWatching(): boolean {
    return this.isOnScreen && !document.hidden;
  }

  setOnScreen(isOnScreen: boolean): void {
    if (isOnScreen === this.isOnScreen) return;
    this.isOnScreen = isOnScreen;
    this.watch();
  }

  /** Has the tab show the app as it is now. With an address it goes there. */
  async open(address?: string): Promise<void> {
    await this.connection.ask({ open: { address } });
  }

  call(method: keyof PickerMethods, argument: unknown): Promise<unknown> {
    // Nothing is typed while picking, so Ctrl+Alt then makes a shortcut on every layout.
    if (method === "configure") this.field.readOnly = (argument as { picking: boolean }).picking;
    return this.connection.ask({ call: { method, argument } });
  }

  /** With "blocked" the user goes on to the site that the app was kept from. */
  go(to: Destination | "blocked"): void {
    const go: LiveMove = typeof to === "object" ? { to: "address", ...to } : { to };
    this.connection.ask({ go }).catch(this.listener.onFailure);
  }

  answer(answer: AppDialogAnswer): void {
    this.connection.send({ answer });
    this.focus();
  }

  /** Asks for the tab in this screen's size, which the agent or another viewer may have changed. */
  sendSize(): void {
    this.connection.send({ size: this.size() });
    this.fitPicture();
  }

  focus(): void {
    this.field.focus({ preventScroll: true });
  }

  close(): void {
    this.closing.abort();
    this.resizes.disconnect();
    this.connection.close();
    this.element.remove();
  }

  private watch(): void {
    this.sendSize();
    if (this.isWatching) this.listener.onWatching();
  }

  private size(): LiveSize {
    const { clientWidth, clientHeight } = this.element;
    const touch = matchMedia("(pointer: coarse)").matches;
    return { width: this.isWatching ? clientWidth : 0, height: clientHeight, density: devicePixelRatio, touch };
  }

  /** The tab may have the size of another viewer, or one that the agent has chosen. */
  private fitPicture(): void {
    const { width = 0, height = 0 } = this.state?.size ?? {};
    if (width === 0) return;
    const scale = Math.min(1, this.element.clientWidth / width, this.element.clientHeight / height);
    this.picture.style.width = `${width * scale}px`;
    this.picture.style.height = `${height * scale}px`;
  }

  private pointOf({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const box = this.picture.getBoundingClientRect();
    const scale = (this.state?.size.width ?? 0) / (box.width || 1);
    return { x: (clientX - box.left) * scale, y: (clientY - box.top) * scale };
  }

  private async paint(picture: Blob): Promise<void> {
    const bitmap = await createImageBitmap(picture).catch(() => undefined); // the next one replaces it
    this.connection.send({ shown: true });
    if (!bitmap) return;
    const { width, height } = bitmap;
    if (width !== this.picture.width || height !== this.picture.height) Object.assign(this.picture, { width, height });
    this.picture.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
  }

  private receive({ state, report }: LiveUpdate): void {
    if (state) this.receiveState(state);
    const { event, detail } = untrusted.fields(report);
    if (event === "cursor") this.picture.style.cursor = cursors.test(String(detail)) ? String(detail) : "";
    else if (event === "caret") this.placeField(detail);
    else if (event === "picked" || event === "followed" || event === "problems" || event === "key")
      this.listener.onEvent(event, detail);
  }

  /** The host says where the tab is, as a frame's picker would. */
  private receiveState(state: TabState): void {
    const before = this.state;
    this.state = state;
    this.fitPicture();
    this.listener.onState(state);
    if (state.document !== before?.document) this.listener.onEvent(state.document ? "loaded" : "leaving", null);
  }

  /** An input method shows its choices beside the field, and a phone opens its keyboard for it. */
  private placeField(caret: unknown): void {
    const { x, y } = untrusted.fields(caret);
    const scale = this.picture.clientWidth / (this.state?.size.width || 1);
    const left = this.picture.offsetLeft + Math.min(untrusted.count(x) * scale, this.picture.clientWidth);
    this.field.style.translate = `${left}px ${Math.min(untrusted.count(y) * scale, this.picture.clientHeight)}px`;
    if (!this.size().touch || this.state?.driven || !navigator.userActivation?.isActive) return;
    if (caret) this.focus();
    else this.field.blur();
  }
}
