/** The lines that terminal components draw. */
import type { Component } from "@earendil-works/pi-tui";

/** Escapes count towards this, and a line in true colour is mostly escapes. */
const MAX_LINE_LENGTH = 8000;

/** pi-tui marks an editor's cursor with these, and turns them into inverse video as it draws. */
const CURSOR_START = "\x1b_pi:fc\x07";
const CURSOR_END = "\x1b_pi:/fc\x07";
// biome-ignore lint/suspicious/noControlCharactersInRegex: styles may follow a line's padding
const PADDING = /(?<! ) {2,}(?=(?:\x1b\[[\d;]*m)*$)/;

/** A line without its padding, and cut to the limit. An extension in plain JavaScript can pass anything. */
export function forPage(text: unknown, limit = MAX_LINE_LENGTH): string {
  const line = String(text ?? "")
    .trimEnd()
    .replace(PADDING, "")
    .replaceAll(CURSOR_START, "\x1b[7m")
    .replaceAll(CURSOR_END, "\x1b[27m");
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

/** An extension may show the same component again and again, so each is patched once and has one listener. */
const listeners = new WeakMap<Component, (lines: readonly string[]) => void>();

/** Reports the lines that Pi draws for a component. Rendering it ourselves could disturb its caches or its animation. */
export function observeLines(component: Component, listener: (lines: readonly string[]) => void): void {
  if (typeof component?.render !== "function") return;
  if (!listeners.has(component)) {
    const render = component.render.bind(component);
    // Unlike an assignment, this does not throw if the component is frozen.
    Reflect.set(component, "render", (width: number) => {
      const lines = render(width);
      if (Array.isArray(lines)) listeners.get(component)?.(lines);
      return lines;
    });
  }
  listeners.set(component, listener);
}
