import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { turns } from "../../../../../../scripts/lib/architecture.mjs";
import { flawsOf } from "../../../../../../scripts/lib/drawings.mjs";
import { defaultStyle } from "../scene/style";
import { tidyToast } from "../tidy-toast";
import { tidied } from "./apply";
import { add, Board, boardOf, chain, typeset } from "./board.test.kit";

const text = (id, x, y) => add(id, { type: "text", x, y });
const arrow = (id, ...points) => ["add", { id, type: "arrow", points }];
const layout = (payload = {}) => ["layout", payload];
const placesOf = (elements) => elements.map(({ id, x, y, width, height }) => ({ id, x, y, width, height }));
const middleOf = (box, axis) => box[axis] + box[axis === "x" ? "width" : "height"] / 2;
const clean = { overlaps: [], through: [] };

/** Three rows of three boxes under headings, and two loose arrows that each lead from a row to the next heading. */
function handArranged() {
  const { elements } = JSON.parse(readFileSync(new URL("testdata/hand-arranged.excalidraw", import.meta.url), "utf8"));
  const board = new Board();
  board.elements = elements.map((each) => ({
    ...defaultStyle,
    angle: 0,
    groupIds: [],
    frameId: null,
    originalText: each.text,
    ...each,
  }));
  return board;
}

const handRows = [0, 1, 2].map((row) => [0, 1, 2].map((column) => `b${row}${column}`));

/** The boxes as a reader finds them: the rows along `axis`, and each row in its order. */
function rowsOf(board, ids, axis = "y") {
  const across = axis === "y" ? "x" : "y";
  const rows = [];
  for (const box of ids.map((id) => board.get(id)).sort((a, b) => middleOf(a, axis) - middleOf(b, axis))) {
    const row = rows.at(-1);
    if (row && middleOf(box, axis) - middleOf(row[0], axis) < 40) row.push(box);
    else rows.push([box]);
  }
  return rows.map((row) => row.sort((a, b) => a[across] - b[across]).map(({ id }) => id));
}

/** The distance from an arrow's head to a box. */
function gapFromHead({ x, y, points }, box) {
  const [u, v] = [x + points.at(-1)[0], y + points.at(-1)[1]];
  return Math.hypot(Math.max(box.x - u, u - box.x - box.width, 0), Math.max(box.y - v, v - box.y - box.height, 0));
}

const seeds = (count) => Array.from({ length: count }, (_, i) => i + 1);

