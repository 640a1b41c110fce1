import { create } from "zustand";
import { secret, takeSecretFromAddress } from "../api/secret";
import { reconnectNow } from "../api/shared/events";

/** What the fragment of the page's address names. */
export interface Address {
  session?: string;
  message?: string;
}

function read(): Address {
  const fragment = new URLSearchParams(location.hash.slice(1));
  return { session: fragment.get("session") || undefined, message: fragment.get("message") || undefined };
}

export const useAddress = create<Address>(read);

addEventListener("hashchange", () => {
  // A link opened in this tab may bring the secret of a new Pi on the same port.
  const old = secret();
  takeSecretFromAddress();
  if (secret() !== old) reconnectNow();
  useAddress.setState(read());
});

export function linkTo({ session, message }: Address): string {
  return `#${new URLSearchParams({ ...(session && { session }), ...(message && { message }) })}`;
}

export function navigate(address: Address, how: "pushState" | "replaceState" = "pushState"): void {
  history[how](null, "", linkTo(address));
  useAddress.setState(read());
}
