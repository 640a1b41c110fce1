/** The browser's credentials, in storage that the page's tabs share. */

/** A link's token waits here until it is traded for a key. A page from before keys left its token here too. */
const tokenItem = "easel.secret";
const keyItem = "easel.key";

export interface BrowserKey {
  key: string;
  /** Where the host that issued the key listens. Through a tunnel or a proxy, that is not the page's address. */
  address: string;
  /** The key was given for a phone's code, and outlasts the host. */
  isPhone?: boolean;
}

/** A code from Add a phone travels as a token does, but works only once. */
export const isPhoneCode = (token: string) => token.startsWith("phone-");

/** This page is the one in the host's own browser, which performs the agent's calls while the user has none open. */
export const isUnseen = new URLSearchParams(globalThis.location?.hash.slice(1)).has("unseen");

/** Moves a link's token out of the address bar, and reports whether there was one. */
export function takeTokenFromAddress(): boolean {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const token = fragment.get("token");
  if (!token) return false;
  storeToken(token);
  fragment.delete("token");
  history.replaceState(null, "", fragment.size ? `#${fragment}` : location.pathname);
  return true;
}

export const storeToken = (token: string) => localStorage.setItem(tokenItem, token);

export const storedToken = () => localStorage.getItem(tokenItem);

/** Leaves a newer link's token in place. */
export function forgetToken(token: string | null): void {
  if (storedToken() === token) localStorage.removeItem(tokenItem);
}

export function storedKey(): BrowserKey | undefined {
  try {
    const { version, key, address, isPhone } = JSON.parse(localStorage.getItem(keyItem) ?? "{}");
    return version === 1 ? { key, address, isPhone } : undefined;
  } catch {
    return undefined; // a link replaces a damaged key
  }
}

export function storeKey(key: BrowserKey): void {
  localStorage.setItem(keyItem, JSON.stringify({ version: 1, ...key }));
}

export function forgetKey(): void {
  localStorage.removeItem(keyItem);
}