function randomOf(seed) {
  let state = seed * 7919;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

function expectSecondLayoutIdle(board) {
  const before = placesOf(board.live);
  board.apply(layout());
  expect(placesOf(board.live)).toEqual(before);
}

describe("rows under headings", () => {
  test.each([{}, { direction: "down" }, { direction: "right" }])(
    "are left untouched by %j, with the reason",
    (payload) => {
      const { edits, remarks } = handArranged().apply(layout(payload));
      expect(edits).toEqual([]);
      expect(remarks).toEqual([
        expect.stringMatching(/^Nothing was moved\. .* not applied, since it would .*force:true/),
      ]);
    },
  );

  test("are not turned, and the user and the model are told why", () => {
    const outcome = handArranged().apply(layout({ direction: "right" }));
    expect(outcome.remarks[0]).toContain("flowing right was not applied, since it would mix up the rows and columns");
    expect(tidyToast(outcome).message).toBe("Nothing was moved. Rearranging would mix up the rows and columns.");
  });

  test("keep their headings and their order even in a forced layout", () => {
    const board = handArranged();
    expect(board.apply(layout({ force: true })).remarks).toEqual([expect.stringMatching(/^Laid out/)]);
    expect(rowsOf(board, ["h0", "h1", "h2", ...handRows.flat()])).toEqual(
      handRows.flatMap((row, i) => [[`h${i}`], row]),
    );
    expect(gapFromHead(board.get("a0"), board.get("h1"))).toBeLessThan(12);
  });

  test("are lined up, and boxes that overlap are parted, as one step to undo", () => {
    const board = handArranged();
    board.apply(["move", { id: "b00", dy: 14 }], ["move", { id: "b22", dx: -90, dy: -9 }]);
    const before = placesOf(board.live);
    const { remarks, undo } = board.apply(layout());
    expect(remarks).toEqual([expect.stringMatching(/^Tidied in place/)]);
    expect(rowsOf(board, handRows.flat())).toEqual(handRows);
    expect(handRows.map((row) => new Set(row.map((id) => board.get(id).y)).size)).toEqual([1, 1, 1]);
    expect(flawsOf(board.live)).toMatchObject(clean);
    undo();
    expect(placesOf(board.live)).toEqual(before);
  });

  test.each(seeds(12))("that were drawn carelessly keep their order: seed %i", (seed) => {
    const below = randomOf(seed);
    const board = handArranged();
    const slips = handRows.flat().map((id) => ["move", { id, dx: below(40) - 20, dy: below(30) - 10 }]);
    board.apply(...slips, ["move", { id: `b${below(3)}2`, dx: -below(130) }]);
    board.apply(layout([{}, { direction: "down" }, { direction: "right" }][below(3)]));
    const rows = handRows.flatMap((row, i) => [[`h${i}`], row]);
    expect(rowsOf(board, rows.flat())).toEqual(rows);
    expect(flawsOf(board.live)).toMatchObject(clean);
    expect(gapFromHead(board.get("a0"), board.get("h1"))).toBeLessThan(24);
    expect(gapFromHead(board.get("a1"), board.get("h2"))).toBeLessThan(24);
    expectSecondLayoutIdle(board);
  });

  test("stay when the user tidies a selection", () => {
    const { elements } = handArranged();
    expect(tidied(elements, ["b00", "b01", "b02", "b10", "b11"], typeset).edits).toEqual([]);
  });

  test.each(handRows.flat())("stay where they are when the agent joins new boxes to %s", (id) => {
    const board = handArranged();
    const before = placesOf(board.live.filter(({ points }) => !points));
    const { remarks } = board.apply(add("new"), add("next"), add("alone"), ...chain(id, "new", "next"), layout());
    expect(placesOf(before.map((each) => board.get(each.id)))).toEqual(before);
    expect(flawsOf(board.live)).toMatchObject(clean);
    expect(remarks.join("\n")).not.toMatch(/Overlap|Pushed/);
    expect(Math.hypot(board.get("new").x - board.get(id).x, board.get("new").y - board.get(id).y)).toBeLessThan(500);
  });

  test.each(seeds(24))("keep their order whatever the arrows: seed %i", (seed) => {
    const below = randomOf(seed);
    const axis = below(3) ? "y" : "x";
    const at = (along, across) => (axis === "y" ? { x: across, y: along } : { x: along, y: across * 0.6 });
    const rows = Array.from({ length: 2 + below(3) }, (_, r) =>
      Array.from({ length: 2 + below(4) }, (_, c) => `n${r}${c}`),
    );
    const ids = rows.flat();
    const board = boardOf(
      ...rows.flatMap((row, r) => [
        text(`heading${r}`, at(r * 300, 0).x + 30, at(r * 300, 0).y - 45 - below(40)),
        ...row.map((id, c) => add(id, at(r * 300 + below(16), c * 240 + below(24)))),
      ]),
    );
    const pairs = Array.from({ length: below((ids.length * 1.5) | 0) }, () => [
      ids[below(ids.length)],
      ids[below(ids.length)],
    ]);
    board.apply(...pairs.filter(([from, to]) => from !== to).map(([from, to]) => ["connect", { from, to }]));
    const last = board.get(ids.at(-1));
    const [x, y] = [last.x + last.width + 30, middleOf(last, "y")];
    board.apply(arrow("pointer", [x + 90, y], [x, y]));
    const before = flawsOf(board.live);

    board.apply(layout());
    expect(rowsOf(board, ids, axis)).toEqual(rows);
    expect(gapFromHead(board.get("pointer"), board.get(last.id))).toBeCloseTo(30, 0);
    expect(flawsOf(board.live).through.length).toBeLessThanOrEqual(before.through.length);
    expectSecondLayoutIdle(board);
  });
});

describe("a drawing without headings", () => {
  /** A chain whose arrows cross and run through boxes. */
  const tangle = [
    ...[add("a", { x: 0, y: 0 }), add("b", { x: 900, y: 620 }), add("c", { x: 70, y: 700 })],
    ...[add("d", { x: 820, y: 90 }), add("e", { x: 430, y: 900 }), add("f", { x: 380, y: -200 })],
    ...chain("a", "b", "c", "d", "e", "f"),
  ];

  test("is untangled, and takes along a box without arrows and a loose arrow", () => {
    const board = boardOf(...tangle, add("aside", { x: -220, y: 0 }), arrow("pointer", [1200, 660], [1090, 660]));
    const outcome = board.apply(layout({ direction: "down" }));
    expect(tidyToast(outcome)).toBeNull();
    expect(rowsOf(board, [..."abcdef", "aside"])).toEqual([["aside", "a"], ["b"], ["c"], ["d"], ["e"], ["f"]]);
    expect(board.get("a").x - board.get("aside").x).toBe(220);
    expect(gapFromHead(board.get("pointer"), board.get("b"))).toBeCloseTo(30, 0);
  });

  test("is untangled in spite of notes beside its boxes", () => {
    const board = boardOf(...tangle, text("first", -90, 30), text("second", 1100, 650));
    board.apply(layout());
    expect(flawsOf(board.live)).toEqual({ ...clean, crossings: 0 });
  });

  test("keeps a ring, which layers would only make worse", () => {
    const corners = { a: [0, 0], b: [330, 0], c: [330, 220], d: [0, 220] };
    const board = boardOf(...Object.entries(corners).map(([id, [x, y]]) => add(id, { x, y })), ...chain(..."abcda"));
    const { edits, drawbacks } = board.apply(layout());
    expect(edits).toEqual([]);
    expect(drawbacks).toContain("mixed");
  });

  test.each([{}, { direction: "down" }])("keeps its bands through %j, though many arrows run along them", (payload) => {
    const rows = ["abcd", "efgh", "ijkl"].map((row) => [...row]);
    const board = boardOf(
      ...rows.flatMap((row, r) => row.map((id, c) => add(id, { x: c * 200, y: r * 190 }))),
      ...rows.map((row, r) => add(`band${r}`, { around: row })),
      ...[...chain(..."aefgh"), ...chain(..."cgkl"), ...chain(..."fb"), ...chain(..."jij"), ...chain(..."dh")],
    );
    board.apply(layout(payload));
    expect(rowsOf(board, rows.flat())).toEqual(rows);
  });

  test("keeps its grid when the agent adds to it", () => {
    const rows = ["abc", "def"].map((row) => [...row]);
    const board = boardOf(
      ...rows.flatMap((row, r) => row.map((id, c) => add(id, { x: c * 250, y: r * 200 }))),
      ...chain(..."abcfed"),
    );
    board.apply(add("x"), add("y"), add("z"), ...chain("d", "x", "y", "z"), layout());
    expect(rowsOf(board, rows.flat())).toEqual(rows);
    expect(flawsOf(board.live)).toEqual({ ...clean, crossings: 0 });
  });

  test.each([
    ["down", "y", 1],
    ["up", "y", -1],
    ["right", "x", 1],
    ["left", "x", -1],
  ])("that flows %s goes on doing so, and turns when asked", (direction, axis, sign) => {
    const at = (layer, across) =>
      axis === "y" ? { x: across, y: sign * layer * 400 } : { x: sign * layer * 400, y: across };
    const board = boardOf(
      ...[add("root", at(0, 300)), add("a", at(1, 0)), add("b", at(1, 300)), add("c", at(1, 600))],
      ...[add("x", at(2, 610)), add("y", at(2, 330)), add("z", at(2, -20))],
      ...[...chain("root", "a", "x"), ...chain("root", "b", "y"), ...chain("root", "c", "z")],
    );
    const layers = (along) => rowsOf(board, ["root", ..."abcxyz"], along).map((row) => row.toSorted().join(""));
    const order = ["root", "abc", "xyz"];
    expect(board.apply(layout()).remarks).toEqual([expect.stringContaining(`flowing ${direction}.`)]);
    expect(layers(axis)).toEqual(sign > 0 ? order : order.toReversed());
    expect(flawsOf(board.live).crossings).toBe(0);

    board.apply(layout({ direction: axis === "y" ? "right" : "down" }));
    expect(layers(axis === "y" ? "x" : "y")).toEqual(order);
  });

  test.each(seeds(16))("gets no worse, and rests after one layout: seed %i", (seed) => {
    const below = randomOf(seed);
    const ids = Array.from({ length: 4 + below(9) }, (_, i) => `n${i}`);
    const board = boardOf(
      ...ids.map((id) => add(id, { x: below(1200), y: below(800) })),
      ...ids.slice(2).map((to, i) => ["connect", { from: ids[below(i + 2)], to }]),
    );
    const count = ({ overlaps, through, crossings }) => 2 * (overlaps.length + through.length) + crossings;
    const before = count(flawsOf(board.live));
    board.apply(layout());
    expect(count(flawsOf(board.live))).toBeLessThanOrEqual(before);
    expect(flawsOf(board.live).overlaps).toEqual([]);
    expectSecondLayoutIdle(board);
  });

  test("that layouts have arranged is laid out anew as the agent extends it", () => {
    const board = new Board();
    const kept = turns.map((operations) => board.apply(...JSON.parse(JSON.stringify(operations))).drawbacks);
    expect(kept).toEqual(turns.map(() => undefined));
    expectSecondLayoutIdle(board);
    expect(board.apply(layout({ direction: "right" })).drawbacks).toBeUndefined();
  });
});
