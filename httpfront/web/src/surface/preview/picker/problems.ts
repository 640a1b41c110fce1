/** Collects what the browser's console would show in red. */

import type { Problem } from "../protocol";
import { noticeCookies, noticeRefusal, throughPreview } from "./origin";
import { report } from "./report";

const maxProblems = 100;
const maxLength = 2000;
const reportMs = 100;

const problems = new Map<string, Problem>();
let timer: ReturnType<typeof setTimeout> | undefined;
let ownWork = 0;

/** The app's own `fetch` is watched. This one is not. */
export const quietFetch = fetch.bind(window);

/** Runs work of the picker's own, whose failed requests are not the app's. */
export async function quietly<T>(work: () => Promise<T>): Promise<T> {
  ownWork++;
  try {
    return await work();
  } finally {
    setTimeout(() => ownWork--); // a policy's violations are reported in a later task
  }
}

export function clearProblems(): void {
  problems.clear();
  reportProblems();
}

export function reportProblems(): void {
  clearTimeout(timer);
  timer = undefined;
  report("problems", [...problems.values()]);
}

const shortened = (text: string) => text.replaceAll(location.origin, "").slice(0, maxLength);

function add(kind: Problem["kind"], whole: string): void {
  const text = shortened(whole);
  const count = (problems.get(text)?.count ?? 0) + 1;
  problems.delete(text);
  problems.set(text, { kind, text, count, at: Date.now() });
  for (const oldest of [...problems.keys()].slice(0, -maxProblems)) problems.delete(oldest);
  timer ??= setTimeout(reportProblems, reportMs);
}

function addRequest(method: string, url: string, outcome: string | number): void {
  const isBrowsersOwn = url.endsWith("/favicon.ico");
  if (ownWork === 0 && !isBrowsersOwn) add("failed-request", `${method.toUpperCase()} ${url} ${outcome}`);
}

function textOf(value: unknown): string {
  if (value instanceof Error) {
    const frames = (value.stack ?? "").split("\n").filter((line) => /:\d+:\d+\)?$/.test(line));
    return [String(value), ...frames.slice(0, 4)].join("\n");
  }
  try {
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value); // it has a cycle
  }
}

/** As the console does: a first string may have places, such as %s, for the values after it. */
function format([first, ...rest]: unknown[]): string {
  const fill = (place: string) => {
    const value = rest.length > 0 ? textOf(rest.shift()) : place;
    return place === "%c" ? "" : value;
  };
  const head = typeof first === "string" ? first.replace(/%[sdifoOc]/g, fill) : textOf(first);
  return [head, ...rest.map(textOf)].join(" ");
}

export function watchProblems(): void {
  console.error = new Proxy(console.error, {
    apply(original, self, values) {
      add("console-error", format(values));
      return Reflect.apply(original, self, values);
    },
  });
  addEventListener("unhandledrejection", ({ reason }) =>
    add("console-error", `Uncaught (in promise) ${textOf(reason)}`),
  );
  addEventListener("error", onError, true);
  addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI, disposition }) => {
    if (ownWork === 0 && disposition === "enforce")
      add("console-error", `The content security policy (${effectiveDirective}) blocked ${blockedURI}`);
  });
  new PerformanceObserver((list) => {
    for (const { name, responseStatus, initiatorType } of list.getEntries() as PerformanceResourceTiming[]) {
      if (responseStatus >= 400 && !/fetch|xmlhttp/.test(initiatorType)) addRequest("GET", name, responseStatus);
    }
  }).observe({ type: "resource" });
  const [page] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (page && page.responseStatus >= 400) addRequest("GET", location.href, page.responseStatus);
  watchFetch();
  watchXHR();
}

function onError(event: Event): void {
  if (event instanceof ErrorEvent) {
    const { error, message, filename, lineno } = event;
    const hasPlace = error instanceof Error && /:\d+:\d+/.test(error.stack ?? "");
    add("console-error", hasPlace ? `Uncaught ${textOf(error)}` : `${message} (${filename}:${lineno})`);
    return;
  }
  const { src, href } = event.target as { src?: unknown; href?: unknown };
  const url = String(src || href || "");
  // One that has a status is reported by its timing, with that status.
  const timing = performance.getEntriesByName(url).at(-1) as PerformanceResourceTiming | undefined;
  if (url.startsWith("http") && !((timing?.responseStatus ?? 0) >= 400))
    addRequest("GET", url, `failed to load${noticeRefusal(url)}`);
}

function watchFetch(): void {
  window.fetch = async (given, init) => {
    const input = given instanceof Request ? given : throughPreview(String(given));
    const [url, method] = input instanceof Request ? [input.url, input.method] : [String(input), "GET"];
    if ((init?.credentials ?? (input as Partial<Request>).credentials) === "include") noticeCookies(url);
    try {
      const response = await quietFetch(input, init);
      if (response.status >= 400) addRequest(init?.method ?? method, url, response.status);
      return response;
    } catch (error) {
      if (error instanceof TypeError)
        addRequest(init?.method ?? method, url, `failed: ${error.message}${noticeRefusal(url)}`);
      throw error;
    }
  };
}

function watchXHR(): void {
  // An app may open one object again, for another request.
  const listening = new WeakMap<XMLHttpRequest, AbortController>();
  XMLHttpRequest.prototype.open = new Proxy(XMLHttpRequest.prototype.open, {
    apply(original, request: XMLHttpRequest, args) {
      const [method, url] = [String(args[0]), throughPreview(String(args[1]))];
      const listeners = new AbortController();
      listening.get(request)?.abort();
      listening.set(request, listeners);
      const on = (type: string, listener: () => void) =>
        request.addEventListener(type, listener, { signal: listeners.signal });
      on("loadstart", () => request.withCredentials && noticeCookies(url));
      on("load", () => request.status >= 400 && addRequest(method, url, request.status));
      on("error", () => addRequest(method, url, `failed${noticeRefusal(url)}`));
      return Reflect.apply(original, request, [method, url, ...args.slice(2)]);
    },
  });
}

/** Vite shows an error of the build in an element of its own, and not in the console. */
export function addBuildError(): void {
  const overlay = document.querySelector("vite-error-overlay")?.shadowRoot;
  const parts = [".message", ".file", ".frame"].map((part) => overlay?.querySelector(part)?.textContent?.trim());
  const text = parts.filter(Boolean).join("\n");
  if (text && !problems.has(shortened(text))) add("console-error", text);
}
