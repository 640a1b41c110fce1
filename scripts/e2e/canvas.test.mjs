import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { crc32 } from "node:zlib";
import { currentTurn } from "../lib/model-server.mjs";
import { violationsIn } from "./harness/accessibility.mjs";
import { PNG } from "./harness/surface.mjs";
import { textOf, tool, until, World } from "./harness/world.mjs";

let world, pi, page, path;
let opened = 0;

before(async () => {
  world = await World.create();
  pi = await world.rpc();
  page = await pi.page({ viewport: { width: 1600, height: 900 } });
  await composer().waitFor();
  await until(async () => {
    await pi.ask("hello");
    return lastRequest().tools.some((each) => each.function.name === "surface_open");
  });
});
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));
after(() => world.close());

const composer = () =>
  page.getByRole("textbox", { name: "Message" }).or(page.getByRole("combobox", { name: "Message" }));
const chip = () => page.getByTestId("selection-chip");
const pane = (name = path) => page.getByRole("tabpanel", { name });
const lastRequest = () => world.model.requests.at(-1);
const rowsIn = (text) => text.match(/^\{"id".*$/gm).map((line) => JSON.parse(line));
const imagesIn = (message) => message.content.flatMap((block) => block.image_url?.url ?? []);

/** The model calls a tool; resolves with what it is told. The spaces keep `]]` from ending the directive. */
async function call(name, args) {
  await pi.ask(tool(name, { path, ...args }).replace(/\](?=\].)/g, "] "));
  return currentTurn(lastRequest().messages).results.join("\n");
}

const apply = (...pairs) => call("surface_apply", { ops: pairs.map(([op, payload]) => ({ op, payload })) });

async function applied(...pairs) {
  const result = await apply(...pairs);
  assert.match(result, /^Applied and saved/);
  return result;
}

/** Opens a file of its own for the test, and closes the one before. */
async function open(content, keep = false) {
  if (path && !keep) await page.getByRole("tab", { name: path }).press("Delete");
  path = `drawing-${++opened}.excalidraw`;
  if (content !== undefined) world.write(path, typeof content === "string" ? content : JSON.stringify(content));
  return call("surface_open");
}

const saved = (name = path) => JSON.parse(world.read(name)).elements;
const element = (id, name) => saved(name).find((each) => each.id === id);
const label = (id) => saved().find((each) => each.containerId === id);
const tipOf = ({ x, y, points }) => [x + points.at(-1)[0], y + points.at(-1)[1]];

const box = (id, x, y, more) => ({
  id,
  type: "rectangle",
  x,
  y,
  width: 160,
  height: 80,
  backgroundColor: "#a5d8ff",
  ...more,
});

/** Two boxes, one above the other, about the origin, which is then the middle of the canvas. */
const pair = {
  type: "excalidraw",
  elements: [box("a", -80, -130, { label: { text: "Auth" } }), box("b", -80, 50, { label: { text: "Store" } })],
};
const connect = ["connect", { id: "ab", from: "a", to: "b", text: "reads" }];
const [onA, onB] = [-90, 90];

async function onScreen(y, name) {
  const canvas = await pane(name).locator("canvas.interactive").boundingBox();
  return [canvas.x + canvas.width / 2, canvas.y + canvas.height / 2 + y];
}

async function select(y) {
  await page.mouse.click(...(await onScreen(y)));
  await chip().waitFor();
}

async function drag(y, dx, dy) {
  const [left, top] = await onScreen(y);
  await page.mouse.move(left, top);
  await page.mouse.down();
  await page.mouse.move(left + dx, top + dy, { steps: 3 });
  await page.mouse.up();
}

async function send(text) {
  const sent = world.model.requests.length;
  await composer().fill(text);
  await composer().press("Enter");
  await until(() => world.model.requests.length > sent);
  await pi.idle();
  return lastRequest().messages;
}

