import { report } from "../../state/notices";
import { createIfMissing } from "../documents/documents";
import { surfacesLoaded } from "../documents/modules";
import { sourceFor } from "../documents/sources";
import { showDocument } from "../panel/store";
import { searchFiles } from "./api";
import { absolutePath } from "./paths";
import { shownProject } from "./project";

/** Shows a file of the session on screen. The path is absolute, or from its folder. */
export function openFile(path: string): void {
  const project = shownProject.getState();
  if (project) showDocument(absolutePath(project.directory, path));
}

/** The project's files that match best, as paths from its folder. */
export async function findFiles(query: string): Promise<string[]> {
  const project = shownProject.getState();
  return project ? searchFiles(project, query) : [];
}

export async function canCreate(path: string): Promise<boolean> {
  await surfacesLoaded();
  return sourceFor(path)?.blank !== undefined;
}

export async function createFile(path: string): Promise<void> {
  const project = shownProject.getState();
  if (!project) return;
  try {
    await createIfMissing(project, absolutePath(project.directory, path));
    openFile(path);
  } catch (error) {
    report(error);
  }
}
