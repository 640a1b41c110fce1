import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { turns } from "../lib/architecture.mjs";
import { flawsOf, holds } from "../lib/drawings.mjs";
import { applying, PageDriver } from "./harness/driver.mjs";
import { stockExcalidraw } from "./harness/stock-excalidraw.mjs";
import { PNG } from "./harness/surface.mjs";
import { tool, until } from "./harness/world.mjs";

let driver, world, page, stock;

before(async () => {
  driver = await PageDriver.create({}, { viewport: { width: 1440, height: 900 } });
  ({ world, page } = driver);
  stock = await stockExcalidraw(world);
  await driver.ask("hello");
});
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));
after(() => world.close());

/** The spaces keep `]]` from ending the directive. */
const apply = async (path, ...ops) => (await driver.ask(applying(path, ...ops).replace(/\](?=\].)/g, "] "))).text;

/** A file opens behind the one that the user is at work in. */
async function open(path) {
  const result = await driver.ask(tool("surface_open", { path }));
  await page.getByRole("tab", { name: path }).click();
  return result;
}

const saved = (path) => JSON.parse(world.read(path)).elements;
const bytes = (path) => readFileSync(join(world.project, path));
const textsOf = (elements) => elements.flatMap(({ originalText }) => originalText ?? []);
const two = [
  ["add", { id: "a", text: "Größe 中文" }],
  ["add", { id: "b", text: "Store", below: "a" }],
  ["connect", { from: "a", to: "b" }],
];

async function chooseInMenu(path, item) {
  await driver.pane(path).getByRole("button", { name: "Canvas menu" }).click();
  await driver.pane(path).locator(".dropdown-menu").getByRole("button", { name: item }).click();
}

/** The elements that stock Excalidraw finds in a picture. */
const openInStock = (path) =>
  stock.evaluate(
    async ([content, type]) =>
      (await window.stock.loadFromBlob(new Blob([new Uint8Array(content)], { type }))).elements,
    [[...bytes(path)], path.endsWith("png") ? "image/png" : "image/svg+xml"],
  );

test("five turns grow an architecture from 5 boxes to 30, with no overlap and no arrow through a box", async () => {
  const path = "shop.excalidraw";
  await open(path);
  const counts = [];
  for (const ops of turns) {
    assert.doesNotMatch(await apply(path, ...ops), /^Overlap/m);
    const { overlaps, through, crossings } = flawsOf(saved(path));
    assert.deepEqual([overlaps, through], [[], []]);
    assert.ok(crossings <= 2, `${crossings} crossings`);
    counts.push(saved(path).filter(({ backgroundColor }) => backgroundColor !== "transparent").length);
  }
  assert.deepEqual(counts, [5, 10, 16, 23, 30]);
  const byId = Object.fromEntries(saved(path).map((element) => [element.id, element]));
  assert.ok(["orders", "stock", "fraud"].every((id) => holds(byId.services, byId[id])));
});

test("Tidy is one undo step, in the desktop layout, and a key maximises the panel above the composer", async () => {
  const path = "messy.excalidraw";
  await open(path);
  await apply(path, two[0], ["add", { id: "b", text: "Store", x: 40, y: 30 }], two[2]);
  const pane = driver.pane(path);
  assert.equal(await pane.locator(".excalidraw--mobile").count(), 0);
  await pane.getByRole("button", { name: "Tidy" }).click();
  await until(() => flawsOf(saved(path)).overlaps.length === 0);
  await page.keyboard.press("Control+z");
  await until(() => saved(path).find(({ id }) => id === "b").y === 30);

  await page.keyboard.press("Control+a");
  await page.keyboard.press("Control+\\");
  await until(async () => (await pane.boundingBox()).width === 1440);
  const [panel, chip, composer] = await Promise.all(
    [pane, driver.chip, driver.composer].map((each) => each.boundingBox()),
  );
  assert.ok(panel.y + panel.height <= chip.y && composer.y + composer.height <= 900);
  assert.equal((await driver.ask("these")).rows.length, 3);
  await page.keyboard.press("Control+\\");
  await until(async () => (await pane.boundingBox()).width < 720);
});

test("Tidy and layout leave rows under headings alone, and say why", async () => {
  const path = "hand-arranged.excalidraw";
  const drawing = readFileSync(
    new URL(`../../httpfront/web/src/surface/canvas/edit/testdata/${path}`, import.meta.url),
  );
  world.write(path, drawing);
  await open(path);
  await driver.pane(path).getByRole("button", { name: "Tidy" }).click();
  await driver.pane(path).getByText("Nothing was moved. Rearranging would").waitFor();
  assert.match(await apply(path, ["layout", { direction: "right" }]), /not applied, since it would mix up the rows/);
  assert.deepEqual(bytes(path), drawing);
});

