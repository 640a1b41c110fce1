import type { Call, PickerMethods, Report } from "./protocol";
import { type Destination, type Listener, PageLeft, type Screen } from "./screen";

/** The app may not navigate Easel's page, and neither may a window that it opens, which gets the same limits. */
const sandbox =
  "allow-scripts allow-same-origin allow-forms allow-popups allow-modals allow-downloads allow-pointer-lock";

/** A page in an endless loop answers nothing. */
const answerMs = 12_000;

/** Shows an app in a frame, on its preview's origin. */
export class Frame implements Screen {
  readonly element = document.createElement("iframe");
  /** The page that is shown has a picker. One that is no HTML, or on another site, has none. */
  private hasPicker = false;
  private origin = "";
  private address = "";
  private readonly calls = new Map<number, PromiseWithResolvers<unknown>>();
  private lastCall = 0;
  private readonly closing = new AbortController();

  constructor(private readonly listener: Listener) {
    this.element.setAttribute("sandbox", sandbox);
    // No clipboard, camera or location: the user gave those to Easel's origin, if to anyone.
    this.element.allow = "fullscreen";
    addEventListener("message", (event) => this.receive(event), this.closing);
  }

  get closed(): AbortSignal {
    return this.closing.signal;
  }

  /** Loads an address anew, whatever is shown. */
  load(origin: string, address: string): void {
    const isShown = this.hasPicker && origin === this.origin;
    [this.origin, this.address] = [origin, address];
    this.hasPicker &&= isShown;
    this.go("reload");
  }

  /** Says where the app has gone by itself. */
  follow(address: string): void {
    this.address = address;
  }

  go(to: Destination): void {
    const address = typeof to === "object" ? to.address : this.address;
    const staysOnPage =
      to === "back" || (address !== this.address && address.split("#")[0] === this.address.split("#")[0]);
    if (this.hasPicker) {
      this.call("go", address === this.address && to !== "back" ? "reload" : to).catch(() => {}); // the page leaves
    } else if (to !== "back") {
      this.abandonCalls();
      this.element.src = this.origin + address;
    }
    this.address = address;
    if (!staysOnPage) this.leave();
  }

  call(method: keyof PickerMethods, argument: unknown): Promise<unknown> {
    const [call, answer] = [++this.lastCall, Promise.withResolvers<unknown>()];
    this.calls.set(call, answer);
    this.element.contentWindow?.postMessage({ easel: 1, call, method, argument } satisfies Call, this.origin);
    const timer = setTimeout(
      () => answer.reject(new Error("the page does not answer; a script may be stuck")),
      answerMs,
    );
    return answer.promise.finally(() => {
      clearTimeout(timer);
      this.calls.delete(call);
    });
  }

  focus(): void {
    this.element.focus();
  }

  close(): void {
    this.closing.abort();
    this.abandonCalls();
    this.element.remove();
  }

  private leave(): void {
    this.hasPicker = false;
    this.listener("leaving", null);
  }

  private receive({ source, origin, data }: MessageEvent<Report | undefined>): void {
    if (source !== this.element.contentWindow || origin !== this.origin || data?.easel !== 1) return;
    if ("event" in data) {
      if (data.event === "loaded" || data.event === "leaving") {
        this.hasPicker = data.event === "loaded";
        this.abandonCalls();
      }
      this.listener(data.event, data.detail);
    } else if (data.error === undefined) this.calls.get(data.call)?.resolve(data.result);
    else this.calls.get(data.call)?.reject(new Error(`the page says: ${String(data.error).slice(0, 300)}`));
  }

  private abandonCalls(): void {
    for (const answer of this.calls.values()) answer.reject(new PageLeft());
  }
}

/** Not every browser says when a frame has failed to load. */
const probeMs = 6000;
/** A frame's last message may come after the news that it has loaded. */
const messageMs = 500;

/** Whether this browser can reach a preview's port. Through a tunnel or a proxy it cannot. */
export async function canReach(origin: string): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const probe = new Frame((event) => event === "loaded" && resolve(true));
  probe.element.hidden = true;
  probe.element.onload = () => setTimeout(resolve, messageMs, false);
  probe.load(origin, "/__easel/blank");
  document.body.append(probe.element);
  setTimeout(resolve, probeMs, false);
  return promise.finally(() => probe.close());
}

/** An app may focus a field as it loads, which after a hot reload would take the keyboard from the user's message. */
export function keepKeyboardOut(frame: HTMLIFrameElement, isInvited: () => boolean, signal: AbortSignal): void {
  let last: { element: EventTarget | null; byTab: boolean } = { element: document.activeElement, byTab: false };
  addEventListener("focusin", ({ target }) => target !== frame && Object.assign(last, { element: target }), { signal });
  const onKey = ({ type, key, target }: KeyboardEvent) => {
    last = { element: target, byTab: type === "keydown" && key === "Tab" };
  };
  for (const type of ["keydown", "keyup"] as const) addEventListener(type, onKey, { signal, capture: true });
  const onBlur = () => {
    const { element, byTab } = last;
    last.byTab = false;
    if (document.activeElement !== frame || byTab || isInvited()) return;
    if (element instanceof HTMLElement && element.matches(":read-write")) element.focus();
  };
  addEventListener("blur", () => setTimeout(onBlur), { signal });
}
