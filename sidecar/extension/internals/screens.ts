import { randomUUID } from "node:crypto";
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Component, OverlayOptions, TUI } from "@earendil-works/pi-tui";
import type { Questions } from "./questions.ts";
import { Screen, takesKeys } from "./screen.ts";
import type { Widgets } from "./widgets.ts";

/** For clients that show questions but no screens. */
const TITLE = "An extension shows a screen. Answer it in Easel's page or in the terminal.";

/** Where a patched TUI keeps the screens of the current session. The TUI outlasts sessions, and each loads us anew. */
const SCREENS = Symbol.for("pi-easel.screens");

/** Other extensions' open `ui.custom` components. Each is a question, which the terminal and the page race to answer. */
export class Screens {
  private readonly open = new Map<string, Screen>();
  /** The lines that each was last reported with, joined. */
  private readonly reported = new Map<string, string>();
  private reportIsDue = false;

  constructor(
    private readonly questions: Questions,
    private readonly widgets: Widgets,
    private readonly send: (id: string, lines: string[]) => void,
  ) {}

  /** Returns a `custom` that does what that of `ui` does, and also takes keys from the page. */
  wrap(ui: ExtensionUIContext): Pick<ExtensionUIContext, "custom"> {
    return {
      custom: async (factory, options) => {
        const id = randomUUID();
        const isPassive = options?.overlay && optionsOf(options.overlayOptions)?.nonCapturing;
        try {
          return await ui.custom(async (tui, theme, keybindings, done) => {
            const screen = isPassive ? undefined : this.add(id, tui, () => done(undefined as never));
            const component = await factory(tui, theme, keybindings, (result) => {
              screen?.markClosed();
              done(result);
            });
            if (isPassive) return this.widgets.show(id, component, false);
            screen?.add(component);
            return component;
          }, options);
        } finally {
          this.remove(id);
        }
      },
    };
  }

  /** Returns false if the screen did not take them all. */
  press(id: string, keys: string[]): boolean {
    const screen = this.open.get(id);
    return keys.every((key) => screen?.press(key));
  }

  /** Reports every screen to a sidecar that knows of none. */
  announce(): void {
    this.reported.clear();
    this.report();
  }

  /** This comes before the component is made, because some block Pi meanwhile to run a program in the terminal. */
  private add(id: string, tui: TUI, done: () => void): Screen | undefined {
    if (!takesKeys(tui)) return undefined;
    this.follow(tui);
    const screen = new Screen(tui, done, () => this.reportSoon(tui));
    this.open.set(id, screen);
    this.questions.add({ id, kind: "custom", title: TITLE }, () => screen.dismiss());
    return screen;
  }

  private remove(id: string): void {
    this.open.delete(id);
    this.reported.delete(id);
    this.widgets.remove(id);
    this.questions.remove(id);
  }

  /** Tells the newest screen of each overlay that is shown, and of a program that takes over the terminal. */
  private follow(tui: TUI): void {
    const isPatched = SCREENS in tui;
    Reflect.set(tui, SCREENS, this);
    if (isPatched) return;
    const screens = (): Screens => Reflect.get(tui, SCREENS);
    const newest = (): Screen | undefined => [...screens().open.values()].at(-1);
    const { showOverlay, stop, start } = tui;
    const patches: Partial<TUI> = {
      showOverlay(component, options) {
        const handle = showOverlay.call(tui, component, options);
        if (!options?.nonCapturing) newest()?.add(component, handle);
        return handle;
      },
      stop(options) {
        newest()?.setSuspended(true);
        screens().report();
        stop.call(tui, options);
      },
      start() {
        for (const screen of screens().open.values()) screen.setSuspended(false);
        start.call(tui);
      },
    };
    for (const [name, patch] of Object.entries(patches)) Reflect.set(tui, name, patch);
  }

  /** Waits for the end of the frame, in which several layers may be drawn. */
  private reportSoon(tui: TUI): void {
    if (this.reportIsDue) return;
    this.reportIsDue = true;
    queueMicrotask(() => {
      this.reportIsDue = false;
      const overlays = overlaysOf(tui);
      for (const screen of this.open.values()) screen.keepOnly((component) => overlays.includes(component));
      this.report();
    });
  }

  private report(): void {
    for (const [id, screen] of this.open) {
      const lines = screen.lines();
      const joined = lines.join("\n");
      if (joined !== this.reported.get(id)) this.send(id, lines);
      this.reported.set(id, joined);
    }
  }
}

/** The components that a TUI shows as overlays, the topmost last. */
export function overlaysOf(tui: TUI): Component[] {
  const stack: { component: Component }[] | undefined = Reflect.get(tui, "overlayStack");
  return Array.isArray(stack) ? stack.map(({ component }) => component) : [];
}

export function optionsOf(options: OverlayOptions | (() => OverlayOptions) | undefined): OverlayOptions | undefined {
  return typeof options === "function" ? options() : options;
}
