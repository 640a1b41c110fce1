import { loadImage } from "@napi-rs/canvas";
import { describe, expect, test } from "vitest";
import { linking, pdfOf, protectedPdf } from "../../../../../scripts/lib/pdf.mjs";
import type { ElementImage } from "../contract";
import { linksOn } from "./links";
import { maxPages } from "./open";
import { testView } from "./testing";

const all = { offset: 0, limit: 200, picture: false };
const numbered = (count: number) => Array.from({ length: count }, (_, at) => [`This is page ${at + 1}.`]);
const spec = pdfOf([
  ["Refunds are paid", "within 30 days."],
  { drawing: "1 0 0 rg 100 500 200 100 re f" },
  ["The end"],
]);

async function sizeOf({ data }: ElementImage) {
  const { width, height } = await loadImage(Buffer.from(data, "base64"));
  return [width, height];
}

describe("opening", () => {
  test.each([
    ["protected", protectedPdf(), /protected by a password/],
    ["empty", Buffer.alloc(0), /not a PDF/],
    ["a web page", Buffer.from("<!doctype html><title>Sign in</title>"), /not a PDF/],
    ["cut short", spec.subarray(0, 200), /damaged/],
    ["without pages", pdfOf([]), /damaged/],
    ["too long", pdfOf(Array(maxPages + 1).fill([])), /too large: it has 20,001 pages, and the limit is 20,000/],
  ])("a file that is %s says so", (_, file, reason) => expect(testView(file)).rejects.toThrow(reason), 30_000);

  test("a file with a mail header before it, and so with wrong offsets, is read", async () => {
    const { view } = await testView(Buffer.concat([Buffer.from("Content-Type: application/pdf\r\n\r\n"), spec]));
    expect((await view.read(all)).elements[2]?.text).toBe("The end");
  });

  test("only links to the web and within the document are offered", async () => {
    const actions = [
      "/A << /S /URI /URI (https://example.com/) >>",
      "/A << /S /URI /URI (javascript:alert) >>",
      "/A << /S /JavaScript /JS (app.alert) >>",
      "/A << /S /Launch /F (calc.exe) >>",
      "/Dest [6 0 R /XYZ 0 396 0]",
    ];
    const entries = linking(...actions.map((action) => ["72 700 172 720", action]));
    const { viewer } = await testView(pdfOf([{ entries }, []]));
    const [web, inner, ...others] = await linksOn(viewer.pdf, 1);
    expect(web).toEqual({ url: "https://example.com/", region: { x: 72, y: 72, width: 100, height: 20 } });
    expect(await viewer.pdf.destination(inner.destination)).toEqual({ page: 2, down: 0.5 });
    expect(others).toEqual([]);
  });
});

