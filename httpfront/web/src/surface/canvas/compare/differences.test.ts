import { expect, test } from "vitest";
import { Board, typeset } from "../edit/board.test.kit";
import { Scene } from "../scene/scene";
import { compareScenes } from "./differences";
import { restoreShapes } from "./restore";

const box = (id, x) => ["add", { id, type: "rectangle", text: id, x, y: 0, width: 160, height: 80 }];
const update = (id, fields) => ["update", { id, fields }];

/** Two connected boxes and a third, after the agent's operations. */
function edited(...operations) {
  const board = new Board();
  board.apply(box("web", 0), box("api", 300), box("db", 600), ["connect", { id: "link", from: "web", to: "api" }]);
  const before = new Scene(board.elements);
  board.apply(...operations);
  const scenes = { before, after: new Scene(board.elements) };
  const { differences } = compareScenes(before, scenes.after);
  const restore = (side) => {
    board.elements = restoreShapes(differences, scenes, side, board.elements, typeset);
    return new Scene(board.elements);
  };
  return { board, scenes, differences, restore };
}

const named = (differences) => differences.map(({ before, after, kinds }) => `${(after ?? before).id} ${kinds}`);

test.each([
  [update("api", { text: "gateway" }), ["api reworded"]],
  [update("api", { y: 200 }), ["api moved"]],
  [update("api", { width: 240 }), ["api resized"]],
  [update("db", { backgroundColor: "#a5d8ff" }), ["db changed"]],
  [["delete", { id: "db" }], ["db removed"]],
  [["delete", { id: "link" }], ["link removed"]],
  [box("cache", 900), ["cache added"]],
])("%j is one difference, which is undone and made again", (operation, expected) => {
  const { scenes, differences, restore } = edited(operation);
  expect(named(differences)).toEqual(expected);
  for (const side of ["before", "after"]) expect(compareScenes(scenes[side], restore(side)).differences).toEqual([]);
});

test("an undo keeps a later move, and refuses to lose later words", () => {
  const moved = edited(update("api", { text: "gateway" }));
  moved.board.userApplies(update("api", { y: 200 }));
  expect(named(compareScenes(moved.scenes.before, moved.restore("before")).differences)).toEqual(["api moved"]);

  for (const [id, operation] of Object.entries({ api: update("api", { text: "gateway" }), new: box("new", 900) })) {
    const { board, restore } = edited(operation);
    board.userApplies(update(id, { text: "mine" }));
    expect(() => restore("before")).toThrow();
  }
});
