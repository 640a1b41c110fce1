import { expect, test } from "vitest";
import { capture, relocate } from "./content";

const at = (id) => ({ resource: { path: "/a.txt", display: `a.txt:${id}` }, elements: [{ id, type: "lines" }] });

test("a note moves with its content, and keeps what was noted once that has changed", async () => {
  let place = "L6";
  const view = {
    prepare: (selection) => ({ ...selection, elements: [{ ...selection.elements[0], text: "six" }] }),
    anchor: () => place,
    relocate: () => place && at(place),
  };
  const note = { ...at("L6"), ...(await capture(view, at("L6"))) };
  place = "L8";
  const moved = await relocate(view, note, "2");
  expect(moved).toMatchObject({ ...at("L8"), prepared: [{ id: "L8", text: "six" }], anchor: "L8", changed: false });
  place = null;
  expect(await relocate(view, moved, "3")).toEqual({ ...moved, changed: true, revision: "3" });
});

test("a view without relocate has its rows compared", async () => {
  let text = "milk";
  const view = { read: ({ ids }) => ({ elements: ids.map((id) => ({ id, type: "item", text })) }) };
  const note = { ...at("a"), ...(await capture(view, at("a"))) };
  text = "eggs";
  const changed = await relocate(view, note, "2");
  expect(changed.changed).toBe(true);
  text = "milk";
  expect((await relocate(view, changed, "3")).changed).toBe(false);
});

test("an incomplete note gets the rows that the model is to see", async () => {
  const prepared = [{ id: "L6", type: "lines", text: "six" }];
  const view = { prepare: (selection) => ({ ...selection, elements: prepared }), relocate: () => at("L6") };
  const note = await relocate(view, { ...at("L6"), revision: "1", incomplete: true }, "1");
  expect(note).toMatchObject({ prepared, changed: false, incomplete: undefined });
});

test.each([
  ["1", false],
  ["2", true],
])(
  "without relocate, an incomplete note of revision 1 is looked for in %s (changed: %s)",
  async (revision, changed) => {
    const view = { read: ({ ids }) => ({ elements: ids.map((id) => ({ id, type: "item" })) }) };
    const note = await relocate(view, { ...at("a"), revision: "1", incomplete: true }, revision);
    expect(note.changed).toBe(changed);
    expect((await relocate(view, note, revision)).changed).toBe(changed);
  },
);
