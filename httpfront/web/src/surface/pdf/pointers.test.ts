import { describe, expect, test } from "vitest";
import { pdfOf } from "../../../../../scripts/lib/pdf.mjs";
import stored from "./testdata/anchors-1.json";
import { testView } from "./testing";

const [intro, promise, outro] = [
  "These terms apply to every order in the shop.",
  "Refunds are paid within 30 days of the request.",
  "Questions go to the office, by letter or by phone.",
];
const terms = [intro, promise, outro];
const filler = (count: number) => Array.from({ length: count }, (_, at) => [`Appendix ${at} has nothing new.`]);

/** Selects in one version, and gives what a view of the next version makes of that. */
async function follow(first: unknown[], next: unknown[], target: string | [page: number, words: string]) {
  const earlier = await testView(pdfOf(first));
  const { selection, anchor } = await earlier.select(Array.isArray(target) ? await earlier.idOf(...target) : target);
  const { view } = await testView(pdfOf(next));
  const { outcome, elementIds = [] } = (await view.revisit(selection, anchor)) ?? {};
  // A mention and a draft's note must agree with a sent note.
  const same = await view.relocate(selection, anchor);
  expect(same !== null).toBe(outcome === "untouched");
  expect(same?.elements.map(({ id }) => id) ?? (await view.findEdited(selection, anchor))).toEqual(elementIds);
  const [row] = (await view.read({ ids: elementIds, offset: 0, limit: 1, picture: false })).elements;
  return { outcome, ...row };
}

describe("a passage", () => {
  test("is found on another page, with its lines broken elsewhere", async () => {
    const rewrapped = [intro, "Refunds are paid with-", "in 30", "days of the request.", outro];
    expect(await follow([terms], [...filler(70), rewrapped], [1, "ithin 30 da"])).toMatchObject({
      outcome: "untouched",
      page: 71,
      text: "ith-\nin 30\nda",
    });
  });

  test("that was reworded is what stands between the same words", async () => {
    const reworded = [intro, "Refunds are paid after two weeks of the request.", outro];
    expect(await follow([terms], [["Cover"], reworded], [1, "within 30 days"])).toMatchObject({
      outcome: "changed",
      page: 2,
      text: "after two weeks",
    });
  });

  test("that was reworded with its neighbour on one side is known by the words that remain", async () => {
    const reworded = "Refunds are paid after two weeks of the request.";
    for (const lines of [
      [intro, reworded, "Call us."],
      ["Welcome!", reworded, outro],
    ]) {
      expect(await follow([terms], [lines], [1, promise])).toMatchObject({ outcome: "changed", text: reworded });
    }
    expect(await follow([terms], [[intro, "Call us at the office."]], [1, promise])).toEqual({ outcome: "gone" });
  });

  test("that was deleted is gone, though other words have its place", async () => {
    expect(await follow([terms], [[intro, outro]], [1, promise])).toEqual({ outcome: "gone" });
    expect(await follow([terms, ["The end"]], [["The end"]], [1, promise])).toEqual({ outcome: "gone" });
  });

  test("in a long document is found where it was, though all around it was reworded", async () => {
    const reworded = ["Welcome!", promise, "Call us."];
    expect(await follow([terms, ...filler(20)], [reworded, ...filler(20)], [1, promise])).toMatchObject({
      outcome: "untouched",
      text: promise,
    });
  });

  test("does not slide onto a copy", async () => {
    const other = ["Deposits are kept apart from all other money.", promise, "No interest is paid on them."];
    expect(await follow([terms, other], [other, terms], [1, promise])).toMatchObject({ outcome: "untouched", page: 2 });
    expect(await follow([terms, other], [other], [1, promise])).toEqual({ outcome: "gone" });
    // This copy is too far away to be read when the anchor is made.
    const rest = [...filler(20), other];
    expect(await follow([terms, ...rest], rest, [1, "30 days"])).toEqual({ outcome: "gone" });
    expect(await follow([terms, ...rest], [...rest, terms], [1, "30 days"])).toMatchObject({ page: 22 });
  });
});

/** A paragraph, a figure of `height` points and its caption. With the defaults, the figure is in `figureId`. */
function figurePage({ top = 72, height = 96, colour = "1 0 0", caption = "Figure 1: Sales by month" } = {}) {
  const gap = Array(height / 16 + 1).fill("");
  const drawing = `${colour} rg 72 ${792 - top - 12 - height} 200 ${height} re f`;
  return { top, drawing, lines: [intro, ...gap, caption, outro] };
}
const figureId = "p1:70,80,204x104";

describe("a region", () => {
  test("moves with its figure", async () => {
    expect(await follow([figurePage()], [...filler(8), figurePage({ top: 300 })], figureId)).toMatchObject({
      outcome: "untouched",
      id: "p9:70,308,204x104",
    });
  });

  test("whose figure was drawn again has changed, and grows with it", async () => {
    const redrawn = figurePage({ top: 100, height: 128, colour: "0 0 1" });
    expect(await follow([figurePage()], [redrawn], figureId)).toMatchObject({
      outcome: "changed",
      id: "p1:70,108,204x136",
    });
  });

  test("whose figure was removed is gone, with or without its caption", async () => {
    for (const lines of [terms, [intro, "Figure 1: Sales by month", outro]]) {
      expect(await follow([figurePage()], [lines], figureId)).toEqual({ outcome: "gone" });
    }
  });

  test("of a scan follows its page, and keeps its place only while no page comes or goes", async () => {
    const [red, green, blue] = ["1 0 0", "0 1 0", "0 0 1"].map((colour) => ({
      drawing: `${colour} rg 0 600 150 99 re f`,
    }));
    const id = "p1:70,80,204x104";
    expect(await follow([red, green], [blue, green, red], id)).toMatchObject({ outcome: "untouched", page: 3 });
    expect(await follow([red, green], [blue, green], id)).toMatchObject({ outcome: "changed", id });
    expect(await follow([red, green], [green], id)).toEqual({ outcome: "gone" });
  });
});

test("the selection follows its words when the file is rewritten, and is cleared when they go", async () => {
  const { select, idOf, rewrite, published } = await testView(pdfOf([terms]));
  await select(await idOf(1, "30 days"));
  await rewrite(pdfOf([["Cover"], terms]));
  expect(published()).toMatchObject({ followed: true, elements: [{ page: 2, text: "30 days" }] });
  await rewrite(pdfOf([[intro, outro]]));
  expect(published()).toBeNull();
});

test("anchors that were stored in version 1 are found, and those of an unknown version are not", async () => {
  const { view, select } = await testView(pdfOf([...filler(8), figurePage()]));
  const { selection } = await select("p1:0-5");
  expect((await view.relocate(selection, stored.passage))?.elements).toMatchObject([
    { page: 9, text: "Sales by month" },
  ]);
  expect((await view.relocate(selection, stored.region))?.elements).toMatchObject([{ id: "p9:70,80,204x104" }]);
  expect(await view.revisit(selection, { ...stored.passage, version: 2 })).toBeNull();
});
