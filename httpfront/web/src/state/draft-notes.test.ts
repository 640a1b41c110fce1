import { expect, test } from "vitest";
import { merge, sameDraft } from "./draft-merge";

/** "a=fix@2" is note a, with the comment "fix", last found in revision 2. */
const draft = (notes) => ({
  text: "",
  images: [],
  files: [],
  notes: [...notes.matchAll(/(\w)=(\w*)@(\d)/g)].map(([, id, comment, revision]) => ({ id, comment, revision })),
});

test.each([
  ["both add a note", "a=x@1", "a=x@1 m=@1", "a=x@1 t=@1", "a=x@1 t=@1 m=@1"],
  ["one comments while the other follows a move", "a=@1", "a=fix@1", "a=@2", "a=fix@2"],
  ["a sent note does not come back by moving", "a=x@1", "a=x@2", "", ""],
  ["a comment that was typed meanwhile is not lost", "a=x@1", "a=xy@1", "", "a=xy@1"],
  ["a removed note stays removed", "a=x@1 b=y@1", "b=y@1", "a=x@2 b=y@2", "b=y@2"],
])("%s", (_name, base, mine, theirs, merged) => {
  expect(merge(draft(base), draft(mine), draft(theirs))).toEqual(draft(merged));
});

const noted = (fields) => ({ ...draft(""), notes: [{ ...draft("a=@1").notes[0], ...fields }] });
const prepared = [{ id: "button", source: "a.html:1" }];

test("other rows make another draft, also in the same version of the file", () => {
  expect(sameDraft(noted({ prepared }), noted({}))).toBe(false);
  expect(sameDraft(noted({ prepared }), noted({ prepared: structuredClone(prepared) }))).toBe(true);
});

test.each([[{ comment: "fix" }], [{ changed: true }]])("new rows outlast the other side's %j", (edit) => {
  const merged = noted({ prepared, comment: edit.comment ?? "" });
  expect(merge(noted({}), noted({ prepared }), noted(edit))).toEqual(merged);
  expect(merge(noted({}), noted(edit), noted({ prepared }))).toEqual(merged);
});
