import { type ExtensionUIContext, type ExtensionWidgetOptions, Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  KeybindingsManager,
  setKeybindings,
  type Terminal,
  TUI_KEYBINDINGS,
  TuiMainScreen,
} from "@earendil-works/pi-tui";
import { NEEDS_TERMINAL } from "../words.ts";
import type { FooterData } from "./footer-data.ts";
import { optionsOf, overlaysOf } from "./screens.ts";
import type { WidgetFactory } from "./widgets.ts";

const DEFAULT_COLUMNS = 80;
const ROWS = 32;
/** How often a worker that has something to draw asks again whether a page shows its session. */
const WATCH_INTERVAL = 500;

type Disposable = Component & { dispose?(): void };
type Methods = "custom" | "setWidget" | "setFooter" | "setStatus" | "onTerminalInput";

/** Pi's TUI, for focus, overlays and input. It writes nowhere, since a worker's stdio carries Pi's RPC. */
class OffscreenTui extends TuiMainScreen {
  onFrame = (): void => {};

  protected override doRender(): void {
    this.onFrame();
  }

  override start(): void {}

  /** A component stops the TUI to hand the terminal to another program. */
  override stop(): void {
    throw new Error(NEEDS_TERMINAL);
  }
}

/** Stands in for the terminal in a worker, where Pi skips components. It draws them only for a page. */
export class HeadlessUI {
  private readonly size = { columns: DEFAULT_COLUMNS, rows: ROWS, kittyProtocolActive: false };
  private readonly tui: OffscreenTui;
  private readonly keybindings = createKeybindings();
  /** The widgets by their key, and the footer by the symbol. */
  private readonly widgets = new Map<string | symbol, Disposable>();
  /** The components that stand in the editor's place. The last one has the keyboard. */
  private dialogs: Disposable[] = [];
  private retry: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly footerData: FooterData,
    private readonly isWatched: () => Promise<boolean>,
  ) {
    const terminal = new Proxy(this.size, { get: (size, name) => Reflect.get(size, name) ?? (() => {}) });
    this.tui = new OffscreenTui(terminal as Terminal);
    this.tui.onFrame = () => void this.drawIfWatched();
    setKeybindings(this.keybindings);
    styleWithoutTerminal();
  }

  /** The methods that RPC mode lacks, or serves only in part. */
  methods({ theme }: ExtensionUIContext): Pick<ExtensionUIContext, Methods> {
    const footer = Symbol();
    return {
      custom: (factory, options) => this.showCustom(theme, factory, options),
      setWidget: (key: string, content: string[] | WidgetFactory | undefined, _options?: ExtensionWidgetOptions) =>
        this.replace(key, typeof content === "function" ? () => content(this.tui, theme) : undefined),
      setFooter: (factory) => this.replace(footer, factory && (() => factory(this.tui, theme, this.footerData))),
      setStatus: (key, text) => {
        this.footerData.setStatus(key, text);
        this.redraw();
      },
      onTerminalInput: (listener) => this.tui.addInputListener(listener),
    };
  }

  /** Asks for a frame, if there is anything to draw. Pi's terminal draws all its components whenever anything happens. */
  redraw(): void {
    if (this.components().length > 0) this.tui.requestRender();
  }

  /** Renders every component, for whoever observes its lines. */
  draw(columns = this.size.columns): void {
    const isResized = columns !== this.size.columns;
    this.size.columns = columns;
    for (const component of this.components()) {
      try {
        if (isResized) component.invalidate?.();
        component.render(columns);
      } catch {
        // It keeps its last lines. This runs on timers, where an exception would end Pi.
      }
    }
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.retry);
    for (const component of this.components()) dispose(component);
  }

  private components(): Component[] {
    return this.closed ? [] : [...this.widgets.values(), ...this.dialogs.slice(-1), ...overlaysOf(this.tui)];
  }

  private async drawIfWatched(): Promise<void> {
    if (this.retry) return;
    if (await this.isWatched()) return this.draw();
    this.retry ??= setTimeout(() => {
      this.retry = undefined;
      this.redraw();
    }, WATCH_INTERVAL).unref();
  }

  private replace(key: string | symbol, create: (() => Disposable) | undefined): void {
    dispose(this.widgets.get(key));
    this.widgets.delete(key);
    if (create) this.widgets.set(key, create());
    this.redraw();
  }

  private async showCustom<T>(
    theme: Theme,
    ...[factory, options]: Parameters<ExtensionUIContext["custom"]>
  ): Promise<T> {
    const result = Promise.withResolvers<T>();
    let isDone = false;
    // Pi's own manager is not exported. It adds only the reading of the user's file to this one.
    const component = await factory(this.tui, theme, this.keybindings as never, (value) => {
      isDone = true;
      result.resolve(value as T);
    });
    if (isDone) return result.promise;
    const overlay = options?.overlay ? this.tui.showOverlay(component, optionsOf(options.overlayOptions)) : undefined;
    if (overlay) options?.onHandle?.(overlay);
    else this.setDialogs([...this.dialogs, component]);
    return result.promise.finally(() => {
      if (overlay) overlay.hide();
      else this.setDialogs(this.dialogs.filter((other) => other !== component));
      dispose(component);
    });
  }

  private setDialogs(dialogs: Disposable[]): void {
    this.dialogs = dialogs;
    const top = dialogs.at(-1);
    this.tui.clear();
    if (top) this.tui.addChild(top);
    this.tui.setFocus(top ?? null);
    this.redraw();
  }
}

function dispose(component: Disposable | undefined): void {
  try {
    component?.dispose?.();
  } catch {
    // Pi ignores these too.
  }
}

/** pi-tui's keys, and those of Pi's own that components commonly match or name. */
function createKeybindings(): KeybindingsManager {
  return new KeybindingsManager({
    ...TUI_KEYBINDINGS,
    "app.interrupt": { defaultKeys: "escape" },
    "app.clear": { defaultKeys: "ctrl+c" },
    "app.tools.expand": { defaultKeys: "ctrl+o" },
  });
}

/** Pi's theme drops these styles if stdout is no terminal. FORCE_COLOR would mend that, but reach the agent's commands. */
function styleWithoutTerminal(): void {
  const codes = { bold: [1, 22], italic: [3, 23], underline: [4, 24], inverse: [7, 27], strikethrough: [9, 29] };
  for (const [name, [on, off]] of Object.entries(codes)) {
    Reflect.set(Theme.prototype, name, (text: string) => `\x1b[${on}m${text}\x1b[${off}m`);
  }
}
