import { describe, expect, test } from "vitest";
import { pathOf } from "../scene/element";
import { center, covers, crosses, encloses, midpoint, overlap, segmentsOf } from "../scene/geometry";
import { rowOf } from "../scene/rows";
import { Scene } from "../scene/scene";
import { Board } from "./board.test.kit";

function pair() {
  const board = new Board();
  board.apply(
    ["add", { id: "a", text: "Auth", x: 0, y: 0 }],
    ["add", { id: "b", fields: { text: "Store", rightOf: "a" } }],
    ["connect", { id: "ab", from: "a", to: "b", text: "reads" }],
  );
  return board;
}

function expectJoined(board, id) {
  const arrow = board.get(id);
  const path = pathOf(arrow);
  for (const [binding, tip] of [
    [arrow.startBinding, path[0]],
    [arrow.endBinding, path.at(-1)],
  ]) {
    const target = board.get(binding.elementId);
    expect([covers(target, tip, 1), covers(target, tip, 8)]).toEqual([false, true]);
  }
}

function refusalOf(run) {
  try {
    run();
  } catch (error) {
    return error;
  }
  throw new Error("the call was not refused");
}

describe("labels", () => {
  test.each(["rectangle", "ellipse", "diamond"])("a %s grows to hold a longer label, in whole words", (type) => {
    const board = new Board();
    board.apply(["add", { id: "a", type, text: "x", width: 60, height: 40 }]);
    board.apply(["update", { id: "a", fields: { text: "Authentication and session service" } }]);
    const { x, y, width, height, text } = board.label("a");
    expect(text.split(/\s/)).toEqual(["Authentication", "and", "session", "service"]);
    expect(covers(board.get("a"), [x, y]) && covers(board.get("a"), [x + width, y + height])).toBe(true);
  });

  test("a box widens for a longer label unless a locked one is in the way", () => {
    const board = pair();
    const fields = { text: "a label that takes four lines in a box of the usual width" };
    board.apply(["update", { id: "b", fields }]);
    board.elements = board.elements.map((element) => ({ ...element, locked: element.id === "b" }));
    board.apply(["update", { id: "a", fields }]);
    expect(["a", "b"].map((id) => [board.get(id).width > 160, board.get(id).height > 80])).toEqual([
      [false, true],
      [true, true],
    ]);
  });

  test("a label stays readable on a new fill, and keeps a colour of its own", () => {
    const board = pair();
    board.apply(["update", { id: "b", fields: { textColor: "red" } }]);
    board.apply(...["a", "b"].map((id) => ["update", { id, fields: { backgroundColor: "#123" } }]));
    expect([board.label("a").strokeColor, board.label("b").strokeColor]).toEqual(["#ffffff", "#e03131"]);
  });

  test("a label that hides its arrow is reported", () => {
    const { remarks } = pair().apply(["place", { id: "b", rightOf: "a", gap: 60 }]);
    expect(remarks).toContain("Arrow ab is too short for its label; leave a wider gap.");
  });

  test("a label moves with its box, and empty text removes it", () => {
    const board = pair();
    board.apply(["move", { id: "a", dx: -70, dy: 300 }]);
    expect(center(board.label("a"))).toEqual(center(board.get("a")));
    expect(center(board.label("ab"))).toEqual(midpoint(pathOf(board.get("ab"))));
    board.apply(["update", { id: "a", fields: { text: "" } }]);
    expect(board.get("a").boundElements).toEqual([{ id: "ab", type: "arrow" }]);
  });
});

