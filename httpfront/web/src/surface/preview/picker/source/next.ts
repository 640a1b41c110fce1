/** Where Next.js serves the map of code that has no URL to fetch: a server component, or a module of webpack. */
export function nextSourceMapUrl(scriptUrl: string): string | undefined {
  const script = document.querySelector<HTMLScriptElement>('script[src*="/_next/static/"]');
  const filename = scriptUrl.startsWith("webpack-internal:") ? scriptUrl : serverFileOf(scriptUrl);
  if (!script || !filename) return undefined;
  const [basePath] = new URL(script.src).pathname.split("/_next/static/");
  return `${location.origin}${basePath}/__nextjs_source-map?${new URLSearchParams({ filename })}`;
}

/** React names the server's code by its environment, its encoded file and a counter. */
function serverFileOf(scriptUrl: string): string | undefined {
  const encoded = /^(?:about|rsc):\/\/React\/[^/]+\/(.+)\?\d+$/.exec(scriptUrl)?.[1];
  if (!encoded) return undefined;
  const decoded = decodeURI(encoded);
  // Only under a well-formed URL does Next.js find the map of a file as it was loaded, and not as it is on the disk now.
  return decoded.startsWith("file:") && !decoded.includes("%") ? encoded : decoded;
}
