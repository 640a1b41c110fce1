import { expect, test } from "vitest";
import { Board } from "../edit/board.test.kit";
import { anchorNote, followSelection, relocateNote, remainingOfNote } from "./anchors";
import { Scene } from "./scene";
import { selectionOf, withoutContents } from "./selection";

/** A row of boxes, each given as `id:label`. */
function boardOf(...boxes) {
  const board = new Board();
  for (const [index, box] of boxes.entries()) {
    const [id, text] = box.split(":");
    board.apply(["add", { id, ...(text && { text }), x: index * 400, y: 0 }]);
  }
  return board;
}

const sceneOf = (board) => new Scene(board.elements);
const noteOn = (board, ...ids) => JSON.parse(JSON.stringify(anchorNote(sceneOf(board), ids)));

function framed() {
  const board = boardOf("a:Auth", "b:Store", "c:Outside");
  board.apply(["add", { id: "f", type: "frame", around: ["a", "b"] }]);
  return board;
}

test("a frame goes with its contents, once each, whether or not they name it", () => {
  const { elements } = framed();
  for (const scene of [new Scene(elements), new Scene(elements.map((each) => ({ ...each, frameId: null })))]) {
    const selection = selectionOf("/p/plan.excalidraw", scene, ["f", "b"]);
    expect(selection.elements.map(({ id }) => id)).toEqual(["f", "a", "b"]);
    expect(selection.summary).toBe("1 frame, 2 shapes");
    expect(withoutContents(scene, ["f", "a", "c"]).map(({ id }) => id)).toEqual(["f", "c"]);
  }
});

test.each([
  ["moves", ["n0:New", "n1:Auth", "n2:Store"], ["n2"], ["n2"]],
  ["gets another id", ["n1:New", "n2:Auth", "n3:Store"], ["n3"], ["n3"]],
  ["goes, and its id passes to another", ["n1:Auth", "n2:Queue"], [], []],
  ["goes", ["n1:Auth", "n3:Queue"], [], []],
  ["is reworded", ["n1:Auth", "n2:Cache", "n3:Queue"], ["n2"], []],
])("the selection and a note when their box %s", (_, boxes, selected, noted) => {
  const [before, after] = [boardOf("n1:Auth", "n2:Store", "n3:Queue"), sceneOf(boardOf(...boxes))];
  expect(followSelection(sceneOf(before), after, ["n2"])).toEqual(selected);
  expect(relocateNote(after, noteOn(before, "n2"))).toEqual(noted);
});

test.each([
  ["one is reworded", ["n1:Login", "n2:Store"], ["n1", "n2"]],
  ["one goes", ["n2:Store"], ["n2"]],
  ["one goes, and the others are numbered anew", ["n1:Store", "n2:Queue"], ["n1"]],
])("what remains of a mention of two boxes when %s", (_, boxes, ids) => {
  const mention = noteOn(boardOf("n1:Auth", "n2:Store", "n3:Queue"), "n1", "n2");
  expect(remainingOfNote(sceneOf(boardOf(...boxes)), mention)).toEqual(ids);
});

test("an element without an id of its own is known by its place", () => {
  const [first, second] = boardOf("a", "b").elements;
  const numbered = (...elements) => new Scene(elements.map((each, index) => ({ ...each, id: `~${index}` })));
  expect(followSelection(numbered(first), numbered(second, first), ["~0"])).toEqual(["~1"]);
  expect(followSelection(numbered(first, second), numbered(second), ["~0"])).toEqual([]);
});

test("a note does not pass to a box that only looks the same", () => {
  const board = boardOf("a:Same", "b:Same");
  const note = noteOn(board, "a");
  board.apply(["delete", { id: "a" }]);
  expect(relocateNote(sceneOf(board), note)).toEqual([]);
});

test("a note on a frame moves with it, and is lost when the frame gains an element", () => {
  const board = framed();
  const note = noteOn(board, "f");
  board.apply(["move", { id: "f", dy: 500 }]);
  expect(relocateNote(sceneOf(board), note)).toEqual(["f", "a", "b"]);
  board.apply(["add", { x: 250, y: 510, width: 20, height: 20 }]);
  expect(relocateNote(sceneOf(board), note)).toEqual([]);
});
