import { createStore } from "zustand";
import { fileExists, hasStatus, writeFile } from "../files/api";
import type { Project } from "../files/paths";
import { OpenDocument } from "./document";
import { closeTab, paneOf } from "./layout";
import { surfacesLoaded } from "./modules";
import { arrange, panel, showDocument, visibleDocuments } from "./panel";
import { shownProject } from "./project";
import { OperationError } from "./refusal";
import { publish, setVisible } from "./selections";
import { sourceFor, sources } from "./sources";
import { forgetEdits } from "./undo";

/**
 * Every loaded document. A tab gets one when it first comes on screen, and keeps it while behind another tab or
 * another project, with its unsaved edits and its undo history.
 */
export const documents = createStore<OpenDocument[]>(() => []);

export const documentAt = (path: string) => documents.getState().find((open) => open.path === path);

/** Shows the file's tab, and gives its document. */
export async function openDocument(path: string): Promise<OpenDocument> {
  showDocument(path);
  await surfacesLoaded();
  const opened = paneOf(panel.getState().layout, path) >= 0 && load(path);
  if (!opened) throw new OperationError("not-open", `No surface shows ${path} in this session.`);
  return opened;
}

/** Makes the file from its source's blank unless it exists, and says whether it did. */
export async function createIfMissing(project: Project, path: string): Promise<boolean> {
  const [exists] = await Promise.all([fileExists(project, path), surfacesLoaded()]);
  if (exists) return false;
  const blank = sourceFor(path)?.blank;
  if (!blank) {
    const examples = sources.getState().flatMap((source) => source.blank?.name ?? []);
    throw new Error(`${path} does not exist. Only files named like ${examples.join(", ")} can be created.`);
  }
  try {
    await writeFile(project, path, blank.content(path), "");
    return true;
  } catch (error) {
    if (hasStatus(error, 409)) return false;
    throw error;
  }
}

/** Closes the tab, whatever is unsaved. */
export function closeDocument(path: string): void {
  arrange((layout) => closeTab(layout, path));
  const open = documentAt(path);
  if (open) unload(open);
}

export const unsavedDocuments = () => documents.getState().filter((open) => open.state.getState().unsaved);

export async function flushDocuments(): Promise<void> {
  await Promise.all(unsavedDocuments().map((open) => open.flush()));
}

/** Keeps the documents in step with the panel, the session on screen and the registered sources. */
export function followPanel(): void {
  const follow = () => {
    markVisible();
    // The panel reports a failure to load the surfaces.
    if (visibleDocuments().length > 0) surfacesLoaded().then(loadVisible, () => {});
  };
  panel.subscribe(follow);
  sources.subscribe(() => {
    for (const open of documents.getState()) {
      if (open.source !== sourceFor(open.path) && !open.state.getState().unsaved) unload(open);
    }
    follow();
  });
  shownProject.subscribe(markVisible);
  follow();
}

function loadVisible(): void {
  visibleDocuments().forEach(load);
}

function load(path: string): OpenDocument | undefined {
  const project = shownProject.getState();
  const source = sourceFor(path);
  if (documentAt(path) || !project || !source) return documentAt(path);
  const open = new OpenDocument(project, path, source);
  open.state.subscribe(() => open.state.getState().phase === "broken" && publish(source.id, null, path));
  open.generation.subscribe(() => forgetEdits((edit) => edit.document === open));
  documents.setState([...documents.getState(), open], true);
  markVisible();
  return open;
}

function unload(open: OpenDocument): void {
  open.close();
  publish(open.source.id, null, open.path);
  setVisible(open.source.id, false, open.path);
  documents.setState(
    documents.getState().filter((other) => other !== open),
    true,
  );
}

function markVisible(): void {
  const project = shownProject.getState();
  const onScreen = visibleDocuments();
  for (const open of documents.getState()) {
    setVisible(open.source.id, onScreen.includes(open.path), open.path);
    if (project && paneOf(panel.getState().layout, open.path) >= 0) open.disk.project = project;
  }
}
