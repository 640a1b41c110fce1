/** A session's folder, and the session through which its files are reached. */
export interface Project {
  sessionId: string;
  directory: string;
}

const onWindows = (path: string) => /^([a-z]:[\\/]|\\\\)/i.test(path);
const segments = (path: string, windows: boolean) => path.split(windows ? /[\\/]/ : "/");

/** Whether a document is named by an address, such as `changes://…`, and so is no file. */
export const isAddress = (path: string): boolean => /^[a-z]{2,}:\/\//.test(path);

export const isWebAddress = (path: string): boolean => /^https?:\/\//.test(path);

/** Spells a path as the sidecar does, so that one file never gets two tabs. The sidecar does the confining. */
export function absolutePath(directory: string, path: string): string {
  if (isAddress(path)) return isWebAddress(path) && URL.canParse(path) ? new URL(path).href : path;
  const windows = onWindows(directory);
  const whole = windows ? wholeOnWindows(directory, path) : path.startsWith("/") ? path : `${directory}/${path}`;
  const root = whole.match(/^(\\\\|\/)?/)?.[0];
  const kept: string[] = [];
  for (const segment of segments(whole, windows)) {
    if (segment === "..") kept.pop();
    else if (segment !== "." && segment !== "") kept.push(segment);
  }
  return root + kept.join(windows ? "\\" : "/");
}

/** Windows ignores letter case, so the project's folder gets the spelling that the session has for it. */
function wholeOnWindows(directory: string, path: string): string {
  const fromRoot = /^[\\/]/.test(path) ? directory.slice(0, 2) + path : `${directory}\\${path}`;
  const whole = (onWindows(path) ? path : fromRoot).replaceAll("/", "\\");
  const isInProject = whole.toLowerCase().startsWith(`${directory.toLowerCase()}\\`);
  return isInProject ? directory + whole.slice(directory.length) : whole;
}

/** Of a URL, all but its scheme. */
export function fileName(path: string): string {
  if (isWebAddress(path)) return path.replace(/^\w+:\/\/|\/$/g, "");
  return segments(path, onWindows(path)).at(-1) ?? path;
}

/** Splits `a.go:12` into a path and a line. A column or a last line may follow, as in a compiler's message or a mention. */
export function splitLine(text: string): { path: string; line?: number } {
  const [, path = text, line] = /^(.*?)(?::|#L)(?:(\d+)(?:[:-]L?\d*)?:?)?$/.exec(text) ?? [];
  return line ? { path, line: Math.max(Number(line), 1) } : { path };
}

/** For each path whose file name another shares, the fewest of its last folders that tell it from those others. */
export function distinguishingFolders(paths: string[]): Map<string, string> {
  const lastFolders = (path: string, count: number) =>
    segments(path, onWindows(path))
      .slice(-count - 1, -1)
      .join("/");
  const folders = new Map<string, string>();
  for (const path of paths) {
    const others = paths.filter((other) => other !== path && fileName(other) === fileName(path));
    if (others.length === 0) continue;
    let count = 1;
    while (count < path.length && others.some((other) => lastFolders(other, count) === lastFolders(path, count)))
      count++;
    folders.set(path, lastFolders(path, count));
  }
  return folders;
}
