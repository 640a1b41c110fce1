import type { Outcome } from "../api/shared/poll";
import { idleMs } from "../api/shared/presence";
import type { HostOperation } from "../api/wire";
import type { Refusal } from "../surface/contract";
import { OperationError, reasonOf } from "./documents/operation-error";
import { shownProject } from "./files/project";
import { visibleDocuments } from "./panel/store";
import { readSelections } from "./selection/sending";

/** Carries out what the sidecar asks. It never rejects: a failure is an answer too. */
export async function perform(operation: HostOperation, unused: AbortSignal): Promise<Outcome> {
  try {
    const front = frontAtSend(operation);
    return { ok: true, value: await dispatch(operation, unused), front };
  } catch (error) {
    const { code, index } = Object(error) as Refusal;
    const known = error instanceof OperationError || code === "conflict";
    return { ok: false, error: { code: (known && code) || "refused", message: reasonOf(error), index } };
  }
}

async function dispatch(operation: HostOperation, unused: AbortSignal): Promise<unknown> {
  switch (operation.op) {
    case "read-selection":
      return readSelections(operation.sessionId, operation.payload ?? {}, unused);
    case "read-idle":
      return { idleMs: idleMs() };
    default:
      return (await import("./document-operations")).performOnDocument(operation);
  }
}

/** The sidecar keeps what was in front for the turn's calls that name no document. */
function frontAtSend({ sessionId, payload }: HostOperation): string[] | undefined {
  return payload?.purpose === "send" && sessionId === shownProject.getState()?.sessionId
    ? visibleDocuments()
    : undefined;
}