describe("arrows", () => {
  test.each([{ y: 400 }, { x: -900 }, { width: 60, height: 300 }, { type: "diamond" }, { angle: 45 }])(
    "an arrow follows a box given %o",
    (fields) => {
      const board = pair();
      board.apply(["update", { id: "b", fields }]);
      expectJoined(board, "ab");
    },
  );

  test.each([false, true])("an arrow goes around a box in its way (elbowed: %s)", (elbowed) => {
    const board = pair();
    const { remarks } = board.apply(
      ["add", { id: "c", rightOf: "b" }],
      ["connect", { id: "ac", from: "a", to: "c", elbowed }],
    );
    const path = pathOf(board.get("ac"));
    expect(crosses(path, board.get("b"))).toBe(false);
    expect(segmentsOf(path).every(([p, q]) => p[0] === q[0] || p[1] === q[1])).toBe(elbowed);
    expect(remarks).toEqual([]);
    expectJoined(board, "ac");
  });

  test("a detour takes the side that is free of other arrows", () => {
    const sides = ["above", "below"].map((side) => {
      const board = pair();
      board.apply(["add", { id: "c", rightOf: "b" }], ["add", { id: "d", [side]: "b", gap: 300 }]);
      board.apply(["connect", { from: "b", to: "d" }], ["connect", { id: "ac", from: "a", to: "c", text: "skips" }]);
      return board.label("ac").y < 0 ? "above" : "below";
    });
    expect(sides).toEqual(["below", "above"]);
  });

  test("a detour straightens once it is not needed, and chosen bends stay", () => {
    const board = pair();
    board.apply(["add", { id: "c", rightOf: "b" }], ["connect", { id: "ac", from: "a", to: "c" }]);
    board.apply(["move", { id: "c", x: 0, y: 400 }]);
    expect(board.get("ac").points).toHaveLength(2);
    const points = [
      [0, 0],
      [-200, 240],
      [0, 400],
    ];
    board.apply(["update", { id: "ac", fields: { points } }], ["move", { id: "c", dy: 100 }]);
    expect(pathOf(board.get("ac"))[1]).toEqual([-200, 290]);
    expectJoined(board, "ac");
  });

  test("an arrow back and an arrow to itself are told apart from the first", () => {
    const board = pair();
    board.apply(
      ["connect", { id: "ba", from: "b", to: "a", text: "rows" }],
      ["connect", { id: "aa", from: "a", to: "a" }],
    );
    expect(overlap(board.label("ab"), board.label("ba"))).toBe(false);
    expect(board.get("aa").height).toBeGreaterThan(30);
    expectJoined(board, "aa");
  });

  test("deleting a box frees its arrow and says so", () => {
    const board = pair();
    const { remarks, changed } = board.apply(["delete", { id: "b" }]);
    expect(board.get("ab").endBinding).toBeNull();
    expect(board.label("b")).toBeUndefined();
    expect(changed.sort()).toEqual(["ab", "b"]);
    expect(remarks).toEqual([expect.stringContaining("Arrow ab is loose")]);
  });
});

describe("placement", () => {
  test("boxes below one parent fan out, and boxes with no position find free space", () => {
    const board = pair();
    const children = ["c", "d", "e"].map((id) => ["add", { id, below: "a" }]);
    const { remarks, created } = board.apply(...children, ...Array(12).fill(["add", { text: "free" }]));
    expect(["c", "d", "e"].map((id) => [board.get(id).x, board.get(id).y])).toEqual([
      [0, 180],
      [200, 180],
      [-200, 180],
    ]);
    expect([created.length, remarks]).toEqual([15, []]);
  });

  test("an overlap is reported, and a box around others is not one", () => {
    const board = pair();
    expect(board.apply(["add", { id: "zone", text: "Backend", around: ["a", "b"] }]).remarks).toEqual([]);
    expect(board.live[0].id).toBe("zone");
    expect(board.apply(["add", { id: "c", x: 0, y: 0 }]).remarks).toContain("Overlap: a and c.");
  });

  test("align lines up with the first and spaces evenly", () => {
    const board = pair();
    board.apply(
      ["add", { id: "c", x: 900, y: -50, width: 100 }],
      ["align", { ids: ["a", "c", "b"], edge: "center", gap: 50 }],
    );
    expect(["a", "c", "b"].map((id) => center(board.get(id)))).toEqual([
      [80, 40],
      [80, 170],
      [80, 300],
    ]);
  });

  test("a group moves as one and can be dissolved", () => {
    const board = pair();
    board.apply(
      ["add", { id: "c", x: 0, y: 500 }],
      ["group", { id: "g", ids: ["a", "b"] }],
      ["place", { id: "g", below: "c" }],
    );
    expect([board.get("a").y, board.get("b").y, board.label("a").groupIds]).toEqual([680, 680, ["g"]]);
    expectJoined(board, "ab");
    board.apply(["ungroup", { id: "g" }]);
    expect(board.live.flatMap((element) => element.groupIds)).toEqual([]);
  });

  test("a frame carries its children, grows with them, and lets go of one that leaves", () => {
    const board = pair();
    board.apply(["add", { id: "f", type: "frame", around: ["a", "b"] }], ["move", { id: "f", dy: 100 }]);
    expect([board.get("a").y, board.label("a").frameId]).toEqual([100, "f"]);
    board.apply(["update", { id: "a", fields: { height: 160 } }], ["move", { id: "b", dx: 900 }]);
    expect(encloses(board.get("f"), board.get("a"))).toBe(true);
    expect(["a", "b", "ab"].map((id) => board.get(id).frameId)).toEqual(["f", null, null]);
  });
});

test("a row holds the label, the links and only the style that is not the default", () => {
  const board = pair();
  board.apply(["update", { id: "a", fields: { style: { backgroundColor: "blue", fontFamily: "code" } } }]);
  const scene = new Scene(board.elements);
  const [a, b, arrow] = scene.subjects().map((element) => JSON.parse(JSON.stringify(rowOf(scene, element))));
  expect(a).toEqual({
    ...{ id: "a", type: "rectangle", text: "Auth", x: 0, y: 0, width: 160, height: 80 },
    style: { backgroundColor: "#a5d8ff", fontFamily: "code" },
    links: [{ arrow: "ab", to: "b" }],
  });
  expect(b.style).toBeUndefined();
  expect(arrow).toMatchObject({ text: "reads", from: "a", to: "b" });
});

