import { searchFiles } from "./api";
import { isWebAddress, type Project, splitLine } from "./paths";

/** A row of quick open. */
export interface Choice {
  path: string;
  line?: number;
  create?: boolean;
}

/** The files that match a query such as `main.go:12`, or the URL that it is. A line alone is a line of `current`. */
export async function findChoices(
  project: Project,
  query: string,
  current: string | undefined,
  signal: AbortSignal,
): Promise<Choice[]> {
  if (/^(https?:\/\/.|(localhost|127\.0\.0\.1|\[::1\]):\d)/.test(query)) {
    return [{ path: isWebAddress(query) ? query : `http://${query}` }];
  }
  const { path: name, line } = splitLine(query);
  if (name === "" && line && current) return [{ path: current, line }];
  const [matches, literalMatches] = await Promise.all([
    searchFiles(project, name, signal),
    // What looks like a line may be the end of a file's name.
    name === query ? [] : searchFiles(project, query, signal),
  ]);
  const literal = literalMatches.filter((path) => path.endsWith(query));
  return [
    ...literal.map((path) => ({ path })),
    ...matches.filter((path) => !literal.includes(path)).map((path) => ({ path, line })),
  ];
}