test("a mention's elements come into the part that the style panel leaves free", async () => {
  const path = "wide.excalidraw";
  await open(path);
  await apply(path, ["add", { id: "a", text: "Wide", width: 900, backgroundColor: "#ff0000" }]);
  const pane = driver.pane(path);
  await pane.locator(".excalidraw-container").press("Control+a");
  await driver.ask("this one");
  await pane.locator("canvas.interactive").click({ position: { x: 600, y: 150 } });
  await page
    .getByRole("button", { name: /wide · / })
    .last()
    .click();
  const panel = await pane.locator(".App-menu__left").boundingBox();
  const redFrom = () =>
    pane.locator("canvas.static").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, canvas.height / 2 - 8, canvas.width, 1);
      const first = data.findIndex((value, at) => at % 4 === 1 && value < 50);
      return canvas.getBoundingClientRect().x + first / 4;
    });
  await until(async () => (await redFrom()) > panel.x + panel.width);
});

test("the font icons of each open drawing clip by their own ids", async () => {
  for (const path of ["one.excalidraw", "two.excalidraw"]) {
    await open(path);
    await apply(path, two[0]);
    await driver.pane(path).locator(".excalidraw-container").press("Control+a");
    await driver.pane(path).getByText("Font size").waitFor();
  }
  const owned = await page.locator(".excalidraw [clip-path]").evaluateAll((users) =>
    users.map((user) => {
      const clip = document.getElementById(user.getAttribute("clip-path").slice(5, -1));
      return clip?.closest(".excalidraw") === user.closest(".excalidraw");
    }),
  );
  assert.ok(owned.length >= 8);
  assert.deepEqual(new Set(owned), new Set([true]));
});