test.each([
  ["draw", {}, /no operation "draw"; use add, update/],
  ["add", { type: "star" }, /type must be one of rectangle/],
  ["add", { id: "a" }, /id "a" is taken/],
  ["add", { title: "x" }, /"title" is not a field here; use id, text/],
  ["add", { id: "c", below: "c" }, /must name an element other than/],
  ["add", { x: 1, below: "a" }, /give one position/],
  ["add", { type: "text", text: " " }, /cannot be empty/],
  ["update", { id: "nope", fields: { text: "x" } }, /no element "nope"; surface_read/],
  ["update", { id: "a", fields: { x: "10" } }, /x must be a number .* not "10"/],
  ["update", { id: "a", fields: { link: "javascript:alert(1)" } }, /link must be an http/],
  ["update", { id: "a", fields: { constructor: 1 } }, /not a field here/],
  ["update", { id: "a" }, /fields is empty/],
  ["update", { fields: { text: "x" } }, /id is required/],
  ["connect", { from: "a", to: "ab" }, /cannot bind to arrow/],
  ["move", { id: "ab", dx: 5 }, /bound at both ends/],
  ["align", { ids: ["a", "b"] }, /edge is required/],
])("%s %j is refused with the way out", (op, payload, message) => {
  const error = refusalOf(() => pair().apply(["move", { id: "a", dx: 1 }], [op, payload]));
  expect(error).toMatchObject({ code: "refused", index: 1, message: expect.stringMatching(message) });
});

describe("the user's work", () => {
  test("an edit to what the user changed is refused once, with the current value", () => {
    const board = pair();
    board.userApplies(["update", { id: "a", fields: { text: "Mine" } }]);
    const rename = () => board.apply(["update", { id: "a", fields: { text: "Theirs" } }]);
    expect(refusalOf(rename)).toMatchObject({
      code: "conflict",
      index: 0,
      message: expect.stringContaining('"text":"Mine"'),
    });
    expect(rename().changed).toEqual(["a"]);
  });

  test("carrying an arrow along does not count as seeing the user's change to it", () => {
    const board = pair();
    board.userApplies(["update", { id: "ab", fields: { text: "mine" } }]);
    board.apply(["move", { id: "a", dy: 50 }]);
    expect(refusalOf(() => board.apply(["delete", { id: "ab" }])).code).toBe("conflict");
  });

  test("undo keeps what the user did after the call", () => {
    const board = pair();
    const { undo } = board.apply(["update", { id: "a", fields: { text: "Login" } }], ["add", { id: "c", below: "b" }]);
    board.userApplies(["move", { id: "a", dy: -200 }], ["connect", { id: "ac", from: "a", to: "c" }]);
    undo();
    expect([board.label("a").text, board.get("a").y, board.get("c")]).toEqual(["Auth", -200, undefined]);
    expect(center(board.label("a"))).toEqual(center(board.get("a")));
    expect(board.get("ac").endBinding).toBeNull();
  });
});

test("undo keeps a new box that the user has typed in", () => {
  const board = new Board();
  const { undo } = board.apply(
    ["add", { id: "a", text: "A" }],
    ["add", { id: "b", text: "B" }],
    ["add", { id: "c" }],
    ["connect", { from: "a", to: "b" }],
  );
  board.userApplies(["update", { id: "b", text: "Mine" }], ["update", { id: "c", text: "Too" }]);
  undo();
  expect(board.live.map(({ id, text }) => text ?? id)).toEqual(["b", "Mine", "c", "Too"]);
});

test("rectangles around others take their own contents along, even as they swap places", () => {
  const board = new Board();
  board.apply(
    ...[
      ["a", 0],
      ["b", 500],
    ].flatMap(([id, x]) => [
      ["add", { id, x, y: 0, text: id }],
      ["add", { id: `around-${id}`, text: "Zone", around: [id] }],
    ]),
  );
  board.apply(["move", { id: "around-a", dx: 500 }], ["move", { id: "around-b", dx: -500 }]);
  expect([board.get("a").x, board.get("b").x]).toEqual([500, 0]);
});

test("a label may be given as Excalidraw has it", () => {
  const board = new Board();
  board.apply(["add", { id: "a", label: "A" }], ["add", { id: "b", label: { text: "B", fontSize: 28 } }]);
  expect([board.label("a"), board.label("b")]).toMatchObject([{ text: "A" }, { text: "B", fontSize: 28 }]);
});
