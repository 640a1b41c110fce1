import { expect, test } from "vitest";
import { DrawingFile } from "./file";

const box = (id, more) => ({ id, type: "rectangle", x: 0, y: 0, width: 10, height: 10, ...more });

const original = {
  type: "excalidraw",
  source: "another editor",
  plugin: { keep: true },
  elements: [box("a", { mine: 1 }), { id: "s", type: "sticker" }, box("b"), box("gone", { isDeleted: true })],
  appState: { gridSize: null },
  files: { unused: { dataURL: "data:image/png;base64,AA==" } },
};

/** Opens the text as Excalidraw would, filling in defaults and dropping unknown types, and saves it after `edit`. */
function save(text, edit = (elements) => elements, more = {}) {
  const file = new DrawingFile(text);
  const loaded = file.elements
    .filter(({ type }) => type !== "sticker")
    .map((e) => ({ opacity: 100, version: 1, ...e }));
  return file.merge(loaded, { elements: edit(loaded), settings: file.settings, files: {}, ...more });
}

const moveFirst = ([first, ...rest]) => [{ ...first, x: 5 }, ...rest];

test("a drawing that was not edited is the same text", () => {
  const text = `${JSON.stringify(original).replace('"x":0', '"x": 0.0')}\n\n`;
  expect(save(text, (elements) => elements.map((e) => ({ ...e, version: 9 })))).toBe(text);
});

test("an edit changes that element and nothing else", () => {
  const [a, ...rest] = original.elements;
  expect(JSON.parse(save(JSON.stringify(original), moveFirst))).toEqual({
    ...original,
    elements: [{ ...a, x: 5, opacity: 100, version: 1 }, ...rest],
  });
});

test("an unknown element outlives the one before it", () => {
  const saved = save(JSON.stringify(original), ([a, ...rest]) => [{ ...a, isDeleted: true }, ...rest, box("new")]);
  expect(JSON.parse(saved).elements.map(({ id }) => id)).toEqual(["s", "b", "gone", "new"]);
});

test("elements with repeated or missing ids are neither lost nor multiplied", () => {
  const elements = [box("a"), box("a", { y: 1 }), box(undefined, { y: 2 })];
  expect(JSON.parse(save(JSON.stringify({ elements }), moveFirst)).elements.slice(1)).toEqual(elements.slice(1));
});

test("a byte-order mark, tabs and Windows line ends are kept", () => {
  const text = `\uFEFF${JSON.stringify(original, null, "\t").replaceAll("\n", "\r\n")}\r\n`;
  const saved = save(text, moveFirst);
  expect(saved).toMatch(/^\uFEFF\{\r\n\t"type".*\r\n\}\r\n$/s);
  expect(saved).not.toMatch(/[^\r]\n/);
});

test("images are stored with their first element and dropped with their last", () => {
  const text = JSON.stringify({ elements: [box("old", { fileId: "f1" })], files: { f1: {}, unused: {} } });
  const saved = save(text, () => [box("new", { fileId: "f2" })], { files: { f1: {}, f2: { dataURL: "data:" } } });
  expect(JSON.parse(saved).files).toEqual({ unused: {}, f2: { dataURL: "data:" } });
});

test("a new background is merged into the settings", () => {
  const settings = { viewBackgroundColor: "#000", gridModeEnabled: false };
  const saved = save(JSON.stringify(original), undefined, { settings });
  expect(JSON.parse(saved).appState).toEqual({ gridSize: null, viewBackgroundColor: "#000" });
});

test("an empty file is an empty drawing", () => {
  expect(save("")).toBe("");
  expect(JSON.parse(save("", () => [box("a")]))).toMatchObject({ type: "excalidraw", elements: [{ id: "a" }] });
});

test.each([
  ['{"elements": [', /not valid JSON/],
  ["{}", /no list of elements/],
  ["[]", /no list of elements/],
  ['{"elements": [{}, null]}', /Element 2/],
  ['{"elements": [{"x": "12"}]}', /Element 1 .* numeric/],
])("%s is refused with its cause", (text, cause) => {
  expect(() => new DrawingFile(text)).toThrow(cause);
});
