// A PDF in the side panel: read, searched, pointed at, and written anew by the agent.
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { linking, pdfOf, protectedPdf } from "../lib/pdf.mjs";
import { PageDriver } from "./harness/driver.mjs";
import { reviewIn } from "./harness/review.mjs";
import { tool, until } from "./harness/world.mjs";

const [intro, outro] = ["These terms apply to every order in the shop.", "Questions go to the office, by letter."];
const terms = (...promises) => ({
  lines: [intro, ...promises, outro],
  entries: linking(["72 500 272 520", "/A << /S /JavaScript /JS (app.alert\\(1\\)) >>"]),
});
const figure = { lines: ["Figure 1: Sales"], top: 220, drawing: "1 0 0 rg 72 600 200 100 re f" };
const appendix = Array.from({ length: 18 }, (_, at) => [`Appendix ${at + 1} has nothing new.`]);
const withScript = { catalog: "/OpenAction << /S /JavaScript /JS (app.alert\\(1\\)) >>" };

let user, world, page, pane;
const unwanted = [];
before(async () => {
  user = await PageDriver.create({
    "spec.pdf": pdfOf(
      [terms("Refunds are paid within 30 days.", "Shipping is free."), figure, ...appendix],
      withScript,
    ),
    "next.bin": pdfOf([["Cover"], terms("Refunds are paid after two weeks."), figure, ...appendix]),
    "locked.pdf": protectedPdf(),
  });
  ({ world, page } = user);
  pane = user.pane("spec.pdf");
  page.on(
    "request",
    (request) => /^http/.test(request.url()) && !request.url().startsWith(user.pi.url) && unwanted.push(request.url()),
  );
  page.on("dialog", (dialog) => unwanted.push(dialog.message()) && dialog.dismiss());
});
afterEach(() => assert.deepEqual([...world.pageErrors, ...unwanted], []));
after(() => world.close());

const pageAt = (number) => pane.getByRole("region", { name: `Page ${number}`, exact: true });
const pageField = () => pane.getByRole("textbox", { name: "Page" });

async function goTo(number) {
  await pageField().click();
  await page.keyboard.type(`${number}\n`);
  await pageAt(number).locator("canvas").waitFor();
}

async function drag(from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

async function selectLine(text) {
  const { x, y, width, height } = await until(() => pane.getByText(text).boundingBox());
  await drag([x + 2, y + height / 2], [x + width - 2, y + height / 2]);
  await user.chip.getByText("text on page 1").waitFor();
}

/** The size of a picture that the model got, and the colour in its middle. */
const look = (url) =>
  page.evaluate(async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(image, -image.width >> 1, -image.height >> 1);
    return { width: image.width, height: image.height, colour: [...context.getImageData(0, 0, 1, 1).data] };
  }, url);

test("the agent reads and draws a PDF that is not on screen, and is told why another cannot be opened", async () => {
  const reading = (path, ...ids) => tool("surface_read", { path, ids, picture: true });
  const { text, rows, images } = await user.ask(
    reading("spec.pdf", "p2", "p2:72,92,200x100") +
      reading("locked.pdf", "p1") +
      tool("surface_apply", { path: "spec.pdf", ops: [{ op: "delete", payload: {} }] }),
  );
  assert.deepEqual(rows[0], { id: "p2", type: "page", page: 2, text: "Figure 1: Sales", width: 612, height: 792 });
  assert.equal((await look(images[0])).height, 1568);
  assert.deepEqual(await look(images[1]), { width: 600, height: 300, colour: [255, 0, 0, 255] });
  assert.match(text, /protected by a password/);
  assert.match(text, /spec.pdf is shown read-only; change it with a program that knows the format/);
});

test("a PDF is searched, zoomed and turned to a page", async () => {
  await user.open("spec.pdf");
  await pane.getByText(intro).click();
  await page.keyboard.press("Control+f");
  await page.keyboard.insertText("appendix 1");
  await pane.getByText("1 of 10", { exact: true }).waitFor();
  await page.keyboard.press("Shift+Enter");
  await pageAt(20).locator(".pdf-match.is-current").waitFor();
  await page.keyboard.press("Escape");

  await goTo(12);
  const { width } = await pageAt(12).boundingBox();
  await pane.getByRole("button", { name: "Zoom in" }).click();
  await until(async () => (await pageAt(12).boundingBox()).width > width);
  assert.equal(await pageField().inputValue(), "12");
  await pane.getByRole("button", { name: "Fit to the width" }).click();
  assert.deepEqual(await user.violations(pane), []);
});

test("notes and a mention find their content after the agent rewrites the file, or say that it is gone", async () => {
  await user.open("spec.pdf");
  const { became, marks } = reviewIn(page);
  await goTo(1);
  await selectLine("Refunds are paid");
  await user.note("make it two weeks");
  await selectLine("Shipping is free.");
  await user.note("drop it");
  await goTo(2);
  const { x, y, width } = await pageAt(2).boundingBox();
  const at = (left, top) => [x + (left * width) / 612, y + (top * width) / 612];
  await drag(at(60, 80), at(300, 240));
  await user.chip.getByText("region of page 2").waitFor();

  // The host answers for receipts once the page has checked the notes, so that check must not wait for them.
  const checked = Promise.withResolvers();
  await page.route("**/receipts?*", (route) => checked.promise.then(() => route.continue()), { times: 1 });
  const { rows, images } = await user.ask(tool("bash", { command: "cp next.bin spec.pdf" }));
  assert.deepEqual(
    rows.map(({ type, page, text }) => [type, page, text]),
    [
      ["text", 1, "Refunds are paid within 30 days."],
      ["text", 1, "Shipping is free."],
      ["region", 2, "Figure 1: Sales"],
    ],
  );
  assert.deepEqual((await look(images[0])).colour, [255, 0, 0, 255]);
  await until(
    async () => (await user.pi.get(`/api/easel/session/${user.pi.sessionId}/notes`))[0].outcome === "changed",
  );
  checked.resolve();
  await became("make it two weeks", "Changed");
  await became("drop it", "Gone");

  await page.reload();
  const mention = (hasText) => page.getByTestId("mention").filter({ hasText });
  await mention("spec.pdf:2").click();
  await user.chip.getByText("region of page 3").waitFor();
  await mention("spec.pdf:1").first().click();
  await user.chip.getByText("text on page 2").waitFor();
  await marks(pageAt(2), 1);
  await mention("spec.pdf:1").last().click();
  await page.getByText("Those elements are no longer in spec.pdf.").waitFor();
});

test("an attached PDF is pointed at, with a warning if the model sees no crop, and a protected one can be downloaded", async () => {
  const model = { providerID: "scripted", modelID: "text-only" };
  await user.pi.post(`/api/easel/session/${user.pi.sessionId}/model`, { model });
  await page.locator(".composer input[type=file]").setInputFiles([
    { name: "secret.pdf", mimeType: "application/pdf", buffer: protectedPdf() },
    { name: "offer.pdf", mimeType: "application/pdf", buffer: pdfOf([["Ten euros"]]) },
  ]);
  const attached = (name) => page.locator(`.file-chip button[title^="/"][title$="${name}"]`);
  await attached("secret.pdf").click();
  await user.pane("secret.pdf").getByRole("button", { name: "Download" }).waitFor();
  await attached("offer.pdf").click();
  await user.pane("offer.pdf").getByText("Ten euros").click({ clickCount: 3 });
  await page.getByRole("alert").getByText("text-only cannot see images").waitFor();
  await user.chip.getByText("offer.pdf · text on page 1").waitFor();
});