describe("the agent's reading", () => {
  test("gives a row for each page, and says which may be a scan", async () => {
    const { elements, total, images } = await (await testView(spec)).view.read(all);
    expect([total, images]).toEqual([3, []]);
    expect(elements).toEqual([
      { id: "p1", type: "page", page: 1, width: 612, height: 792, text: "Refunds are paid\nwithin 30 days." },
      { id: "p2", type: "page", page: 2, width: 612, height: 792, note: expect.stringContaining("may be a scan") },
      { id: "p3", type: "page", page: 3, width: 612, height: 792, text: "The end" },
    ]);
  });

  test("pages through the document, or through a range of it", async () => {
    const { view } = await testView(pdfOf(numbered(30)));
    const read = async (request: object) => (await view.read({ ...all, ...request })).elements.map(({ id }) => id);
    expect(await read({ offset: 10, limit: 2 })).toEqual(["p11", "p12"]);
    expect(await read({ ids: ["7", "p28-p99"], offset: 0 })).toEqual(["p7", "p28", "p29", "p30"]);
    await expect(read({ ids: ["p31"] })).rejects.toThrow('there is no "p31"; the last page is p30');
    await expect(read({ ids: ["p1:600,0,100x100"] })).rejects.toThrow("there is no");
  });

  test("stops at a whole page when the answer is full", async () => {
    const { view } = await testView(pdfOf(Array(30).fill(Array(40).fill("word ".repeat(14).trim()))));
    const { elements, total } = await view.read(all);
    expect([elements.length, total]).toEqual([15, 30]);
    expect(elements.at(-1)?.text).toHaveLength(40 * 70 - 1);
  });

  test("draws a page as it is shown, and at most four at a time", async () => {
    const { view } = await testView(pdfOf([{ entries: "/Rotate 90" }, ...numbered(5)]));
    const { elements, images = [] } = await view.read({ ...all, picture: true });
    expect(images.map(({ elementId }) => elementId)).toEqual(["p1", "p2", "p3", "p4"]);
    expect(elements).toHaveLength(4);
    expect(await sizeOf(images[0])).toEqual([1568, 1212]);
  });

  test("gives what is filled into a form and the comments, which are not in a page's text", async () => {
    const field = (entries: string) => `<< /Subtype /Widget /FT /Tx /Rect [72 700 272 720] ${entries} >>`;
    const comment = "<< /Subtype /Text /Rect [400 100 420 120] /T (Bob) /Contents (Too late) >>";
    const fields = ["/T (f1) /TU (Name) /V (Ann)", "/T (town)", "/T (pin) /V (1234) /Ff 8192", "/T (id) /V (7) /F 2"];
    const entries = `/Annots [${fields.map(field).join(" ")} ${comment}]`;
    const { view, select } = await testView(pdfOf([{ entries }]));
    const { elements } = await view.read({ ...all, ids: ["p1", "p1:390,660,40x40"] });
    expect(elements.map(({ annotations }) => annotations)).toEqual([
      "comment by Bob: Too late\nfield Name: Ann",
      "comment by Bob: Too late",
    ]);
    const { selection } = await select("p1:60,60,300x50");
    expect((await view.prepare(selection)).elements[0]?.annotations).toBe("field Name: Ann");
  });

  test("names the number that is printed on a page", async () => {
    const { view } = await testView(
      pdfOf(numbered(3), { catalog: "/PageLabels << /Nums [0 << /S /r >> 2 << /S /D >>] >>" }),
    );
    expect((await view.read(all)).elements.map(({ printedNumber }) => printedNumber)).toEqual(["i", "ii", "1"]);
  });
});

describe("a selection", () => {
  test("of text goes with its page, its words and a crop", async () => {
    const { view, select, idOf } = await testView(spec);
    const { selection } = await select(await idOf(1, "paid\nwithin"));
    expect(selection.resource).toEqual({ path: "/project/spec.pdf", display: "spec.pdf:1" });
    const { elements, images } = await view.prepare(selection);
    expect(elements).toEqual([{ id: "p1:12-23", type: "text", page: 1, text: "paid\nwithin" }]);
    expect(images).toMatchObject([{ elementId: "p1:12-23", mime: "image/png" }]);
  });

  test("of a region has the words in it, also on a page that is turned", async () => {
    const lines = ["Refunds are paid", "within 30 days."];
    const { view, select } = await testView(pdfOf([lines, { lines, entries: "/Rotate 90" }]));
    for (const id of ["p1:60,76,200x20", "p2:696,60,20x200"]) {
      const { elements, images = [] } = await view.prepare((await select(id)).selection);
      expect(elements).toMatchObject([{ id, type: "region", text: "within 30 days." }]);
      expect((await sizeOf(images[0])).sort()).toEqual([60, 600]);
    }
  });

  test("across pages has a row for each that has text", async () => {
    const { viewer, published } = await testView(spec);
    await viewer.selectText({ page: 1, offset: 16 }, { page: 3, offset: 3 });
    expect(published()).toMatchObject({
      summary: "text on pages 1-3",
      elements: [{ text: "within 30 days." }, { text: "The" }],
    });
  });
});

describe("search", () => {
  const lines = ["The Caf\xe9 serves inter-", "national guests", "a.m. (daily)"];

  test.each([
    ["CAFE", "Café"],
    ["international guests", "inter-\nnational guests"],
    ["inter-national", "inter-\nnational"],
    ["guests a.m. (", "guests\na.m. ("],
    ["C.fe", undefined],
  ])("for %s", async (query, found) => {
    const { pdf, search } = (await testView(pdfOf([lines]))).viewer;
    await search.run(pdf, query, 1);
    const { current } = search.get();
    expect(current && pdf.knownText(1)?.slice(current.start, current.end)).toBe(found);
  });

  test("starts at the page on screen, and goes round", async () => {
    const { pdf, search } = (await testView(pdfOf(numbered(20)))).viewer;
    await search.run(pdf, "page 2", 10);
    expect(search.get()).toMatchObject({
      matches: [{ page: 2 }, { page: 20 }],
      current: { page: 20 },
      progress: "done",
    });
    search.step(1);
    expect(search.get().current?.page).toBe(2);
  });
});
