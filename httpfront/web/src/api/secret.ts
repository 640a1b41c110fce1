const key = "easel.secret";

/** Moves the link's secret out of the address bar, into storage that the page's other tabs share. */
export function takeSecretFromAddress(): void {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const token = fragment.get("token");
  if (!token) return;
  localStorage.setItem(key, token);
  fragment.delete("token");
  history.replaceState(null, "", fragment.size ? `#${fragment}` : location.pathname);
}

export function secret(): string {
  return localStorage.getItem(key) ?? "";
}
