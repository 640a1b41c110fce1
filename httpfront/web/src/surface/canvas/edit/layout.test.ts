import { describe, expect, test } from "vitest";
import { flawsOf, holds } from "../../../../../../scripts/lib/drawings.mjs";
import { rowOf } from "../scene/rows";
import { Scene } from "../scene/scene";
import { add, boardOf, chain, connect } from "./board.test.kit";

const piled = (...ids) => ids.map((id, i) => add(id, { x: i * 7, y: i * 90 }));
const placeOf = ({ x, y, width, height }) => ({ x, y, width, height });
const clean = { overlaps: [], through: [] };

function lock(board, id) {
  board.elements = board.elements.map((element) => (element.id === id ? { ...element, locked: true } : element));
}

describe("layout", () => {
  test.each([
    ["down", "y", 1],
    ["up", "y", -1],
    ["LR", "x", 1],
    ["left", "x", -1],
  ])("flows %s, and keeps ids, styles and bindings", (direction, axis, sign) => {
    const board = boardOf(...piled("c", "a", "b"), ...chain("a", "b", "c"), connect("a", "c", { strokeColor: "red" }));
    const before = board.live;
    const { undo } = board.apply(["layout", { direction }]);
    expect(sign * (board.get("b")[axis] - board.get("a")[axis])).toBeGreaterThan(100);
    expect(sign * (board.get("c")[axis] - board.get("b")[axis])).toBeGreaterThan(100);
    expect(flawsOf(board.live)).toEqual({ ...clean, crossings: 0 });
    const kept = ({ id, strokeColor, roundness, endBinding }) => [id, strokeColor, roundness, endBinding?.elementId];
    expect(board.live.map(kept)).toEqual(before.map(kept));
    undo();
    expect(board.live.map(placeOf)).toEqual(before.map(placeOf));
  });

  test("keeps contents in their frame and container, a group's shape, and a locked box's place", () => {
    const board = boardOf(
      ...["a", "b", "c", "d", "e", "f", "g"].map((id, i) => add(id, { x: i * 300, y: 0 })),
      add("frame", { type: "frame", around: ["a", "b"] }),
      add("holder", { around: ["c", "d"] }),
      ["group", { ids: ["e", "f"] }],
      ...chain("g", "a", "b", "c", "d", "e"),
      connect("frame", "holder"),
    );
    lock(board, "g");
    const { remarks } = board.apply(["layout", { direction: "down" }]);
    expect(remarks[0]).toMatch(/locked: g/);
    expect(board.get("g")).toMatchObject({ x: 1800, y: 0 });
    const contents = (id) =>
      board.live.filter((each) => !each.points && !each.containerId && holds(board.get(id), each));
    expect(contents("frame").map(({ id, frameId }) => `${id} ${frameId}`)).toEqual(["a frame", "b frame"]);
    expect(contents("holder").map(({ id }) => id)).toEqual(["c", "d"]);
    expect(board.get("d").y).toBeGreaterThan(board.get("c").y);
    expect([board.get("f").x - board.get("e").x, board.get("f").y - board.get("e").y]).toEqual([300, 0]);
    expect(flawsOf(board.live)).toMatchObject(clean);
  });

  test("of some elements leaves distant ones alone, and pushes those in the way", () => {
    const row = ["a", "b", "c"].map((id, i) => add(id, { x: i * 300, y: 0 }));
    const board = boardOf(
      ...row,
      ...chain("a", "b", "c"),
      add("near", { x: 0, y: 200 }),
      add("far", { x: 2000, y: 0 }),
    );
    board.apply(["layout", { ids: ["a", "b", "c"], direction: "down" }]);
    expect(board.get("far")).toMatchObject({ x: 2000, y: 0 });
    expect(flawsOf(board.live)).toMatchObject(clean);
  });

  test("binds an arrow that only ends at two boxes, and the text on it", () => {
    const points = [
      [165, 40],
      [495, 40],
    ];
    const board = boardOf(add("a", { x: 0, y: 0 }), add("b", { x: 500, y: 0 }), [
      "add",
      { id: "ab", type: "arrow", points },
    ]);
    board.apply(add("calls", { type: "text", x: 300, y: 10 }), ["layout", { direction: "down" }]);
    expect(rowOf(new Scene(board.live), board.get("ab"))).toMatchObject({ from: "a", to: "b", text: "calls" });
  });

  test("folds a heap of boxes without arrows into a grid, and keeps elbows square", () => {
    const ids = Array.from({ length: 16 }, (_, i) => `n${i}`);
    const board = boardOf(
      ...[...ids, "a", "b", "c"].map((id, i) => add(id, { x: i * 7, y: i * 9 })),
      ...chain("a", "b", "c"),
      connect("a", "c", { elbowed: true }),
    );
    board.apply(["layout", {}]);
    expect(new Set(ids.map((id) => board.get(id).y)).size).toBe(4);
    const { points } = board.get("a-c");
    expect(
      points.slice(1).every(([x, y], i) => Math.min(Math.abs(x - points[i][0]), Math.abs(y - points[i][1])) < 0.2),
    ).toBe(true);
    expect(flawsOf(board.live)).toMatchObject(clean);
  });

  test.each([1, 2, 3, 4, 5, 6, 7, 8])(
    "leaves no flaw in a seeded graph with containers, loops and twins: %i",
    (seed) => {
      let state = seed * 977;
      const below = (limit) => {
        state = (state * 48271) % 2147483647;
        return state % limit;
      };
      const ids = Array.from({ length: 14 }, (_, i) => `n${i}`);
      const board = boardOf(
        ...ids.map((id, i) => add(id, { x: i * 400, y: 0, type: ["rectangle", "ellipse", "diamond"][below(3)] })),
        add("inner", { around: ["n1", "n2"] }),
        add("outer", { around: ["inner", "n3"] }),
        ...Array.from({ length: 18 }, (_, i) => [
          "connect",
          { from: ids[below(14)], to: ids[below(14)], text: i % 3 ? "" : "calls" },
        ]),
        connect("n1", "n3"),
      );
      board.apply(["layout", { direction: seed % 2 ? "down" : "right" }]);
      expect(flawsOf(board.live)).toMatchObject(clean);
      expect(ids.filter((id) => holds(board.get("outer"), board.get(id)))).toEqual(["n1", "n2", "n3"]);
    },
  );
});

