import type { Component, OverlayHandle, TUI } from "@earendil-works/pi-tui";
import { forPage, observeLines } from "./lines.ts";

/** A longer screen stays in the terminal. It is never cut short, because the user would approve what they cannot see. */
const MAX_LINES = 2000;
const ESCAPE = "\x1b";
/** Escape may first leave a field or a submenu. */
const MAX_ESCAPES = 5;

/** What pi-tui has beyond its documented interface. */
interface InputPath {
  handleTerminalInput(data: string): void;
  getFocusedComponent(): Component | null;
}

interface Layer {
  component: Component;
  lines: readonly string[];
  /** Set if it is an overlay. */
  handle?: OverlayHandle;
}

export const takesKeys = (tui: TUI): tui is TUI & InputPath =>
  "handleTerminalInput" in tui && "getFocusedComponent" in tui;

/** One call of `ui.custom`: its component, and the overlays that it shows on top of that. */
export class Screen {
  private layers: Layer[] = [];
  private closed = false;
  /** Set while a program has the terminal to itself, as an external editor does. */
  private suspended = false;

  constructor(
    private readonly tui: TUI & InputPath,
    private readonly done: (result: undefined) => void,
    private readonly onChange: () => void,
  ) {}

  lines(): string[] {
    const shown = this.layers.filter(({ handle }, at) => at === 0 || !handle?.isHidden());
    const lines = shown.flatMap(({ lines }) => lines);
    return this.suspended || lines.length > MAX_LINES ? [] : lines.map((line) => forPage(line));
  }

  /** Adds a component, or gives one that has been added its handle as an overlay. */
  add(component: Component, handle?: OverlayHandle): void {
    const layer = this.layers.find((other) => other.component === component) ?? { component, lines: [] };
    if (!this.layers.includes(layer)) this.layers.push(layer);
    layer.handle = handle;
    observeLines(component, (lines) => {
      layer.lines = lines;
      this.onChange();
    });
  }

  /** Drops the overlays that have been closed. */
  keepOnly(isShown: (component: Component) => boolean): void {
    this.layers = this.layers.filter(({ component }, at) => at === 0 || isShown(component));
  }

  setSuspended(suspended: boolean): void {
    this.suspended = suspended;
    this.onChange();
  }

  /** Takes no key from now on. */
  markClosed(): void {
    this.closed = true;
  }

  /**
   * Passes a key along Pi's own path. Returns false if anything else would get it, such as Pi's editor once the screen
   * has closed, or a dialog that covers it.
   */
  press(key: string): boolean {
    if (this.closed || this.suspended) return false;
    const overlay = this.layers[0]?.handle;
    if (overlay?.isHidden()) overlay.setHidden(false);
    if (!this.hasFocus()) return false;
    this.tui.handleTerminalInput(key);
    return true;
  }

  /** Closes it as the user would, so that its extension gets its own result for a cancellation. */
  dismiss(): void {
    try {
      for (let count = 0; count < MAX_ESCAPES; count++) this.press(ESCAPE);
    } finally {
      if (!this.closed) this.done(undefined);
    }
  }

  private hasFocus(): boolean {
    const focused = this.tui.getFocusedComponent();
    const holds = (component: Component & { children?: unknown }): boolean =>
      component === focused || (Array.isArray(component.children) && component.children.some(holds));
    return this.layers.some(({ component }) => holds(component));
  }
}
