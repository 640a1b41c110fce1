import type { ExtensionUIContext, ExtensionWidgetOptions } from "@earendil-works/pi-coding-agent";
import type { StatusText, Widget } from "./protocol.ts";

/** A spinner is redrawn many times a second. The sidecar gets an update at most once in this many milliseconds. */
const MIN_INTERVAL = 150;
const MAX_WIDGETS = 16;
const MAX_STATUSES = 32;
const MAX_LINES = 40;
/** Escapes count towards this, and a line in true colour is mostly escapes. */
const MAX_LINE_LENGTH = 2000;

type ComponentFactory = NonNullable<Parameters<ExtensionUIContext["setWidget"]>[1]>;
type Component = ReturnType<ComponentFactory>;

interface Snapshot {
  widgets: Widget[];
  statuses: StatusText[];
}

/** The widgets and statuses that other extensions show around the terminal's editor. */
export class Widgets {
  private readonly widgets = new Map<string, Widget>();
  private readonly statuses = new Map<string, string>();
  /** The widget that each component is drawn as. An extension may set the same component again and again. */
  private readonly drawnAs = new WeakMap<Component, Widget>();
  private last: Snapshot = { widgets: [], statuses: [] };
  private lastAt = Number.NEGATIVE_INFINITY;

  /** Returns methods that do what those of `ui` do, and also record what they show. */
  wrap(ui: ExtensionUIContext): Pick<ExtensionUIContext, "setWidget" | "setStatus"> {
    return {
      setStatus: (key, text) => {
        ui.setStatus(key, text);
        if (text) this.statuses.set(key, text);
        else this.statuses.delete(key);
      },
      setWidget: (key: string, content: string[] | ComponentFactory | undefined, options?: ExtensionWidgetOptions) => {
        const widget: Widget = { key, lines: [], below: options?.placement === "belowEditor" };
        if (typeof content === "function") {
          widget.lines = this.widgets.get(key)?.lines ?? []; // until Pi draws it, so that the page does not flicker
          ui.setWidget(key, (tui, theme) => this.observe(content(tui, theme), widget), options);
        } else {
          ui.setWidget(key, content, options);
          widget.lines = content?.slice() ?? [];
        }
        if (content) this.widgets.set(key, widget);
        else this.widgets.delete(key);
      },
    };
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

  /** Keeps the lines that Pi draws for a component. Rendering it ourselves could disturb its caches or its animation. */
  private observe(component: Component, widget: Widget): Component {
    if (typeof component?.render !== "function") return component;
    if (!this.drawnAs.has(component)) {
      const render = component.render.bind(component);
      // Unlike an assignment, this does not throw if the component is frozen.
      Reflect.set(component, "render", (width: number) => {
        const lines = render(width);
        const current = this.drawnAs.get(component);
        if (current) current.lines = lines as string[];
        return lines;
      });
    }
    this.drawnAs.set(component, widget);
    return component;
  }
}

function clip(text: unknown): string {
  const line = String(text ?? "").trimEnd();
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH - 1)}…` : line;
}
