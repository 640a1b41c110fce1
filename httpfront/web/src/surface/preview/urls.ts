export const isLoopback = (hostname: string) => /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** `URL.parse` is newer than the oldest browsers that Easel runs in. */
export const parseURL = (text: string, base?: string): URL | null =>
  URL.canParse(text, base) ? new URL(text, base) : null;
