/** The sidecar's operations that open, read or edit a document. */
import type { CheckRequest, HostOperation } from "../api/wire";
import type { Operation, ReadRequest, Refusal } from "../surface/contract";
import type { OpenDocument } from "./documents/document";
import { createIfMissing, documentAt, withDocument } from "./documents/documents";
import { surfacesLoaded } from "./documents/modules";
import { OperationError, reasonOf } from "./documents/operation-error";
import { sourceFor } from "./documents/sources";
import { offerEdit } from "./documents/undo";
import { fileExists } from "./files/api";
import { absolutePath, isAddress, type Project } from "./files/paths";
import { shownProject } from "./files/project";
import { paneOf } from "./panel/layout";
import { present } from "./panel/presenting";
import { panel, visibleDocuments } from "./panel/store";
import { withinBudget } from "./selection/budget";

export function performOnDocument(operation: HostOperation): Promise<unknown> {
  switch (operation.op) {
    case "open":
      return open(operation);
    case "read-document":
      return withTarget(operation, (document) => read(document, operation));
    case "apply":
      return withTarget(operation, (document) => apply(document, operation));
    case "invoke":
      return withTarget(operation, (document) => invoke(document, operation));
    case "check-notes":
      return import("./notes/check").then(({ checkSentNotes }) =>
        checkSentNotes(projectOf(operation), operation.payload as unknown as CheckRequest),
      );
    default:
      throw new Error(`This page does not know the operation "${operation.op}"; ask the user to reload it.`);
  }
}

async function open(operation: HostOperation) {
  const project = projectOf(operation);
  if (!operation.document) throw new Error("Name the file to open.");
  const path = absolutePath(project.directory, operation.document);
  const created = await createIfMissing(project, path, operation.author);
  return withDocument(project, path, async (document) => {
    // It is shown first, so that it is mounted in the panel's size, and so that the user sees why a file is broken.
    const placement = present(project, path);
    const { encoding } = operation.payload ?? {};
    if (typeof encoding === "string") await document.readAs(encoding);
    const nothing = { offset: 0, limit: 0, picture: false, sessionId: project.sessionId };
    const { total, notes: remarks = [] } = await document.withView((view) => view.read(nothing), project.sessionId);
    const operations = document.readOnly ? {} : document.source.operations;
    const decoded = document.disk.base.encoding ? [`read and saved as ${document.disk.base.encoding}`] : [];
    return { ...envelope(document), created, operations, total, notes: [...remarks, ...decoded, ...placement] };
  });
}

async function read(document: OpenDocument, { sessionId, payload }: HostOperation) {
  const { offset, limit, ids, picture } = (payload ?? {}) as Partial<ReadRequest>;
  const request = {
    offset: offset ?? 0,
    limit: limit ?? 100,
    ids: ids ?? undefined,
    picture: picture ?? false,
    sessionId,
  };
  const page = await document.withView((view) => view.read(request), sessionId);
  return { ...withinBudget(page), ...envelope(document) };
}

async function apply(document: OpenDocument, operation: HostOperation) {
  const operations = (operation.payload?.ops ?? []) as Operation[];
  const names = Object.keys(document.source.operations);
  if (document.readOnly)
    throw new Error(`${document.name} is an attached file; copy it into the project to change it.`);
  if (names.length === 0) {
    const tool = document.source.content === "bytes" ? "a program that knows the format" : "the edit tool";
    throw new Error(`${document.name} is shown read-only; change it with ${tool}.`);
  }
  const index = operations.findIndex(({ op }) => !names.includes(op));
  if (index >= 0) {
    const described = Object.entries(document.source.operations).map(([name, about]) => `- ${name}: ${about}`);
    const message = `${document.name} has no operation "${operations[index]?.op}". It has:\n${described.join("\n")}`;
    throw new OperationError("refused", message, index);
  }
  const complete = operations.map(({ op, payload }) => ({ op, payload: payload ?? {} }));
  const applied = await document.apply(complete, operation).catch((error) => {
    const { code, index = -1 } = Object(error) as Refusal;
    const op = operations[index]?.op;
    if (!op || code === "conflict") throw error;
    // A model that acts on a selection has not called surface_open, and has guessed the payload.
    throw new OperationError("refused", `${reasonOf(error)}\n${op} takes: ${document.source.operations[op]}`, index);
  });
  offerEdit(operation, document, applied);
  return { ...envelope(document), created: applied.created, changed: applied.changed, notes: applied.notes };
}

async function invoke(document: OpenDocument, { sessionId, payload }: HostOperation): Promise<unknown> {
  const name = String(payload?.method);
  // The method runs after the document's task, so that it can wait for a save.
  const method = await document.withView((view) => view.methods?.[name], sessionId);
  if (!method) throw new Error(`This tool does not work on ${document.name}, which opens as: ${document.source.id}.`);
  return method(payload?.params);
}

/** A call of the agent's names its session's folder. Another extension's is only for the session on screen. */
function projectOf({ sessionId, directory }: HostOperation): Project {
  const shown = shownProject.getState();
  if (shown?.sessionId === sessionId) return shown;
  if (directory) return { sessionId, directory };
  throw new OperationError("not-open", "No browser tab shows this session now; ask the user to open it with /easel.");
}

/** Runs `use` on the document that an operation means, and leaves the panel as it is. */
async function withTarget<T>(operation: HostOperation, use: (document: OpenDocument) => Promise<T>): Promise<T> {
  const path = await (operation.directory ? namedFile(operation) : openTab(operation));
  return withDocument(projectOf(operation), path, use);
}

async function namedFile(operation: HostOperation): Promise<string> {
  if (!operation.document) {
    throw new OperationError("not-open", "No document was selected or in front when this turn began; give a path.");
  }
  const project = projectOf(operation);
  const path = absolutePath(project.directory, operation.document);
  if (isAddress(path) || documentAt(path)?.view || (await fileExists(project, path))) return path;
  throw new OperationError("not-open", `${path} does not exist; call surface_open to create it.`);
}

async function openTab(operation: HostOperation): Promise<string> {
  await surfacesLoaded();
  const { directory } = projectOf(operation);
  const { source, document } = operation;
  const fits = (path: string) => !source || source === (documentAt(path)?.source ?? sourceFor(path))?.id;
  const path = document ? absolutePath(directory, document) : visibleDocuments().find(fits);
  if (path && fits(path) && paneOf(panel.getState().layout, path) >= 0) return path;
  const subject = document ? `${document} is not` : `No ${source ? `${source} ` : ""}document is`;
  throw new OperationError("not-open", `${subject} open in the browser; call surface_open first.`);
}

function envelope({ source, path, name }: OpenDocument) {
  return { source: source.id, resource: { path, display: name } };
}
