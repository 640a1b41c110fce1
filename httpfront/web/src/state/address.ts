import { create } from "zustand";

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

addEventListener("hashchange", () => useAddress.setState(read()));

export function linkTo({ session, message }: Address): string {
  return `#${new URLSearchParams({ ...(session && { session }), ...(message && { message }) })}`;
}

export function navigate(address: Address, how: "pushState" | "replaceState" = "pushState"): void {
  history[how](null, "", linkTo(address));
  useAddress.setState(read());
}
