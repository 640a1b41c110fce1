/** A session's folder, and the session through which its files are reached. */
export interface Project {
  sessionId: string;
  directory: string;
}

const onWindows = (path: string) => /^([a-z]:[\\/]|\\\\)/i.test(path);
const segments = (path: string, windows: boolean) => path.split(windows ? /[\\/]/ : "/");

/** Spells a path as the sidecar does, so that one file never gets two tabs. The sidecar does the confining. */
export function absolutePath(directory: string, path: string): string {
  const windows = onWindows(directory);
  const whole = (windows ? onWindows(path) : path.startsWith("/")) ? path : `${directory}/${path}`;
  const root = whole.match(/^(\\\\|\/)?/)?.[0];
  const kept: string[] = [];
  for (const segment of segments(whole, windows)) {
    if (segment === "..") kept.pop();
    else if (segment !== "." && segment !== "") kept.push(segment);
  }
  return root + kept.join(windows ? "\\" : "/");
}

export function fileName(path: string): string {
  return segments(path, onWindows(path)).at(-1) ?? path;
}
