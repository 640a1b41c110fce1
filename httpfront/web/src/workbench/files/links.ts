/** What a path or a diagram in the conversation leads to. */

import { notify } from "../../state/notices";
import { t } from "../../ui/i18n";
import { imageURL, maxImageBytes } from "../../ui/images";
import { createIfMissing, openDocument } from "../documents/documents";
import { surfacesLoaded } from "../documents/modules";
import { sources } from "../documents/sources";
import { panel, visibleDocuments } from "../panel/store";
import { openFileAt, requestFocus } from "../selection/focus";
import { fileExists, readFile, searchFiles } from "./api";
import { absolutePath, isAddress, type Project, splitLine } from "./paths";
import { shownProject } from "./project";

function requireProject(): Project {
  const project = shownProject.getState();
  if (!project) throw new Error(t.files.openSessionFirst);
  return project;
}

/** Opens `src/a.go:12`, or an address. Models often give only the end of a path, which will do if one file has it. */
export async function openTarget(target: string, folder?: string): Promise<void> {
  if (isAddress(target)) return openFileAt(target);
  const project = requireProject();
  const { path, line } = splitLine(target);
  for (const candidate of folder ? [absolutePath(folder, path), path] : [path]) {
    if (await fileExists(project, candidate)) return openFileAt(candidate, line);
  }
  const [found, ...others] = (await searchFiles(project, path)).filter((file) => file.endsWith(`/${path}`));
  if (found && others.length === 0) openFileAt(found, line);
  else notify("warning", found ? t.files.severalFiles(path) : t.files.noSuchFile(path));
}

export async function projectImage(path: string): Promise<string> {
  const stored = await readFile(requireProject(), path, "", maxImageBytes);
  return imageURL(new Blob(stored ? [stored.bytes] : []), path);
}

/** Adds a Mermaid diagram to the drawing on screen, or else to one that has a tab, or else to the default one. */
export async function addDiagram(diagram: string): Promise<void> {
  const project = requireProject();
  await surfacesLoaded();
  const source = sources.getState().find(({ operations, blank }) => "mermaid" in operations && blank);
  if (!source?.blank) return;
  const tabs = [...visibleDocuments(), ...panel.getState().layout.panes.flatMap((pane) => pane.tabs)];
  const path = tabs.find((tab) => source.accepts(tab)) ?? absolutePath(project.directory, source.blank.name);
  await createIfMissing(project, path);
  const { created } = await (await openDocument(path)).apply([{ op: "mermaid", payload: { source: diagram } }]);
  requestFocus({ source: source.id, document: path, elementIds: created });
}
