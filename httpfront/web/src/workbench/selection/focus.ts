import type { SentSelection } from "../../api/wire";
import { notify, report } from "../../state/notices";
import type { FocusRequest, SurfaceView } from "../../surface/contract";
import { t } from "../../ui/i18n";
import type { OpenDocument } from "../documents/document";
import { documentAt, openDocument, showAsText } from "../documents/documents";
import { reasonOf } from "../documents/operation-error";
import { fileExists } from "../files/api";
import { absolutePath, fileName, isAddress } from "../files/paths";
import { shownProject } from "../files/project";
import { markDismissed, renew, type ShownSelection } from "./selections";
import { transcriptSource } from "./transcript";

let waiting: FocusRequest | null = null;

export const requestFocus = (request: FocusRequest): void => void focusElements(request);

/** Selects what a message's mention stands for, wherever that is by now. */
export function focusMention(messageID: string, mention: SentSelection): Promise<void> {
  const { surface: source, path: document, place, elements: elementIds } = mention;
  return focusElements({ source, document, place, elementIds }, async (open, view) =>
    (await import("./mentions")).findMentioned(open, view, messageID, mention),
  );
}

/** Gives the ids that a request's elements have now. */
type Find = (open: OpenDocument, view: SurfaceView) => Promise<string[]>;

/** Settles once the elements are selected, or the user has been told why not. */
async function focusElements(request: FocusRequest, find?: Find): Promise<void> {
  const project = shownProject.getState();
  if (!project) return;
  if (request.source === transcriptSource.id) return void transcriptSource.reveal?.(request.document);
  const latest = { ...request, document: absolutePath(project.directory, request.document) };
  waiting = latest;
  await deliver(latest, find).catch((error) => waiting === latest && drop(reasonOf(error)));
}

export function takeFocus(sourceId: string, document: string): FocusRequest | null {
  const request = waiting;
  if (request?.source !== sourceId || request.document !== document) return null;
  waiting = null;
  return request;
}

/** Takes a selection off the chip. A request to focus it that is still under way would bring it back, and is dropped. */
export function dismissSelection(shown: ShownSelection): void {
  if (waiting?.document === shown.selection.resource.path) waiting = null;
  markDismissed(shown);
}

/** Shows a file of the session on screen, at a line if its surface has lines. The path is absolute, or from its folder. */
export function openFileAt(path: string, line?: number): void {
  const project = shownProject.getState();
  if (project) showLine(absolutePath(project.directory, path), line).catch(report);
}

async function showLine(path: string, line: number | undefined): Promise<void> {
  if (line) await showAsText(path, true);
  const opened = await openLaidOut(path);
  if (!line) return;
  // A document that cannot be opened says so in its own tab.
  await opened.refresh();
  if (!opened.view?.focusLine) return;
  opened.view.focusLine(line);
  renew(path);
}

/** A surface can scroll to an element only once its tab has been laid out. */
async function openLaidOut(path: string): Promise<OpenDocument> {
  const opened = await openDocument(path);
  await new Promise(requestAnimationFrame);
  return opened;
}

async function deliver(request: FocusRequest, find?: Find): Promise<void> {
  const { document: path, elementIds } = request;
  const project = shownProject.getState();
  const exists = project && (isAddress(path) || documentAt(path) || (await fileExists(project, path)));
  if (waiting !== request || shownProject.getState() !== project) return;
  if (!exists) return drop(t.selection.fileGone(fileName(path)));

  await showAsText(path, request.source === "text");
  const opened = await openLaidOut(path);
  await opened.withView(async (view) => {
    if (!view.focus || opened.source.id !== request.source) return;
    const ids = (await find?.(opened, view)) ?? elementIds;
    if (waiting !== request || !takeFocus(opened.source.id, path)) return;
    const found = (await view.focus(ids, request.place)).length;
    const gone = elementIds.length - found;
    if (found > 0) renew(path);
    if (gone > 0)
      notify(
        "warning",
        found ? t.selection.someGone(gone, elementIds.length, opened.name) : t.selection.allGone(opened.name),
      );
  });
}

function drop(reason: string): void {
  waiting = null;
  notify("warning", reason);
}