test("a rounded arrow is reported by the curve that is drawn, and not by its points", () => {
  const points = [
    [0, 0],
    [400, 300],
    [800, 0],
  ];
  const remarksWith = (place) =>
    boardOf(add("box", { text: "", width: 20, height: 20, ...place })).apply([
      "add",
      { id: "arc", type: "arrow", points },
    ]).remarks;
  expect(remarksWith({ x: 240, y: 177 })).toEqual([]);
  expect(remarksWith({ x: 240, y: 207 })).toEqual(["Overlap: arrow arc crosses box."]);
});

describe("making room", () => {
  test("between splits the arrow, and moves the rest of the chain on", () => {
    const board = boardOf(add("a"), add("b", { rightOf: "a" }), add("c", { rightOf: "b" }), connect("b", "c"));
    board.apply(connect("a", "b", { text: "reads", strokeStyle: "dashed" }));
    const { created, undo } = board.apply(add("cache", { between: ["a", "b"] }));
    const [first, second] = ["a-b", created[1]].map((id) => rowOf(new Scene(board.live), board.get(id)));
    expect(first).toMatchObject({ from: "a", to: "cache", text: "reads" });
    expect(second).toMatchObject({ from: "cache", to: "b", text: undefined, style: { strokeStyle: "dashed" } });
    const boxes = ["a", "cache", "b", "c"].map((id) => board.get(id));
    expect(boxes.map(({ y }) => y)).toEqual([0, 0, 0, 0]);
    for (const [i, box] of boxes.slice(1).entries())
      expect(box.x - boxes[i].x - boxes[i].width).toBeGreaterThanOrEqual(80);
    undo();
    expect([board.get("b").x, board.get("a-b").endBinding.elementId]).toEqual([300, "b"]);
  });

  test("between needs an arrow", () => {
    expect(() => boardOf(add("a"), add("b"), add("x", { between: ["a", "b"] }))).toThrow(/no arrow joins "a" and "b"/);
  });

  test("place in a crowd lands beside its neighbour", () => {
    const crowd = Array.from({ length: 21 }, (_, i) => add(`n${i}`, { x: 300, y: (i - 10) * 120 }));
    const board = boardOf(add("a", { x: 0, y: 0 }), add("x", { x: -900, y: 0 }), ...crowd);
    const { remarks } = board.apply(["place", { id: "x", rightOf: "a" }]);
    expect(board.get("x")).toMatchObject({ x: 300, y: 0 });
    expect(remarks).toEqual([expect.stringMatching(/^Pushed aside/)]);
    expect(flawsOf(board.live)).toMatchObject(clean);
  });

  test("a growing label pushes its neighbours, and its container grows and pushes in turn", () => {
    const board = boardOf(add("a"), add("b", { rightOf: "a", gap: 40 }), add("both", { around: ["a", "b"] }));
    board.apply(add("c", { rightOf: "both", gap: 40 }), add("d", { below: "both", gap: 40 }));
    board.apply(["update", { id: "a", text: "a much longer label that needs many more lines than it had ".repeat(3) }]);
    expect(flawsOf(board.live)).toMatchObject(clean);
    expect(["a", "b", "c", "d"].filter((id) => holds(board.get("both"), board.get(id)))).toEqual(["a", "b"]);
  });

  test("inside adds to a container", () => {
    const board = boardOf(add("a"), add("holder", { around: ["a"] }), add("out", { rightOf: "holder" }));
    board.apply(add("b", { inside: "holder" }), add("c", { inside: "holder", below: "a" }));
    expect(["a", "b", "c", "out"].filter((id) => holds(board.get("holder"), board.get(id)))).toEqual(["a", "b", "c"]);
    expect(flawsOf(board.live)).toMatchObject(clean);
  });

  test.each(["rectangle", "frame"])(
    "a %s around some pushes the others out, and refuses to cover a locked one",
    (type) => {
      const boxes = [
        add("a"),
        add("b", { rightOf: "a" }),
        add("c", { rightOf: "b" }),
        add("d", { below: "a", gap: 10 }),
      ];
      const around = add("holder", { type, around: ["a", "c"] });
      const board = boardOf(...boxes, around);
      expect(["a", "b", "c", "d"].filter((id) => holds(board.get("holder"), board.get(id)))).toEqual(["a", "c"]);
      expect(flawsOf(board.live)).toMatchObject(clean);

      const stuck = boardOf(...boxes);
      lock(stuck, "b");
      expect(() => stuck.apply(around)).toThrow(/would cover "b", which the user has locked/);
    },
  );
});

