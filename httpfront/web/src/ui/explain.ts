import { t } from "./i18n";

/** A message of the sidecar's, in the page's language if its code is known. */
export function translated(code: string | undefined, message: string, detail = message): string {
  const own = t.errors[code ?? ""];
  return own && /[:：]$/.test(own) ? `${own} ${detail}` : (own?.replace("{}", () => detail) ?? message);
}

/** An error, in words for the user. */
export function explain(error: unknown): string {
  // fetch rejects with a TypeError, in words that differ by browser and name no cause.
  if (error instanceof TypeError) return t.connection.unreachable;
  if (!(error instanceof Error)) return String(error);
  const { code, detail } = error as { code?: string; detail?: string };
  return translated(code, error.message, detail);
}
