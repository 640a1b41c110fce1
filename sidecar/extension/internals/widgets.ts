import type { ExtensionUIContext, ExtensionWidgetOptions } from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import type { StatusText, Widget } from "../protocol.ts";
import { forPage, observeLines } from "./lines.ts";

/** A spinner is redrawn many times a second. The sidecar gets an update at most once in this many milliseconds. */
const MIN_INTERVAL = 150;
const MAX_WIDGETS = 16;
const MAX_STATUSES = 32;
const MAX_LINES = 40;
const MAX_LINE_LENGTH = 2000;

/** A custom footer is reported as a widget below the editor. */
const FOOTER_KEY = "easel:footer";

export type WidgetFactory = NonNullable<Parameters<ExtensionUIContext["setWidget"]>[1]>;

interface Snapshot {
  widgets: Widget[];
  statuses: StatusText[];
}

/** The widgets, footer and statuses that other extensions show around the editor. */
export class Widgets {
  private readonly widgets = new Map<string, Widget>();
  private readonly statuses = new Map<string, string>();
  private last: Snapshot = { widgets: [], statuses: [] };
  private lastAt = Number.NEGATIVE_INFINITY;

  /** Returns methods that do what those of `ui` do, and also record what they show. */
  wrap(ui: ExtensionUIContext): Pick<ExtensionUIContext, "setWidget" | "setStatus" | "setFooter"> {
    return {
      setStatus: (key, text) => {
        ui.setStatus(key, text);
        if (text) this.statuses.set(key, text);
        else this.statuses.delete(key);
      },
      setWidget: (key: string, content: string[] | WidgetFactory | undefined, options?: ExtensionWidgetOptions) => {
        const below = options?.placement === "belowEditor";
        if (typeof content === "function") {
          ui.setWidget(key, (tui, theme) => this.show(key, content(tui, theme), below), options);
          return;
        }
        ui.setWidget(key, content, options);
        if (content) this.widgets.set(key, { key, lines: content.slice(), below });
        else this.remove(key);
      },
      setFooter: (factory) => {
        ui.setFooter(factory && ((...args) => this.show(FOOTER_KEY, factory(...args), true)));
        if (!factory) this.remove(FOOTER_KEY);
      },
    };
  }

  /** Reports a component as a widget, whenever it is drawn. */
  show<C extends Component>(key: string, component: C, below: boolean): C {
    // It keeps the lines of the one that it replaces until it is drawn, so that the page does not flicker.
    const widget: Widget = { key, lines: this.widgets.get(key)?.lines ?? [], below };
    this.widgets.set(key, widget);
    observeLines(component, (lines) => Object.assign(widget, { lines }));
    return component;
  }

  remove(key: string): void {
    this.widgets.delete(key);
  }

  /** What is shown, within the limits. It may be `MIN_INTERVAL` old, so the caller must poll to see the last update. */
  snapshot(): Snapshot {
    if (performance.now() - this.lastAt < MIN_INTERVAL) return this.last;
    this.lastAt = performance.now();
    this.last = {
      widgets: [...this.widgets.values()]
        .filter(({ lines }) => Array.isArray(lines) && lines.length > 0)
        .slice(0, MAX_WIDGETS)
        .map(({ key, lines, below }) => ({ key: clip(key), lines: lines.slice(0, MAX_LINES).map(clip), below })),
      statuses: [...this.statuses].slice(0, MAX_STATUSES).map(([key, text]) => ({ key: clip(key), text: clip(text) })),
    };
    return this.last;
  }
}

const clip = (text: unknown): string => forPage(text, MAX_LINE_LENGTH);
