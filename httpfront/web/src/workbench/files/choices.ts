import { t } from "../../ui/i18n";
import { visibleDocuments } from "../panel/store";
import { openFileAt } from "../selection/focus";
import { searchFiles } from "./api";
import { canCreate, createFile } from "./opening";
import { fileName, isWebAddress, type Project, splitLine } from "./paths";
import { shownProject } from "./project";

interface Match {
  path: string;
  line?: number;
}

/** A file or an app that the palette offers. */
export interface Choice extends Match {
  name: string;
  isAddress?: boolean;
  create?: boolean;
}

/**
 * The files of the session on screen that match a query, and the file that it would create. With `isNaming`, the query is
 * a whole name, and matches no other.
 */
export async function findChoices(query: string, isNaming: boolean, signal: AbortSignal): Promise<Choice[]> {
  const project = shownProject.getState();
  if (!project) throw new Error(t.files.noSession);
  const [matches, creatable] = await Promise.all([findMatches(project, query, signal), canCreate(query)]);
  const found = matches.map((match) => ({ ...match, name: fileName(match.path), isAddress: isWebAddress(match.path) }));
  const exact = found.filter(({ path }) => path === query);
  const created = creatable && exact.length === 0 ? [{ path: query, name: fileName(query), create: true }] : [];
  return [...(isNaming ? exact : found), ...created];
}

export async function chooseFile({ path, line, create }: Choice): Promise<void> {
  if (create) await createFile(path);
  else openFileAt(path, line);
}

/** The files that match a query such as `main.go:12`, or the URL that it is. A line alone is one of the document in front. */
async function findMatches(project: Project, query: string, signal: AbortSignal): Promise<Match[]> {
  const [current] = visibleDocuments();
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
