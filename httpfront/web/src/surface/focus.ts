import { fileExists } from "../files/api";
import { absolutePath, fileName } from "../files/paths";
import { notify } from "../state/notices";
import type { FocusRequest } from "./contract";
import { documentAt, openDocument } from "./documents";
import { shownProject } from "./project";
import { reasonOf } from "./refusal";
import { renew } from "./selections";
import { text } from "./words";

let waiting: FocusRequest | null = null;

export function requestFocus(request: FocusRequest): void {
  const project = shownProject.getState();
  if (!project) return;
  const latest = { ...request, document: absolutePath(project.directory, request.document) };
  waiting = latest;
  deliver(latest).catch((error) => waiting === latest && drop(reasonOf(error)));
}

export function takeFocus(sourceId: string, document: string): FocusRequest | null {
  const request = waiting;
  if (request?.source !== sourceId || request.document !== document) return null;
  waiting = null;
  return request;
}

async function deliver(request: FocusRequest): Promise<void> {
  const { document: path, elementIds } = request;
  const project = shownProject.getState();
  const exists = project && (documentAt(path) || (await fileExists(project, path)));
  if (waiting !== request || shownProject.getState() !== project) return;
  if (!exists) return drop(text.fileGone(fileName(path)));

  const opened = await openDocument(path);
  // A surface can scroll to an element only once its tab has been laid out.
  await new Promise(requestAnimationFrame);
  await opened.withView((view) => {
    if (waiting !== request || !view.focus || !takeFocus(opened.source.id, path)) return;
    const found = view.focus(elementIds).length;
    const gone = elementIds.length - found;
    if (found > 0) renew(path);
    if (gone > 0)
      notify("warning", found ? text.someGone(gone, elementIds.length, opened.name) : text.allGone(opened.name));
  });
}

function drop(reason: string): void {
  waiting = null;
  notify("warning", reason);
}
