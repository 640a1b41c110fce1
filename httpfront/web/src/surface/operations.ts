import type { HostOperation, Outcome } from "../api/shared/poll";
import { absolutePath, type Project } from "../files/paths";
import { withinBudget } from "./budget";
import type { Operation, ReadRequest, Refusal } from "./contract";
import type { OpenDocument } from "./document";
import { createIfMissing, documentAt, openDocument } from "./documents";
import { paneOf } from "./layout";
import { surfacesLoaded } from "./modules";
import { panel, visibleDocuments } from "./panel";
import { shownProject } from "./project";
import { OperationError, reasonOf } from "./refusal";
import { readSelections } from "./sending";
import { sourceFor } from "./sources";
import { recordEdit } from "./undo";

/** Carries out what the sidecar asks. It never rejects: a failure is an answer too. */
export async function perform(operation: HostOperation): Promise<Outcome> {
  try {
    return { ok: true, value: await dispatch(operation) };
  } catch (error) {
    const { code, index } = Object(error) as Refusal;
    const known = error instanceof OperationError || code === "conflict";
    return { ok: false, error: { code: (known && code) || "refused", message: reasonOf(error), index } };
  }
}

async function dispatch(operation: HostOperation): Promise<unknown> {
  switch (operation.op) {
    case "read-selection":
      return readSelections(operation.sessionId, operation.payload ?? {});
    case "open":
      return open(operation);
    case "read-document":
      return read(await target(operation), operation.payload as Partial<ReadRequest>);
    case "apply":
      return apply(await target(operation), operation.sessionId, (operation.payload?.ops ?? []) as Operation[]);
    default:
      throw new Error(`This page does not know the operation "${operation.op}"; ask the user to reload it.`);
  }
}

async function open(operation: HostOperation) {
  const project = projectOf(operation);
  if (!operation.document) throw new Error("Name the file to open.");
  const path = absolutePath(project.directory, operation.document);
  const created = await createIfMissing(project, path);
  projectOf(operation); // the user may have left the session meanwhile
  const document = await openDocument(path);
  const { total, notes = [] } = await document.withView((view) => view.read({ offset: 0, limit: 0, picture: false }));
  return { ...envelope(document), created, operations: document.source.operations, total, notes };
}

async function read(document: OpenDocument, request: Partial<ReadRequest> = {}) {
  const { offset, limit, ids, picture } = request;
  const page = await document.withView((view) =>
    view.read({ offset: offset ?? 0, limit: limit ?? 100, ids: ids ?? undefined, picture: picture ?? false }),
  );
  return { ...withinBudget(page), ...envelope(document) };
}

async function apply(document: OpenDocument, sessionId: string, operations: Operation[]) {
  const names = Object.keys(document.source.operations);
  if (names.length === 0) throw new Error(`${document.name} is shown read-only; change it with the edit tool.`);
  const index = operations.findIndex(({ op }) => !names.includes(op));
  if (index >= 0) {
    const described = Object.entries(document.source.operations).map(([name, about]) => `- ${name}: ${about}`);
    const message = `${document.name} has no operation "${operations[index]?.op}". It has:\n${described.join("\n")}`;
    throw new OperationError("refused", message, index);
  }
  const complete = operations.map(({ op, payload }) => ({ op, payload: payload ?? {} }));
  const applied = await document.apply(complete).catch((error) => {
    const { code, index = -1 } = Object(error) as Refusal;
    const op = operations[index]?.op;
    if (!op || code === "conflict") throw error;
    // A model that acts on a selection has not called surface_open, and has guessed the payload.
    throw new OperationError("refused", `${reasonOf(error)}\n${op} takes: ${document.source.operations[op]}`, index);
  });
  recordEdit(sessionId, document, applied);
  return { ...envelope(document), created: applied.created, changed: applied.changed, notes: applied.notes };
}

function projectOf({ sessionId }: HostOperation): Project {
  const project = shownProject.getState();
  if (project?.sessionId === sessionId) return project;
  throw new OperationError("not-open", "No browser tab shows this session now; ask the user to open it with /easel.");
}

/** Finds the document that an operation means, and brings its tab forward. */
async function target(operation: HostOperation): Promise<OpenDocument> {
  await surfacesLoaded();
  const { directory } = projectOf(operation);
  const { source, document } = operation;
  const fits = (path: string) => !source || source === (documentAt(path)?.source ?? sourceFor(path))?.id;
  const path = document ? absolutePath(directory, document) : visibleDocuments().find(fits);
  if (path && fits(path) && paneOf(panel.getState().layout, path) >= 0) return openDocument(path);
  const subject = document ? `${document} is not` : `No ${source ? `${source} ` : ""}document is`;
  throw new OperationError("not-open", `${subject} open in the browser; call surface_open first.`);
}

function envelope({ source, path, name }: OpenDocument) {
  return { source: source.id, resource: { path, display: name } };
}
