import type { PickerEvents, PickerMethods } from "./protocol";

/** The page was left before it answered. */
export class PageLeft extends Error {
  constructor() {
    super("the page keeps being loaded anew");
  }
}

export type Listener = (event: keyof PickerEvents, detail: unknown) => void;

export type Destination = "back" | "reload" | { address: string };

/** One of the two ways to show an app, with the way to the picker in it. What comes back is unchecked. */
export interface Screen {
  readonly element: HTMLElement;
  call(method: keyof PickerMethods, argument: unknown): Promise<unknown>;
  /** The user's own navigation. */
  go(to: Destination): void;
  /** Gives the app the keyboard. */
  focus(): void;
  close(): void;
}
