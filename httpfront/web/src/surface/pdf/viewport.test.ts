import { expect, test } from "vitest";
import { Viewport } from "./viewport";

function viewportOf(pages: number) {
  const viewport = new Viewport();
  viewport.setPages(pages);
  viewport.setView({ width: 636, height: 800 });
  return viewport;
}

const scrollOf = ({ get }: Viewport) => get().layout.scrollOf(get().place);

test("only the pages near the screen are shown", () => {
  const viewport = viewportOf(500);
  viewport.goTo(400);
  const { layout, place } = viewport.get();
  expect(scrollOf(viewport).top).toBe(399 * (792 + 12));
  expect(layout.pagesNear(place)).toEqual([399, 401]);
});

test("the line that is being read stays through a zoom, and when a page above proves taller", () => {
  const viewport = viewportOf(500);
  viewport.scrolled(100_000, 0);
  const { page, down } = viewport.get().place;
  viewport.setZoom(2);
  viewport.setPageSize(3, { width: 612, height: 2000 });
  const place = viewport.get().layout.placeAt(scrollOf(viewport).top, 0);
  expect(place.page).toBe(page);
  expect(place.down).toBeCloseTo(down);
});

test("the first and the last page become the current one, however small they are", () => {
  const viewport = viewportOf(10);
  viewport.setZoom(0.25);
  viewport.scrolled(viewport.get().layout.height - 800, 0);
  expect(viewport.get().place.page).toBe(10);
  viewport.scrolled(0, 0);
  expect(viewport.get().place.page).toBe(1);
});

test("the longest document at the largest zoom is no taller than a browser can scroll", () => {
  const viewport = viewportOf(20_000);
  viewport.setZoom(4);
  expect(viewport.get().layout.height).toBeLessThanOrEqual(17_000_000);
});
