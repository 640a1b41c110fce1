import type { Call, PickerEvents, PickerMethods, Report } from "./protocol";

/** The app may not navigate Easel's page, and neither may a window that it opens, which gets the same limits. */
const sandbox =
  "allow-scripts allow-same-origin allow-forms allow-popups allow-modals allow-downloads allow-pointer-lock";

/** A page in an endless loop answers nothing. */
const answerMs = 12_000;

/** The page was left before it answered. */
export class PageLeft extends Error {}

export type Listener = (event: keyof PickerEvents, detail: unknown) => void;

/** A frame on a preview's origin, and the calls to the picker in it. What comes back is unchecked. */
export class Frame {
  readonly element = document.createElement("iframe");
  private origin = "";
  private readonly calls = new Map<number, PromiseWithResolvers<unknown>>();
  private lastCall = 0;
  private readonly closing = new AbortController();

  constructor(private readonly listener: Listener) {
    this.element.setAttribute("sandbox", sandbox);
    // No clipboard, camera or location: the user gave those to Easel's origin, if to anyone.
    this.element.allow = "fullscreen";
    addEventListener("message", (event) => this.receive(event), this.closing);
  }

  load(origin: string, address: string): void {
    this.origin = origin;
    this.abandonCalls();
    this.element.src = origin + address;
  }

  call<M extends keyof PickerMethods>(method: M, ...[argument]: Parameters<PickerMethods[M]>): Promise<unknown> {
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

  /** A call whose failure does not matter, since it is repeated for the next page. */
  tell<M extends keyof PickerMethods>(method: M, ...args: Parameters<PickerMethods[M]>): void {
    this.call(method, ...args).catch(() => {});
  }

  close(): void {
    this.closing.abort();
    this.abandonCalls();
    this.element.remove();
  }

  private receive({ source, origin, data }: MessageEvent<Report | undefined>): void {
    if (source !== this.element.contentWindow || origin !== this.origin || data?.easel !== 1) return;
    if ("event" in data) {
      if (data.event === "loaded" || data.event === "leaving") this.abandonCalls();
      this.listener(data.event, data.detail);
    } else if (data.error === undefined) this.calls.get(data.call)?.resolve(data.result);
    else this.calls.get(data.call)?.reject(new Error(`the page says: ${String(data.error).slice(0, 300)}`));
  }

  private abandonCalls(): void {
    for (const answer of this.calls.values()) answer.reject(new PageLeft("the page keeps being loaded anew"));
  }
}

const probeMs = 2000;

/** Whether this browser can reach a preview's port. Through a tunnel or a proxy it cannot. */
export async function canReach(origin: string): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const probe = new Frame(() => resolve(true));
  probe.element.hidden = true;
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