describe("free text in a box", () => {
  const drawn = (type) =>
    boardOf(["add", { id: "box", type, x: 0, y: 0 }], add("words", { type: "text", x: 55, y: 27.5 }));
  const centreOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

  test("is read as its label", () => {
    const { live } = drawn("rectangle");
    expect(live.map((each) => rowOf(new Scene(live), each))).toMatchObject([{ text: "words" }, { inside: "box" }]);
  });

  test.each([
    ["update", { id: "box", x: 500, y: 300 }],
    ["update", { id: "box", width: 400 }],
    ["update", { id: "box", text: "words that are too wide for the box" }],
    ["move", { id: "box", dx: 500 }],
  ])("stays in the middle of an ellipse through %s %j", (op, payload) => {
    const board = drawn("ellipse");
    board.apply([op, payload]);
    expect(board.live.map(({ id }) => id)).toEqual(["box", "words"]);
    expect(board.get("words").originalText).toBe(payload.text ?? "words");
    expect(centreOf(board.get("words"))).toEqual(centreOf(board.get("box")));
    expect(holds(board.get("box"), board.get("words"))).toBe(true);
  });

  test("goes along in a layout", () => {
    const board = drawn("rectangle");
    board.apply(add("a", { x: 900, y: 900 }), connect("a", "box"), ["layout", { direction: "down" }]);
    expect(board.get("box").y).toBeGreaterThan(board.get("a").y);
    expect(centreOf(board.get("words"))).toEqual(centreOf(board.get("box")));
  });

  test("is nobody's label where two boxes overlap", () => {
    const board = drawn("ellipse");
    board.apply(["add", { id: "other", type: "ellipse", x: 50, y: 0 }]);
    expect(rowOf(new Scene(board.live), board.get("box")).text).toBeUndefined();
  });
});
