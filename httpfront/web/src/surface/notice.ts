import { Store } from "./store";

const shownMs = 6000;
let expiry: number | undefined;

/** A passing remark about a click that could not do all that was asked. */
export const notice = new Store("");

export function notify(message: string): void {
  notice.set(message);
  clearTimeout(expiry);
  expiry = setTimeout(() => notice.set(""), shownMs);
}

/** Surfaces are other people's code, and may throw anything. */
export const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