test("selecting makes no request, and a box goes with its label and links as one row", async () => {
  await open(pair);
  await applied(connect);
  await page.locator(".turn-changes").last().waitFor();
  const requests = [];
  const record = (request) => /\/(data-canvas\/ops|global\/event)/.test(request.url()) || requests.push(request.url());
  page.context().on("request", record);
  await select(onB);
  await page.keyboard.press("Control+a");
  await chip().getByText("3 shapes").waitFor();
  await page.mouse.click(...(await onScreen(220)));
  await select(onA);
  await chip().getByText("1 shape").waitFor();
  page.context().off("request", record);
  assert.deepEqual(requests, []);

  const [message, detail] = (await send("split this")).slice(-2);
  assert.equal(textOf(message), `@"drawing-${opened} · 1 element" split this`);
  assert.deepEqual(rowsIn(textOf(detail)), [
    {
      ...{ id: "a", type: "rectangle", text: "Auth", x: -80, y: -130, width: 160, height: 80 },
      style: { backgroundColor: "#a5d8ff", rounded: false },
      links: [{ arrow: "ab", to: "b" }],
    },
  ]);
});

test("the agent draws a new file with no coordinates, and hears of an overlap", async () => {
  assert.match(await open(), /Created and opened.*- connect: /s);
  const text = "A gateway that checks every token and limits the rate of requests";
  const result = await applied(
    ["add", { id: "web", text: "Web" }],
    ["add", { id: "api", fields: { type: "ellipse", text, below: "web" } }],
    ["connect", { id: "calls", from: "web", to: "api" }],
  );
  assert.match(result, /New ids: web, api, calls$/);
  const [api, words] = [element("api"), label("api")];
  assert.equal(words.text.replaceAll("\n", " "), text);
  assert.ok(Math.hypot(words.width / api.width, words.height / api.height) < 1, "the label is inside the ellipse");
  assert.ok(Math.abs(tipOf(element("calls"))[1] - api.y) < 8);
  assert.match(await applied(["add", { id: "x", x: api.x - 20, y: api.y }]), /Overlap: api and x/);
});

for (const elbowed of [false, true]) {
  test(`labels and arrows follow the agent's move and the user's drag (elbowed: ${elbowed})`, async () => {
    await open(pair);
    await applied(["connect", { ...connect[1], elbowed }], ["move", { id: "b", dy: 40 }]);
    assert.ok(Math.abs(tipOf(element("ab"))[1] - 90) < 8);
    assert.equal(label("b").y + label("b").height / 2, 130);

    await drag(onB + 40, 50, 60);
    await until(() => element("b").y === 150);
    const [x, y] = tipOf(element("ab"));
    assert.ok(Math.abs(y - 150) < 8 && x > 20, `the tip is at ${x}, ${y}`);
    assert.equal(element("ab").endBinding.elementId, "b");

    await applied(["delete", { id: "b" }]);
    assert.ok(!world.read(path).includes('"b"'), "nothing refers to the deleted box");
  });
}

test("a call is highlighted, leaves focus and selection alone, and is one step for Ctrl+Z and the Undo button", async () => {
  await open(pair);
  const original = world.read(path);
  const edit = () =>
    applied(["update", { id: "b", fields: { text: "Cache" } }], connect, ["add", { x: 90, y: 50, width: 30 }]);
  await select(onA);
  await composer().focus();
  const flashes = await page.evaluateHandle(() => {
    const counts = [];
    addEventListener(
      "animationstart",
      ({ target }) => target.matches(".canvas-flash") && counts.push(target.childElementCount),
    );
    return counts;
  });
  await edit();
  await until(async () => (await flashes.jsonValue()).includes(3));
  assert.ok(await composer().evaluate((input) => input === document.activeElement));
  assert.deepEqual(
    rowsIn(await call("surface_read", { scope: "selection" })).map(({ id }) => id),
    ["a"],
  );
  await pane().locator(".excalidraw-container").press("Control+z");
  await until(
    () => !/Cache|arrow/.test(world.read(path)) && saved().filter((each) => each.type === "rectangle").length === 2,
  );

  await open(original);
  await edit();
  await page.getByRole("button", { name: "Undo edit" }).click();
  await until(() => world.read(path) === original);
});

