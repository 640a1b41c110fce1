import { expect, test } from "vitest";
import { selectionWithinBudget, withinBudget } from "./budget";

const rows = (count, text = "") => Array.from({ length: count }, (_, i) => ({ id: `e${i}`, type: "box", text }));
const image = (elementId, chars) => ({ elementId, mime: "image/png", data: "A".repeat(chars) });

test("an ordinary selection goes whole", () => {
  expect(withinBudget({ elements: rows(5000) })).toEqual({ elements: rows(5000) });
});

test("a selection of too many rows is cut and keeps its true count", () => {
  const cut = withinBudget({ elements: rows(25_000) });
  expect([cut.elements.length, cut.total]).toEqual([20_000, 25_000]);
});

test("two selections of wide text and large images together fit one answer", () => {
  const part = { elements: rows(3000, "图".repeat(2000)), images: rows(8).map(({ id }) => image(id, 4_000_000)) };
  const answer = [withinBudget(part, 2), withinBudget(part, 2)];
  expect(Buffer.byteLength(JSON.stringify(answer))).toBeLessThan(32_000_000);
  expect(answer[0].total).toBe(3000);
});

test("one enormous row is shortened, so that the selection is not lost", () => {
  const [row] = withinBudget({ elements: rows(1, "x".repeat(9_000_000)) }).elements;
  expect(row.id).toBe("e0");
  expect(row.text.length).toBeLessThan(1_000_000);
});

test("images that cannot go are named to the model, and the others go", () => {
  const images = [image("huge", 8_000_000), ...rows(9).map(({ id }) => image(id, 4))];
  const cut = withinBudget({ elements: rows(1), images });
  expect(cut.images).toEqual(images.slice(1, 9));
  expect(cut.notes).toEqual([expect.stringContaining("huge, e8")]);
});

test("images that the surface itself left out are named, before its facts", () => {
  const elements = [...rows(10).map((row) => ({ ...row, type: "image" })), { id: "plain", type: "box" }];
  const images = rows(8).map(({ id }) => image(id, 4));
  const sent = selectionWithinBudget({ elements, images, summary: "11 shapes", facts: ["It is filtered."] });
  expect(sent).toEqual({ elements, images, notes: [expect.stringMatching(/: e8, e9\.$/), "It is filtered."] });
});

test("of very many images that are left out, the first are named and the rest counted", () => {
  const elements = rows(1000).map((row) => ({ ...row, type: "image" }));
  expect(selectionWithinBudget({ elements, images: [] }).notes).toEqual([expect.stringMatching(/e49 and 950 more\.$/)]);
});
