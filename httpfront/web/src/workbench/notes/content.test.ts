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
  const moved = await relocate(view, note);
  expect(moved).toMatchObject({ ...at("L8"), prepared: [{ id: "L8", text: "six" }], anchor: "L8", changed: false });
  place = null;
  expect(await relocate(view, moved)).toEqual({ ...moved, changed: true });
});

test("a view without relocate has its rows compared", async () => {
  let text = "milk";
  const view = { read: ({ ids }) => ({ elements: ids.map((id) => ({ id, type: "item", text })) }) };
  const note = { ...at("a"), ...(await capture(view, at("a"))) };
  text = "eggs";
  const changed = await relocate(view, note);
  expect(changed.changed).toBe(true);
  text = "milk";
  expect((await relocate(view, changed)).changed).toBe(false);
});