test("an invalid operation changes nothing and says how to correct it", async () => {
  await open(pair);
  const result = await apply(["delete", { id: "a" }], ["update", { id: "b", fields: { colour: "red" } }]);
  assert.match(result, /"colour" is not a field here; use .*backgroundColor/);
  assert.equal(world.read(path), JSON.stringify(pair));
  assert.deepEqual(
    rowsIn(await call("surface_read")).map(({ id }) => id),
    ["a", "b"],
  );
});

test("an update to a label that the user has retyped is refused with the current value", async () => {
  await open(pair);
  await call("surface_read");
  await select(onA);
  await page.keyboard.press("Enter");
  await pane().locator("textarea").fill("Mine");
  await page.keyboard.press("Escape");
  await until(() => label("a").text === "Mine");
  await page.mouse.click(...(await onScreen(220)));
  const rename = ["update", { id: "a", fields: { text: "Theirs" } }];
  assert.match(await apply(rename), /the user has changed "a".*"text":"Mine"/);
  assert.equal(label("a").text, "Mine");
  await applied(rename);
});

test("a later page of a selection counts as seen, and the pages before it do not", async () => {
  await open(pair);
  await select(onA);
  await page.keyboard.press("Control+a");
  await chip().getByText("2 shapes").waitFor();
  const then = (...call) => tool(...call).replace("[[tool", "[[then");
  const rename = (id) => then("surface_apply", { ops: [{ op: "update", payload: { id, fields: { text: "New" } } }] });
  await pi.ask(
    tool("bash", { command: `sed -i 's/Auth/Mine/;s/Store/Ours/' ${path}` }) +
      then("surface_read", { ids: ["none"] }) + // a read of the document takes in the change on disk
      then("surface_read", { scope: "selection", offset: 1 }) +
      rename("b") +
      rename("a"),
  );
  const [second, b, a] = currentTurn(lastRequest().messages).results.slice(-3);
  assert.deepEqual(
    rowsIn(second).map(({ text }) => text),
    ["Ours"],
  );
  assert.match(b, /^Applied and saved/);
  assert.match(a, /the user has changed "a"/);
});

test("opening does not rewrite, what is unknown survives an edit, and a change on disk is shown", async () => {
  const unknown = [{ id: "s", type: "sticker" }, box("dot", 0, 0, { width: 0, height: 0 })];
  const file = { ...pair, plugin: 1, elements: [{ ...pair.elements[0], mine: [1] }, ...unknown, pair.elements[1]] };
  await open(file);
  const { mtimeMs } = statSync(join(world.project, path));
  await select(onA);
  await page.mouse.wheel(0, 20);
  await send("sending saves whatever is unsaved");
  assert.equal(statSync(join(world.project, path)).mtimeMs, mtimeMs);

  await applied(["move", { id: "a", dx: 5 }]);
  assert.equal(JSON.parse(world.read(path)).plugin, 1);
  assert.deepEqual(element("a").mine, [1]);
  assert.deepEqual(
    saved().filter(({ id, type }) => id !== "a" && type !== "text"),
    file.elements.slice(1),
  );

  world.write(path, world.read(path).replaceAll("Auth", "Login"));
  await chip().getByRole("button", { name: "1 shape" }).click();
  await chip().getByText("Login").waitFor();
});

test("a broken file shows why, and is never saved over", async () => {
  const broken = JSON.stringify(pair).slice(0, -9);
  assert.match(await open(broken), /not valid JSON/);
  await pane().getByRole("alert").getByText("not valid JSON").waitFor();
  assert.match(await apply(["add", { text: "x" }]), /cannot be opened/);
  assert.equal(world.read(path), broken);
});

