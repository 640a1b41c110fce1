// A PDF of 500 pages of text, in real Chromium on a real Pi.
import assert from "node:assert/strict";
import { PageDriver } from "../e2e/harness/driver.mjs";
import { tool } from "../e2e/harness/world.mjs";
import { pdfOf } from "../lib/pdf.mjs";
import { ms, opening, openingFloor, scrolling, timed, turn } from "./lib/documents.mjs";
import { figure, printTable, verdict } from "./lib/report.mjs";

const clause = (page, line) =>
  `Clause ${page}.${line} says that part ${(page * 7919 + line * 31) % 9973} is delivered within ${line} days.`;
const pages = Array.from({ length: 500 }, (_, page) =>
  Array.from({ length: 42 }, (_, line) => clause(page + 1, line + 1)),
);
const spec = pdfOf(pages);

/** Matches once a page is drawn and its text can be selected. */
const ready = (number) => `[data-page="${number}"]:has(canvas) .textLayer span`;
const floor = await openingFloor("1 page", "small.pdf", pdfOf(pages.slice(0, 1)), ready(1));

const driver = await PageDriver.create({ "spec.pdf": spec });
try {
  const { page } = driver;
  const pane = driver.pane("spec.pdf");

  const open = await opening(driver, "spec.pdf", ready(1));
  const field = pane.getByRole("textbox", { name: "Page" });
  await field.fill("400");
  const jump = await timed(page, "keydown", () => field.press("Enter"), ready(400));
  const line = pane.getByText(clause(400, 3));
  const select = await timed(page, "mousedown", () => line.dblclick(), "[data-testid=selection-chip] .lucide-x");
  const send = await turn(driver, "Explain");
  assert.match(JSON.stringify(driver.world.model.requests.at(-1)), /p400:\d+-\d+/);
  const read = await turn(driver, tool("surface_read", { path: "spec.pdf", ids: ["p250"], picture: true }));
  assert.match(JSON.stringify(driver.world.model.requests.at(-1)), /Clause 250\.42/);
  const searchField = pane.getByRole("searchbox");
  const search = await timed(page, "input", () => searchField.fill("Clause 399.42 "), ".pdf-match.is-current");
  await searchField.fill("");
  const scroll = await scrolling(pane.getByRole("region", { name: "Pages" }), 120);

  const both = open.time + jump;
  printTable(
    ["Measure", "Result", "Target"],
    [
      [`Open 500 pages (${figure(spec.length / 1e6)} MB), code not yet loaded`, ms(open.time), ""],
      floor,
      ["Go to page 400", ms(jump), ""],
      ["Both together", ms(both), verdict("under 1 s", both < 1000)],
      scroll,
      ["Select a word", ms(select), ""],
      ["A turn with that selection and its crop", ms(send), ""],
      ["A turn that reads a page with its picture", ms(read), ""],
      ["Find a phrase on the last page that is searched", ms(search), ""],
      ["Code fetched on first use, compressed", open.code, ""],
    ],
  );
} finally {
  await driver.world.close();
}
