import { expect, test } from "vitest";
import { pathOf } from "../scene/element";
import { center, distance, midpoint } from "../scene/geometry";
import { Board } from "./board.test.kit";

/** Random operations over a few ids, so that they often meet the same elements. */
function operationsFrom(seed, board) {
  let state = seed * 7919;
  const below = (n) => {
    state = (state * 48271) % 2147483647;
    return state % n;
  };
  const pick = (...choices) => choices[below(choices.length)];
  const ids = Array.from({ length: 14 }, (_, i) => `e${i}`);
  const id = () => pick(...ids.filter((each) => board.get(each))) ?? "e0";
  const unused = () => pick(...ids.filter((each) => !board.get(each))) ?? "e0";
  const spot = () => below(900) - 300;
  const text = () => pick("API", "a much longer label that has to wrap", "", "two\nlines");
  const side = () => ({ [pick("rightOf", "leftOf", "above", "below")]: id() });
  const makers = [
    () => [
      "add",
      { id: unused(), type: pick("rectangle", "ellipse", "diamond", "text"), text: text(), x: spot(), y: spot() },
    ],
    () => ["add", { id: unused(), text: text(), ...side() }],
    () => ["add", { id: unused(), type: pick("frame", "rectangle"), around: [id(), id()] }],
    () => ["connect", { id: unused(), from: id(), to: id(), text: text(), elbowed: pick(true, false) }],
    () => ["connect", { from: id(), to: id() }],
    () => [
      "update",
      { id: id(), fields: pick({ text: text() }, { width: 30 + below(300) }, { angle: 30 }, { x: spot() }) },
    ],
    () => ["update", { id: id(), fields: pick({ from: id() }, { to: null }, { elbowed: true }) }],
    () => ["move", { ids: [id(), id()], dx: spot(), dy: spot() }],
    () => ["place", { id: id(), ...side() }],
    () => ["align", { ids: [id(), id(), id()], edge: pick("left", "middle"), gap: 20 }],
    () => ["group", { ids: [id(), id()] }],
    () => ["delete", { id: id() }],
  ];
  return { below, next: () => Array.from({ length: 1 + below(3) }, () => pick(...makers)()) };
}

function flawsOf(board) {
  const targetsOf = (e) => [e.containerId, e.startBinding?.elementId, e.endBinding?.elementId].filter(Boolean);
  return board.live.flatMap((e) => {
    const container = board.get(e.containerId);
    const home = container && (container.points ? midpoint(pathOf(container)) : center(container));
    const checks = {
      "is bound to something that does not list it": targetsOf(e).every((id) =>
        board.get(id)?.boundElements.some((bound) => bound.id === e.id),
      ),
      "lists something that is not bound to it": e.boundElements.every(({ id }) =>
        targetsOf(board.get(id) ?? {}).includes(e.id),
      ),
      "is in a missing frame": !e.frameId || board.get(e.frameId)?.type === "frame",
      "has no size or place": [e.x, e.y, e.width, e.height].every(Number.isFinite) && e.width + e.height > 0,
      "has left its container": !home || e.verticalAlign !== "middle" || distance(center(e), home) < 0.01,
    };
    return Object.keys(checks).flatMap((flaw) => (checks[flaw] ? [] : `${e.type} ${e.id} ${flaw}`));
  });
}

const contentOf = (board) =>
  Object.fromEntries(
    board.live.map(({ version, versionNonce, updated, boundElements, ...e }) => [
      e.id,
      { ...e, bound: boundElements.map(({ id }) => id).sort() },
    ]),
  );

test("no sequence of calls and undos leaves a dangling binding, and an undo at once restores everything", () => {
  let applied = 0;
  for (let seed = 1; seed <= 25; seed++) {
    const board = new Board();
    const { below, next } = operationsFrom(seed, board);
    board.apply(...[0, 1, 2, 3].map((i) => ["add", { id: `e${i}`, text: "box" }]));
    const undos = [];
    for (let step = 0; step < 100; step++) {
      const [operations, before] = [next(), contentOf(board)];
      const where = `seed ${seed}, step ${step}: ${JSON.stringify(operations)}`;
      try {
        undos.push(board.apply(...operations).undo);
      } catch (error) {
        expect(error.message, where).not.toMatch(/Cannot|undefined|is not (a function|iterable)/);
        expect(error.code, where).toBeDefined();
        continue;
      }
      applied++;
      expect(flawsOf(board), where).toEqual([]);
      if (below(6) === 0) {
        undos.pop()();
        expect(contentOf(board), where).toEqual(before);
      } else if (below(8) === 0) {
        undos.splice(-1 - below(3), 1)[0]?.();
        expect(flawsOf(board), `late undo after ${where}`).toEqual([]);
      }
    }
  }
  expect(applied).toBeGreaterThan(800);
}, 60_000);