test("Chinese is drawn in a font that the sidecar serves, and embeds load nothing", async () => {
  const generationData = { status: "done", html: "<p>page</p>" };
  const embeds = [
    box("video", 0, 0, { type: "embeddable", link: pi.url }),
    box("page", 200, 0, { type: "iframe", customData: { generationData } }),
  ];
  await open({ elements: embeds });
  const font = page.waitForResponse(/fonts\/Xiaolai\//);
  await applied(["add", { id: "zh", text: "订单服务" }]);
  assert.ok((await font).ok() && (await font).url().startsWith(pi.url));
  assert.ok(await page.evaluate(() => document.fonts.check("20px Xiaolai", "订单服务")));
  assert.equal(Math.round(label("zh").width), 80);
  assert.equal(await page.locator("iframe").count(), 0);
  assert.deepEqual(saved().slice(0, 2), embeds);
});

test("a read pages the scene, and shows a sketch as a PNG", async () => {
  const points = [0, 1, 2].map((i) => [i * 150, (i % 2) * 100]);
  const sketch = { ...box("sketch", 0, 0), type: "freedraw", points, pressures: [], simulatePressure: true };
  await open({ elements: [sketch, box("a", 0, 120), box("b", 0, 220)] });
  const result = await call("surface_read", { offset: 1, limit: 1, picture: true });
  assert.match(result, /total="3".*"id":"a".*offset 2/s);
  const [url] = imagesIn(lastRequest().messages.at(-1));
  const png = Buffer.from(url.replace("data:image/png;base64,", ""), "base64");
  assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [332, 332]);
});

test("a selected image goes as an image block, redrawn if models cannot take its format", async () => {
  const png = `data:image/png;base64,${(await page.screenshot({ clip: { x: 0, y: 0, width: 16, height: 8 } })).toString("base64")}`;
  const svg = `data:image/svg+xml;base64,${btoa('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><circle r="1"/></svg>')}`;
  await open({
    elements: [
      box("a", -80, -130, { type: "image", fileId: "png" }),
      box("b", -80, 50, { type: "image", fileId: "svg" }),
    ],
    files: { png: { mimeType: "image/png", dataURL: png }, svg: { mimeType: "image/svg+xml", dataURL: svg } },
  });
  await select(onA);
  await page.keyboard.press("Control+a");
  await chip().getByText("2 images").waitFor();
  const [first, second] = imagesIn((await send("what are these?")).at(-2));
  assert.equal(first, png);
  assert.match(second, /^data:image\/jpeg/);
});

test("a frame goes with its contents, and the images past the limit are named", async () => {
  const ids = Array.from({ length: 10 }, (_, n) => `i${n}`);
  const images = ids.map((id, n) => box(id, n * 30 - 150, 0, { type: "image", fileId: "png", width: 20, height: 20 }));
  await open({
    elements: [box("f", -200, -100, { type: "frame", width: 400, height: 200 }), ...images],
    files: { png: { mimeType: "image/png", dataURL: `data:image/png;base64,${PNG}` } },
  });
  await select(-100);
  await chip().getByText("1 frame, 10 images").waitFor();
  const [message, detail] = (await send("what are these?")).slice(-2);
  assert.equal(imagesIn(message).length, 8);
  const rows = rowsIn(textOf(detail));
  assert.deepEqual(
    rows.map(({ id }) => id),
    ["f", ...ids],
  );
  assert.deepEqual(
    rows.flatMap(({ id, imageNote }) => (imageNote ? id : [])),
    ["i8", "i9"],
  );
});

test("a note is marked on its box, and follows it when a script numbers the boxes anew", async () => {
  await open(pair);
  await select(onB);
  await page.keyboard.press("Control+Alt+m");
  await page.keyboard.type("rename");
  await page.keyboard.press("Enter");
  await pane().locator(".note-badge").waitFor();
  const [a, b] = pair.elements;
  world.write(
    path,
    JSON.stringify({
      ...pair,
      elements: [
        { ...a, id: "b" },
        { ...b, id: "c" },
      ],
    }),
  );
  const [row, ...others] = rowsIn(textOf((await send("go")).at(-1)));
  assert.deepEqual([row.id, row.text, others], ["c", "Store", []]);
});

