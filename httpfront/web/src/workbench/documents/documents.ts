import { createStore } from "zustand";
import type { SurfaceSource } from "../../surface/contract";
import { fileExists, hasStatus, writeFile } from "../files/api";
import { isAddress, type Project } from "../files/paths";
import { shownProject } from "../files/project";
import { closeTab, paneOf, replaceTab } from "../panel/layout";
import { arrange, panel, showDocument, visibleDocuments } from "../panel/store";
import { publish, setVisible } from "../selection/selections";
import { OpenDocument } from "./document";
import { sourcesOf, surfacesLoaded } from "./modules";
import { OperationError } from "./operation-error";
import { placeOutOfSight, removeHiddenContainer } from "./placement";
import { canShowAsText, forgetPassingOn, isShownAsText, setShownAsText, sourceFor, sources } from "./sources";

/**
 * Every loaded document. A tab gets one when it first comes on screen, and keeps it while behind another tab or
 * another project, with its unsaved edits and its undo history. {@link withDocument} loads one without a tab.
 */
export const documents = createStore<OpenDocument[]>(() => []);

/** The documents that have never been on screen, the one last used last, each with the number of calls using it. */
const neverShown = new Map<OpenDocument, number>();
const maxNeverShown = 8;

export const documentAt = (path: string) => documents.getState().find((open) => open.path === path);

/** Shows the file's tab, and gives its document. */
export async function openDocument(path: string): Promise<OpenDocument> {
  showDocument(path);
  await surfacesLoaded();
  closeOtherAddresses(path);
  const opened = paneOf(panel.getState().layout, path) >= 0 && loadShown(path);
  if (!opened) throw new OperationError("not-open", `No surface shows ${path} in this session.`);
  return opened;
}

/** Switches a file that has a rendered view to its text, or back. Any other file stays as it is. */
export async function showAsText(path: string, asText: boolean): Promise<void> {
  await surfacesLoaded();
  if (!canShowAsText(path) || isShownAsText(path) === asText) return;
  documentAt(path)?.sync.edit.commit();
  await documentAt(path)?.flush();
  setShownAsText(path, asText);
}

/** A source whose documents are no files has one tab. */
function closeOtherAddresses(path: string): void {
  const source = sourceFor(path);
  if (source?.content !== "none" || !visibleDocuments().includes(path)) return;
  const tabs = panel.getState().layout.panes.flatMap((pane) => pane.tabs);
  for (const tab of tabs) if (tab !== path && sourceFor(tab) === source) closeDocument(tab);
}

/**
 * Runs `use` on a file of any project, without changing what is on screen. A document that is not loaded yet is
 * mounted out of sight, and may be unloaded once `use` has settled. Reach its view with `withView`.
 */
export async function withDocument<T>(
  project: Project,
  path: string,
  use: (open: OpenDocument) => Promise<T>,
): Promise<T> {
  const available = await sourcesOf(project.directory);
  const source = sourceFor(path, available);
  if (!source) throw new OperationError("not-open", `No surface shows ${path} in this session.`);
  const open = load(project, path, source);
  // The session that it was loaded through may have been deleted since.
  if (!visibleDocuments().includes(path)) open.disk.project = project;
  countUse(open, 1);
  try {
    return await use(open);
  } catch (error) {
    // Only reading the file shows whether it has anything embedded for its source.
    if (source.embedding?.(path) && sourceFor(path, available) !== source) return withDocument(project, path, use);
    throw error;
  } finally {
    countUse(open, -1);
    unloadLeastUsed();
  }
}

