/**
 * What the page and the picker say to each other. The picker runs among the app's own scripts, so these types say only
 * what an honest one sends, and the page checks all that it gets.
 */

import type { SourceHint } from "../../api/wire";
import { shortcutOf } from "../../ui/shortcuts";

/** What finds an element again after the page has been rendered anew. */
export interface Anchor {
  tag: string;
  id: string;
  text: string;
  /** The text of the nearest ancestor that tells it from equal elements, and how far up that is. */
  context: string;
  depth: number;
  /** Its place among those that are still equal, and how many they are. */
  index: number;
  copies: number;
}

export interface Picked {
  /** A selector that matches only this element. */
  id: string;
  anchor: Anchor;
}

export interface Described {
  id: string;
  tag: string;
  [field: string]: unknown;
  source?: SourceHint;
  /** The innermost first, each with where it is used. */
  components?: { name: string; source?: SourceHint }[];
}

export interface Problem {
  kind: "console-error" | "failed-request";
  text: string;
  count: number;
  /** When it last happened, in milliseconds since 1970. */
  at: number;
}

export interface PageInfo {
  /** The path, query and fragment. */
  address: string;
  canGoBack: boolean;
}

/** The keys that are Easel's, even while the app has the keyboard. In a frame, all but the first only while picking. */
export const shortcuts = {
  pick: { key: "p", ctrlKey: true, altKey: true },
  note: { key: "m", ctrlKey: true, altKey: true },
  composer: { key: "i", ctrlKey: true, altKey: false },
  open: { key: "p", ctrlKey: true, altKey: false },
};

/** Which of those keys an event is. Nobody types while `picking`, even if one of the app's fields has the caret. */
export function easelKeyOf(event: KeyboardEvent, picking = false): keyof typeof shortcuts | undefined {
  const pressed = picking ? shortcutOf(event, false) : shortcutOf(event);
  const names = Object.keys(shortcuts) as (keyof typeof shortcuts)[];
  return names.find((name) => shortcutOf({ ...shortcuts[name], metaKey: false, shiftKey: false }) === pressed);
}

export interface PickerEvents {
  /** A new page has begun to load. */
  loaded: PageInfo;
  /** The same page has another address. */
  moved: PageInfo;
  leaving: null;
  /** By the user's click or key. */
  picked: Picked[];
  /** The selected elements have changed, moved in their files, or gone. */
  followed: Picked[];
  problems: Problem[];
  key: "Escape" | keyof typeof shortcuts;
  /** From a frame. The app is to go on at `address`, but with `refusedBy` only if a server listens there. */
  needsOwnOrigin: { address: string; refusedBy?: string };
  /** From the host's browser, as is `caret`, which is null if nothing takes typing. */
  cursor: string;
  caret: { x: number; y: number } | null;
}

export interface PickerMethods {
  /** It also reports the problems so far, for a viewer that has only now come. */
  configure(options: { picking: boolean }): void;
  /** Selects again what was selected before the page was loaded anew. The result comes as `followed`. */
  restore(anchors: Anchor[]): Promise<void>;
  /** Selects by selector, and scrolls there. */
  select(ids: string[]): Picked[];
  find(anchors: Anchor[]): (Picked | null)[];
  /** The one element that each selector matches. */
  match(ids: string[]): (Picked | null)[];
  mark(notes: { number: number; anchors: Anchor[] }[]): void;
  /** Resolves once the page has loaded and stopped changing, or has taken too long. */
  settle(): Promise<void>;
  /** The elements that `ids` match, or without them an outline of the page. */
  describe(request: {
    ids?: string[];
    offset: number;
    limit: number;
    /** A source that takes longer to find is left out. */
    sourceMs?: number;
  }): Promise<{ rows: Described[]; total: number; facts: string[] }>;
  /** An SVG image of an element, or of the top of the page. */
  draw(id?: string): Promise<string>;
  clearProblems(): void;
  selectedText(): string;
  go(to: "back" | "reload" | { address: string }): void;
}

export type Call = { easel: 1; call: number; method: keyof PickerMethods; argument: unknown };

export type Report = { easel: 1 } & (
  | { [E in keyof PickerEvents]: { event: E; detail: PickerEvents[E] } }[keyof PickerEvents]
  | { call: number; result?: unknown; error?: string }
);