test("a half-typed text that was autosaved is not lost to an older copy of the file", async () => {
  await open(pair);
  await page.mouse.dblclick(...(await onScreen(220)));
  await page.keyboard.type("Draft");
  await until(() => world.read(path).includes("Draft"));
  world.write(path, JSON.stringify(pair));
  await pane().getByRole("button", { name: "Keep my version" }).click();
  await until(() => world.read(path).includes("Draft"));
});

test("a dropped image that has a drawing embedded joins this drawing as an image", async () => {
  await open(pair);
  const scene = JSON.stringify({ type: "excalidraw", elements: [box("theirs", 0, 0)] });
  const mark = "application/vnd.excalidraw+json";
  const payload = `<!-- payload-type:${mark} --><!-- payload-start -->${btoa(scene)}<!-- payload-end -->`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">${payload}</svg>`;
  const note = Buffer.from(`tEXt${mark}\0${scene}`);
  const word = (number) => Buffer.from(number.toString(16).padStart(8, "0"), "hex");
  const pixel = Buffer.from(PNG, "base64");
  const png = Buffer.concat([
    pixel.subarray(0, -12),
    word(note.length - 4),
    note,
    word(crc32(note)),
    pixel.subarray(-12),
  ]);
  const session = await page.context().newCDPSession(page);
  const [x, y] = await onScreen(0);
  for (const [i, [name, content]] of Object.entries({ "in.svg": svg, "in.png": png }).entries()) {
    const data = { items: [], files: [world.write(name, content)], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x, y, data });
    await until(() => saved().filter(({ fileId }) => fileId).length === i + 1);
  }
  assert.ok(element("a") && !element("theirs"));
});

test("Mermaid becomes bound, editable elements beside the drawing", async () => {
  await open(pair);
  const source = "flowchart LR\n a[Plan] --> ship{Ship?}\n a --> ship\n subgraph CI\n ship -->|yes| done\n end";
  assert.doesNotMatch(
    await applied(["mermaid", { source, rightOf: "b" }], ["move", { id: "done", dx: 10 }]),
    /Overlap: [ab] /,
  );
  const arrows = saved().filter(({ type }) => type === "arrow");
  const joins = arrows.map(({ startBinding, endBinding }) =>
    [startBinding, endBinding].map((end) => label(end.elementId).text).join(),
  );
  assert.deepEqual(joins.sort(), ["Plan,Ship?", "Plan,Ship?", "Ship?,done"]);
  assert.deepEqual(element("a"), pair.elements[0]);
  assert.match(await apply(["mermaid", { source: "flowchart LR\n a[ -->" }]), /Parse error on line 2/);
});

test("keys typed in the chat stay in the chat", async () => {
  await open(pair);
  await applied(connect);
  const drawn = world.read(path);
  await select(onA);
  await page.keyboard.press("Control+a");
  await composer().click();
  await page.keyboard.type("r o 2x");
  for (const key of ["ArrowLeft", "Delete", "Control+a", "Control+x", "Control+v"]) await page.keyboard.press(key);
  assert.equal(await composer().inputValue(), "r o 2");
  assert.equal(textOf((await send("look")).at(-2)), `@"drawing-${opened} · 3 elements" look`);
  assert.equal(world.read(path), drawn);
});

test("the canvas follows the colour scheme, and has no serious accessibility findings", async () => {
  await open(pair);
  await select(onA);
  await page.emulateMedia({ colorScheme: "dark" });
  await pane().locator(".excalidraw.theme--dark").waitFor();
  assert.deepEqual(await violationsIn(pane().locator(".canvas-surface")), []);
});

test("two canvases on screen each take their own edits", async () => {
  const single = { elements: [box("a", -80, -40)] };
  await open(single);
  const first = path;
  await open(single, true);
  await page.getByRole("button", { name: "Split the panel" }).click();
  for (const [name, key] of [
    [first, "ArrowRight"],
    [path, "ArrowLeft"],
  ]) {
    await page.mouse.click(...(await onScreen(-60, name)));
    await page.keyboard.press("Control+a");
    await page.keyboard.press(key);
  }
  await until(() => element("a", first).x === -79 && element("a").x === -81);
  await chip().getByText("1 shape").nth(1).waitFor();
});