test("an export has its fonts, replaces only an earlier export unasked, and stays in the project", async () => {
  const path = "plan.excalidraw";
  await open(path);
  assert.match(await apply(path, ...two, ["export", { path: "docs/plan.svg" }]), /Wrote docs\/plan.svg/);
  assert.match(world.read("docs/plan.svg"), /Excalifont; src: url\(data:font.*Größe 中文/s);
  assert.match(world.read("docs/plan.svg"), /Xiaolai; src: url\(data:font/);
  assert.ok(bytes("docs/plan.svg").length < 20_000, "only the letters in use");
  await apply(path, ["export", { path: "docs/plan.svg", ids: ["b"] }], ["export", { path: "b.png", ids: ["b"] }]);
  assert.doesNotMatch(world.read("docs/plan.svg"), /Größe/);
  assert.deepEqual([bytes("b.png").readUInt32BE(16), bytes("b.png").readUInt32BE(20)], [360, 200]);

  const first = world.read("docs/plan.svg");
  await open("other.excalidraw");
  assert.match(await apply("other.excalidraw", ...two, ["export", { path: "docs/plan.svg" }]), /not an earlier export/);
  await apply("other.excalidraw", ...two, ["export", { path: "docs/plan.svg", replace: true }]);
  await page.locator(".turn-changes", { hasText: "2 files" }).last().waitFor();
  await page.getByRole("button", { name: "Undo edit" }).click();
  await until(() => world.read("docs/plan.svg") === first && !world.read("other.excalidraw").includes("Store"));
  await open(path);

  world.write("plan.svg", "<svg>mine</svg>");
  assert.match(await apply(path, ["delete", { id: "b" }], ["export", { path: "plan.svg" }]), /not an earlier export/);
  assert.ok(textsOf(saved(path)).includes("Store"));
  assert.match(await apply(path, ["export", { path: "../out.svg" }]), /outside/);
  assert.ok(!existsSync(join(world.project, "../out.svg")));

  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await chooseInMenu(path, "Export as SVG");
  await asked;
  assert.equal(world.read("plan.svg"), "<svg>mine</svg>");
  page.once("dialog", (dialog) => dialog.accept());
  await chooseInMenu(path, "Export as SVG");
  await until(() => world.read("plan.svg").includes("Store"));
});

for (const format of ["svg", "png"]) {
  test(`an .excalidraw.${format} from stock Excalidraw is edited, and opens there again`, async () => {
    const path = `readme.excalidraw.${format}`;
    const made = await stock.evaluate(async (format) => {
      const { convertToExcalidrawElements, exportToBlob, exportToSvg } = window.stock;
      const elements = convertToExcalidrawElements([{ type: "rectangle", x: 0, y: 0, width: 200, height: 100 }]);
      const options = { elements, files: {}, appState: { exportEmbedScene: true }, skipInliningFonts: true };
      const blob = format === "png" ? await exportToBlob(options) : new Blob([(await exportToSvg(options)).outerHTML]);
      return [...new Uint8Array(await blob.arrayBuffer())];
    }, format);
    world.write(path, Buffer.from(made));
    assert.equal((await driver.ask(tool("surface_read", { path }))).rows[0].width, 200);
    assert.deepEqual([...bytes(path)], made);

    await open(path);
    assert.match(await apply(path, ["add", { text: "Größe 中文", x: 0, y: 200 }]), /Applied and saved/);
    assert.deepEqual(textsOf(await openInStock(path)), ["Größe 中文"]);
    if (format === "svg") assert.match(world.read(path), />Größe 中文</);
    else assert.equal(bytes(path).readUInt32BE(20), 300, "the picture is drawn anew, at its old scale");

    world.write(path, Buffer.from(made));
    assert.equal((await driver.ask(tool("surface_read", { path }))).rows.length, 1);
  });
}

/** The lightness, from 0 to 255, of a picture's corner and of the box that fills its top. Null where it is transparent. */
const lightnessOf = (path) =>
  stock.evaluate(
    async ([content, type]) => {
      const image = new Image();
      image.src = URL.createObjectURL(new Blob([new Uint8Array(content)], { type }));
      await image.decode();
      const context = new OffscreenCanvas(100, 100).getContext("2d");
      context.drawImage(image, 0, 0);
      return [1, 50]
        .map((at) => context.getImageData(at, at, 1, 1).data)
        .map(([red, , , alpha]) => (alpha ? red : null));
    },
    [[...bytes(path)], path.endsWith("png") ? "image/png" : "image/svg+xml"],
  );

for (const [path, appState] of [
  ["dark.excalidraw.svg", { exportWithDarkMode: true, exportBackground: true }],
  ["dark-clear.excalidraw.png", { exportWithDarkMode: true, exportBackground: false }],
  ["black-paper.excalidraw.png", { viewBackgroundColor: "#121212", exportBackground: true }],
]) {
  test(`${path} keeps its theme through two saves`, async () => {
    const made = await stock.evaluate(
      async ([path, appState]) => {
        const { convertToExcalidrawElements, exportToBlob, exportToSvg } = window.stock;
        const box = { type: "rectangle", x: 0, y: 0, width: 200, height: 100, backgroundColor: "#eeeeee" };
        const elements = convertToExcalidrawElements([box]);
        const options = { elements, files: {}, appState: { ...appState, exportEmbedScene: true } };
        const blob = path.endsWith("png")
          ? await exportToBlob(options)
          : new Blob([(await exportToSvg(options)).outerHTML]);
        return [...new Uint8Array(await blob.arrayBuffer())];
      },
      [path, appState],
    );
    world.write(path, Buffer.from(made));
    const before = await lightnessOf(path);
    assert.equal(before[1] < 128, appState.exportWithDarkMode === true);
    for (const y of [200, 400]) {
      assert.match(await apply(path, ["add", { x: 0, y }]), /Applied and saved/);
      assert.deepEqual(await lightnessOf(path), before);
    }
  });
}

test("a picture without a scene opens as an image, and .excalidraw.json as a drawing", async () => {
  world.write("photo.excalidraw.png", Buffer.from(PNG, "base64"));
  world.write("other.excalidraw.png", Buffer.from(PNG, "base64"));
  world.write("plain.excalidraw.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>');
  await (await driver.open("photo.excalidraw.png")).locator("img").waitFor();
  await (await driver.open("plain.excalidraw.svg")).locator("img").waitFor();
  assert.match((await open("other.excalidraw.png")).text, /Opened other.excalidraw.png/);
  await driver.pane("other.excalidraw.png").locator("img").waitFor();

  for (const path of ["new.excalidraw.json", "new.excalidraw.png"]) {
    await open(path);
    await apply(path, two[0]);
  }
  assert.deepEqual(textsOf(saved("new.excalidraw.json")), ["Größe 中文"]);
  assert.deepEqual(textsOf(await openInStock("new.excalidraw.png")), ["Größe 中文"]);
});

test("a Mermaid subgraph is renamed in place, and an ER diagram keeps its cardinalities", async () => {
  const path = "mermaid.excalidraw";
  await open(path);
  await apply(path, ["mermaid", { source: "flowchart TD\nsubgraph back [Backend]\napi --> db\nend" }]);
  await apply(path, ["update", { id: "back", text: "Servers" }]);
  assert.deepEqual(textsOf(saved(path)).sort(), ["Servers", "api", "db"]);

  await apply(path, ["mermaid", { source: "erDiagram\nUSER ||--o{ ORDER : places\nORDER |o--|{ ITEM : has" }]);
  const heads = saved(path).flatMap((each) => (each.startArrowhead ? [[each.startArrowhead, each.endArrowhead]] : []));
  assert.deepEqual(heads, [
    ["crowfoot_one", "crowfoot_many"],
    ["circle_outline", "crowfoot_one_or_many"],
  ]);
});
