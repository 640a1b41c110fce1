/**
 * A framed app has the preview's origin, and not its own. What it addresses to its own server is turned to the preview.
 * What only its own origin can do is reported, and the preview then turns live.
 */

import { isLoopback, parseURL } from "../urls";
import { report } from "./report";

let server: URL | null = null;

export const address = () => location.pathname + location.search + location.hash;

const isOwnServer = ({ hostname, port }: URL) =>
  port === server?.port && (isLoopback(hostname) || hostname === server.hostname);

/** Whether a URL is that of another server on this machine, such as the app's API. */
export const isNeighbour = (url: URL | null): url is URL =>
  server !== null && url !== null && url.origin !== location.origin && isLoopback(url.hostname);

/** The same address on the preview's origin, if it is one of the app's own server. */
export function throughPreview(text: string): string {
  const url = parseURL(text, document.baseURI);
  return url?.protocol.startsWith("http") && isOwnServer(url)
    ? location.origin + url.pathname + url.search + url.hash
    : text;
}

export function needOwnOrigin(refusedBy?: string, resumeAt = address()): void {
  report("needsOwnOrigin", { address: resumeAt, refusedBy });
}

/** A request has had no answer that the app may read. Returns what to tell the model besides. */
export function noticeRefusal(text: string): string {
  const url = parseURL(text, document.baseURI);
  if (!server || !url || url.origin === location.origin) return "";
  if (isNeighbour(url)) needOwnOrigin(url.origin);
  return ` (if that server allows only ${server.origin}, the cause is the preview's frame, which has another origin)`;
}

/** Under another name for this machine the frame is another site, to which the browser gives no cookies. */
export function noticeCookies(text: string): void {
  const url = parseURL(text, document.baseURI);
  if (isNeighbour(url) && url.hostname !== location.hostname) needOwnOrigin(url.origin);
}

/** `origin` is that of the app's server, or empty for a file. */
export function watchOrigin(origin: string): void {
  server = parseURL(origin);
  const redirect = document.querySelector<HTMLMetaElement>("meta[name=easel-redirect]");
  if (redirect) needOwnOrigin(undefined, redirect.content);
  if (!server) return;

  addEventListener("submit", ({ target, submitter }) => {
    for (const [element, name] of [
      [target as Element, "action"],
      [submitter, "formaction"],
    ] as const) {
      const action = element?.getAttribute(name);
      if (action && throughPreview(action) !== action) element?.setAttribute(name, throughPreview(action));
    }
  });
  window.navigation?.addEventListener("navigate", (event) => {
    const url = new URL(event.destination.url);
    if (url.origin === location.origin || !url.protocol.startsWith("http") || event.downloadRequest !== null) return;
    event.preventDefault();
    if (isOwnServer(url) && !event.formData) location.assign(throughPreview(url.href));
    else needOwnOrigin();
  });
}