/** Makes the file from its source's blank unless it exists, and says whether it did. */
export async function createIfMissing(project: Project, path: string, author?: string): Promise<boolean> {
  if (isAddress(path)) return false;
  const [exists, available] = await Promise.all([fileExists(project, path), sourcesOf(project.directory)]);
  if (exists) return false;
  const blank = sourceFor(path, available)?.blank;
  if (!blank) {
    const examples = available.flatMap((source) => source.blank?.name ?? []);
    throw new Error(`${path} does not exist. Only files named like ${examples.join(", ")} can be created.`);
  }
  try {
    await writeFile(project, path, blank.content(path), "", { author });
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
  forgetPassingOn(path);
}

export function replaceDocument(path: string, next: string): void {
  if (paneOf(panel.getState().layout, path) < 0) return;
  arrange((layout) => replaceTab(layout, path, next));
  closeDocument(path);
}

export const unsavedDocuments = () => documents.getState().filter((open) => open.sync.hasUnsavedWork);

export async function flushDocuments(): Promise<void> {
  await Promise.all(unsavedDocuments().map((open) => open.flush()));
}

/** Keeps the documents in step with the panel, the session on screen and the registered sources. */
export function followPanel(): void {
  const follow = () => {
    closeOtherSessionsTabs();
    markVisible();
    // The panel reports a failure to load the surfaces.
    if (visibleDocuments().length > 0) loadVisible().catch(() => {});
  };
  panel.subscribe(follow);
  sources.subscribe(() => {
    // The sources are those of the project on screen, and say nothing about other projects' documents.
    const directory = shownProject.getState()?.directory;
    for (const open of documents.getState())
      if (open.disk.project.directory === directory) unloadIfSuperseded(open, sourceFor(open.path));
    follow();
  });
  shownProject.subscribe(follow);
  follow();
}

/** Sessions in one folder share their tabs, but for those that show something of one session's own. */
function closeOtherSessionsTabs(): void {
  const shown = shownProject.getState()?.sessionId;
  for (const tab of panel.getState().layout.panes.flatMap((pane) => pane.tabs)) {
    const session = sourceFor(tab)?.sessionOf?.(tab);
    if (shown && session && session !== shown) closeDocument(tab);
  }
}

async function loadVisible(): Promise<void> {
  const directory = shownProject.getState()?.directory;
  await surfacesLoaded();
  // If the user has gone on to another project meanwhile, its surfaces may not have loaded yet.
  if (directory === shownProject.getState()?.directory) visibleDocuments().forEach(loadShown);
}

function loadShown(path: string): OpenDocument | undefined {
  const project = shownProject.getState();
  const source = sourceFor(path);
  return project && source ? load(project, path, source) : documentAt(path);
}

function load(project: Project, path: string, source: SurfaceSource): OpenDocument {
  // A project inside another shares its files but not its sources, and may not replace what the user is looking at.
  const showsOther = visibleDocuments().includes(path) && project.directory !== shownProject.getState()?.directory;
  if (!showsOther) unloadIfSuperseded(documentAt(path), source);
  const loaded = documentAt(path);
  if (loaded) return loaded;
  const open = new OpenDocument(project, path, source);
  neverShown.set(open, 0);
  open.state.subscribe(() => open.state.getState().phase === "broken" && publish(source.id, null, path));
  documents.setState([...documents.getState(), open], true);
  markVisible();
  return open;
}

/** Unloads a document whose file now belongs to another source, unless that would lose edits. */
function unloadIfSuperseded(open: OpenDocument | undefined, source: SurfaceSource | undefined): void {
  if (open && open.source !== source && !open.sync.hasUnsavedWork) unload(open);
}

function countUse(open: OpenDocument, step: number): void {
  const uses = neverShown.get(open) ?? 0;
  if (neverShown.delete(open)) neverShown.set(open, uses + step);
}

function unloadLeastUsed(): void {
  for (const [open, uses] of [...neverShown].slice(0, -maxNeverShown)) {
    if (uses === 0 && !open.sync.hasUnsavedWork) unload(open);
  }
}

function unload(open: OpenDocument): void {
  open.close();
  neverShown.delete(open);
  removeHiddenContainer(open);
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
    const visible = onScreen.includes(open.path);
    if (visible) neverShown.delete(open);
    else placeOutOfSight(open);
    setVisible(open.source.id, visible, open.path);
    if (project && paneOf(panel.getState().layout, open.path) >= 0) open.disk.project = project;
    open.slot.setOnScreen(visible);
  }
}
