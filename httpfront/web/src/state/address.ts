import { create } from "zustand";
import { takeTokenFromAddress } from "../api/secret";
import { reconnectNow } from "../api/shared/events";

/** What the fragment of the page's address names. */
export interface Address {
  session?: string;
  message?: string;
  /** A phrase to highlight in the message. */
  find?: string;
  /** The end of the message's branch, if that was not the active one. */
  branch?: string;
}

const fields = ["session", "message", "find", "branch"] as const;
let visits = 0;

/** `visit` differs each time that a link is followed, even if the address stays the same. */
function read(): Address & { visit: number } {
  const fragment = new URLSearchParams(location.hash.slice(1));
  return { ...Object.fromEntries(fields.map((name) => [name, fragment.get(name) || undefined])), visit: ++visits };
}

export const useAddress = create(read);

addEventListener("hashchange", () => {
  if (takeTokenFromAddress()) reconnectNow();
  useAddress.setState(read());
});

export function linkTo(address: Address): string {
  return `#${new URLSearchParams(fields.flatMap((name) => (address[name] ? [[name, address[name]]] : [])))}`;
}

/** For a click on a link to an address. The browser would tell of it only after the next frame. */
export function followAtOnce(click: MouseEvent, address: Address): void {
  const opensElsewhere = click.ctrlKey || click.metaKey || click.shiftKey || click.altKey;
  if (opensElsewhere || linkTo(address) === location.hash) return;
  click.preventDefault();
  navigate(address);
}

export function navigate(address: Address, how: "pushState" | "replaceState" = "pushState"): void {
  history[how](null, "", linkTo(address));
  useAddress.setState(read());
}
