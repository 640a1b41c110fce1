import type { Applied, Operation, ReadValues, Refusal } from "../../contract";
import { unkept } from "../../kit/read-values";
import type { OperationName } from "../manual";
import { isSolid, type SceneElement } from "../scene/element";
import { isWords } from "../scene/free-texts";
import { fingerprint, rowOf } from "../scene/rows";
import { Scene } from "../scene/scene";
import { align, group, move, place, ungroup } from "./arrange";
import { routeArrows } from "./arrows";
import { Call, type Export } from "./call";
import { type Diagrams, mermaid } from "./diagram";
import { add, connect, remove, update } from "./elements";
import { exportPicture } from "./export";
import type { Drawback } from "./layout/drawbacks";
import { layout } from "./layout/layout";
import { withContents } from "./nesting";
import { quote } from "./payload";
import { settleInFrame } from "./position";
import { review } from "./review";
import { type ElementEdit, isMove, Transaction, type Typesetter } from "./transaction";

type Handler = (call: Call, payload: Operation["payload"], diagrams: Diagrams) => void;

const handlers = new Map<string, Handler>(
  Object.entries({
    add,
    update,
    delete: remove,
    connect,
    move,
    place,
    align,
    layout,
    group,
    ungroup,
    mermaid,
    export: exportPicture,
  } satisfies Record<OperationName, Handler>),
);

export const maxOperations = 1000;

/** A conflict quotes at most this many rows. */
const maxQuoted = 20;

export interface Context {
  typeset: Typesetter;
  diagrams: Diagrams;
  readValues: ReadValues;
  /** The elements that the user is typing in, drawing or dragging. */
  inUse?: ReadonlySet<string>;
}

export interface Outcome extends Pick<Applied, "created" | "changed"> {
  /** The whole new scene. */
  elements: SceneElement[];
  edits: ElementEdit[];
  exports: Export[];
  remarks: string[];
  /** Why a layout kept the drawing's arrangement, if it did. */
  drawbacks?: Drawback[];
}

const refusal = (code: Refusal["code"], index: number | undefined, message: string): Refusal =>
  Object.assign(new Error(message), { code, index });

/** Computes the scene after the operations, or throws a {@link Refusal}. The given elements are never changed. */
export function applyOperations(
  elements: readonly SceneElement[],
  operations: readonly Operation[],
  { typeset, diagrams, readValues, inUse }: Context,
): Outcome {
  if (operations.length > maxOperations) {
    throw refusal("refused", maxOperations, `one call takes at most ${maxOperations} operations; split it`);
  }
  const call = new Call(elements, typeset);
  for (const [index, { op, payload }] of operations.entries()) {
    call.index = index;
    try {
      const handler = handlers.get(op);
      if (!handler) throw new Error(`no operation ${quote(op)}; use ${[...handlers.keys()].join(", ")}`);
      handler(call, payload, diagrams);
    } catch (error) {
      throw refusal("refused", index, (error as Error).message);
    }
  }
  for (const [id, index] of [...call.claimed, ...call.pushed]) {
    if (inUse?.has(id))
      throw refusal("conflict", index, `the user is editing ${quote(id)} right now; leave it, or retry later`);
  }
  const before = new Scene(elements);
  refuseConflicts(before, call, readValues);

  for (const element of movedIn(call).filter(isSolid)) settleInFrame(call, call.get(element.id));
  routeArrows(call);
  for (const element of movedIn(call).filter(({ points }) => points)) settleInFrame(call, element);

  const edits = call.edits();
  const touched = new Set(edits.map(({ after }) => after.containerId ?? after.id));
  const created = new Set(call.created.filter((id) => !call.wasDeleted(id)));
  const changed = [...touched].filter((id) => before.find(id) && !created.has(id) && isAltered(before, call, id));
  remember(before, call, touched, readValues);
  const pushed = [...call.pushed.keys()].filter((id) => !call.claimed.has(id) && !created.has(id));
  if (pushed.length > 0) call.remarks.push(`Pushed aside to make room: ${pushed.join(", ")}.`);
  const remarks = [...call.remarks, ...review(call, movedIn(call))];
  const { exports, drawbacks } = call;
  return { elements: call.finish(), edits, exports, created: [...created], changed, remarks, drawbacks };
}

/** The outcome of the user's Tidy, which arranges the selection if that has several boxes, and otherwise everything. */
export function tidied(elements: readonly SceneElement[], selectedIds: string[], typeset: Typesetter): Outcome {
  const transaction = new Transaction(elements, typeset);
  const boxes = withContents(transaction, transaction.subjectsOf(selectedIds)).filter(
    (each) => isSolid(each) && !isWords(each),
  );
  const operation = { op: "layout", payload: boxes.length > 1 ? { ids: selectedIds } : {} };
  return applyOperations(elements, [operation], { typeset, diagrams: new Map(), readValues: unkept });
}

function valueIn(scene: Scene, id: string): string | undefined {
  const element = scene.find(id);
  return element && fingerprint(rowOf(scene, element));
}

/** A box that only gained or lost an arrow is not worth reporting. */
function isAltered(before: Scene, call: Call, id: string): boolean {
  return call.claimed.has(id) || call.get(id).type === "arrow" || valueIn(before, id) !== valueIn(call, id);
}

/** The elements that are new or have another place or size. */
function movedIn(call: Call): SceneElement[] {
  return call
    .edits()
    .filter(isMove)
    .map(({ after }) => after);
}

function refuseConflicts(before: Scene, call: Call, readValues: ReadValues): void {
  const stale = before
    .subjectsOf(call.claimed.keys())
    .map((element) => rowOf(before, element))
    .filter((row) => readValues.isStale(row.id, fingerprint(row)));
  const [first] = stale;
  if (!first) return;
  const quoted = stale.slice(0, maxQuoted);
  // The refusal quotes these rows, so they now count as read and a retry succeeds.
  for (const row of quoted) readValues.remember(row.id, fingerprint(row));
  const more = stale.length > quoted.length ? ` ${stale.length - quoted.length} more changed too; read them.` : "";
  const message =
    `the user has changed ${quoted.map(({ id }) => quote(id)).join(", ")} since you last saw it. ` +
    `Current value: ${quoted.map((row) => JSON.stringify(row)).join(" ")}.${more} Retry only if your edit still applies`;
  throw refusal("conflict", call.claimed.get(first.id), message);
}

/** Records the agent's own edits as read. An element with an unread edit by the user stays stale. */
function remember(before: Scene, after: Scene, ids: Iterable<string>, readValues: ReadValues): void {
  for (const id of ids) {
    const [was, is] = [valueIn(before, id), valueIn(after, id)];
    if (is === undefined) readValues.forget(id);
    else if (was === undefined || !readValues.isStale(id, was)) readValues.remember(id, is);
  }
}
