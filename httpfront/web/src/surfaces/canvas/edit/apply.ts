import type { Applied, Operation, Refusal, SeenLedger } from "../../../surface/contract";
import type { OperationName } from "../manual";
import { extentOf, isSolid, type SceneElement } from "../scene/element";
import { sameBox } from "../scene/geometry";
import { fingerprint, rowOf } from "../scene/rows";
import { Scene } from "../scene/scene";
import { align, group, move, place, ungroup } from "./arrange";
import { routeArrows } from "./arrows";
import { Call } from "./call";
import { type Diagrams, mermaid } from "./diagram";
import type { Change, Typesetter } from "./draft";
import { add, connect, remove, update } from "./elements";
import { quote } from "./payload";
import { settleInFrame } from "./position";
import { review } from "./review";

type Handler = (call: Call, payload: Operation["payload"], diagrams: Diagrams) => void;

const handlers = new Map<string, Handler>(
  Object.entries({ add, update, delete: remove, connect, move, place, align, group, ungroup, mermaid } satisfies Record<
    OperationName,
    Handler
  >),
);

export const maxOperations = 1000;

/** A conflict quotes at most this many rows. */
const maxQuoted = 20;

export interface Context {
  typeset: Typesetter;
  diagrams: Diagrams;
  seen: SeenLedger;
}

export interface Outcome extends Omit<Applied, "undo"> {
  /** The whole new scene. */
  elements: SceneElement[];
  changes: Change[];
}

const refusal = (code: Refusal["code"], index: number | undefined, message: string): Refusal =>
  Object.assign(new Error(message), { code, index });

/** Computes the scene after the operations, or throws a {@link Refusal}. The given elements are never changed. */
export function applyOperations(
  elements: readonly SceneElement[],
  operations: readonly Operation[],
  { typeset, diagrams, seen }: Context,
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
  const before = new Scene(elements);
  refuseConflicts(before, call, seen);

  for (const element of movedIn(call).filter(isSolid)) settleInFrame(call, call.get(element.id));
  routeArrows(call);
  for (const element of movedIn(call).filter(({ points }) => points)) settleInFrame(call, element);

  const changes = call.changes();
  const touched = new Set(changes.map(({ after }) => after.containerId ?? after.id));
  const created = new Set(call.created.filter((id) => !call.wasDeleted(id)));
  const changed = [...touched].filter((id) => before.find(id) && !created.has(id) && isAltered(before, call, id));
  remember(before, call, touched, seen);
  const notes = [...call.notes, ...review(call, movedIn(call))];
  return { elements: call.finish(), changes, created: [...created], changed, notes };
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
    .changes()
    .filter(({ before, after }) => !after.isDeleted && (!before || !sameBox(extentOf(before), extentOf(after))))
    .map(({ after }) => after);
}

function refuseConflicts(before: Scene, call: Call, seen: SeenLedger): void {
  const stale = before
    .subjectsOf(call.claimed.keys())
    .map((element) => rowOf(before, element))
    .filter((row) => seen.isStale(row.id, fingerprint(row)));
  const [first] = stale;
  if (!first) return;
  const quoted = stale.slice(0, maxQuoted);
  // The model has now seen them, so a considered retry goes through.
  for (const row of quoted) seen.remember(row.id, fingerprint(row));
  const more = stale.length > quoted.length ? ` ${stale.length - quoted.length} more changed too; read them.` : "";
  const message =
    `the user has changed ${quoted.map(({ id }) => quote(id)).join(", ")} since you last saw it. ` +
    `Current value: ${quoted.map((row) => JSON.stringify(row)).join(" ")}.${more} Retry only if your edit still applies`;
  throw refusal("conflict", call.claimed.get(first.id), message);
}

/** The agent knows what it did. An element that was merely carried along keeps any change that it has not seen. */
function remember(before: Scene, after: Scene, ids: Iterable<string>, seen: SeenLedger): void {
  for (const id of ids) {
    const [was, is] = [valueIn(before, id), valueIn(after, id)];
    if (is === undefined) seen.forget(id);
    else if (was === undefined || !seen.isStale(id, was)) seen.remember(id, is);
  }
}
