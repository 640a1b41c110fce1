import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { forTouch } from "./ui/touch-words";
import english from "./ui/words/en";

const sources = readdirSync(import.meta.dirname, { recursive: true })
  .filter((file) => /\.tsx?$/.test(file) && !/test/.test(file))
  .map((file) => [file, readFileSync(`${import.meta.dirname}/${file}`, "utf8")]);

const found = (pattern, among = sources) =>
  among.flatMap(([file, source]) => [...source.matchAll(pattern)].map(([text]) => `${file}: ${text.trim()}`));

// The compiler finds a key that one language lacks. These find words that are in no catalogue.
test("no component has English of its own", () => {
  const components = sources.filter(([file]) => file.endsWith(".tsx"));
  expect(found(/\b(aria-label|title|placeholder|alt|label)="[^"+]*[a-z]{3}[^"+]*"/g, components)).toEqual([]);
  expect(found(/(?<=[^=]>)\s*(?!Easel)[A-Z][a-z]+[a-z ,.…]*\s*(?=<\/)/g, components)).toEqual([]);
});

test("no notice or question to the user is a plain English string", () => {
  expect(found(/\b(notify\("\w+", |confirm\(|alert\()["`][A-Za-z].*/g)).toEqual([]);
});

test("no Chinese is a copy of the English", () => {
  const chinese = sources.filter(([file]) => /words.zh.\w+\.ts$/.test(file));
  expect(chinese).not.toEqual([]);
  expect(found(/"[A-Za-z]+( [a-z]+)+[.…]?"(?!:)/g, chinese)).toEqual([]);
});

// Code names a word in full, as `t.section.key`. A group under such a key may be indexed, and counts as one word.
test("every word is used", () => {
  const used = new Set(sources.flatMap(([, source]) => source.match(/\bt\.\w+\.\w+/g)));
  const keys = Object.entries(english).flatMap(([section, words]) =>
    Object.keys(words).map((key) => `t.${section}.${key}`),
  );
  expect(keys.filter((key) => !used.has(key))).toEqual([]);
});

test("a catalogue is imported only when its language is chosen, and imports only its own parts", () => {
  expect(found(/^import (?!type ).*\/words\/.*/gm)).toEqual([]);
  expect(
    found(
      /^import (?!type ).* from "(?!\.\/).*/gm,
      sources.filter(([file]) => /^ui.words\b/.test(file)),
    ),
  ).toEqual([]);
});

test("every reason for which the host skips a file has words", () => {
  const folder = `${import.meta.dirname}/../../../bridge/changes`;
  const codes = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".go"))
    .flatMap((file) => [...readFileSync(`${folder}/${file}`, "utf8").matchAll(/ Reason = "([\w-]+)"/g)])
    .map(([, code]) => code);
  expect(Object.keys(english.undo.reasons).sort()).toEqual(codes.sort());
});

// These are labels of buttons that send a key, the list that only a key opens, and names of a table's separators.
const aboutKeys = /^t\.(screen\.keys|keys|table\.separators)\./;
const keyOrMouse =
  /\b(Ctrl|Alt|Shift|Enter(?! (an?|the|this|your) )|Esc|Escape|Tab|arrow keys?|[Cc]lick\w*|[Cc]liqu\w+|[Hh]over\w*)\b|[点单双]击|⌘|[Pp]ress \?/;

function textsIn(words, path = "t") {
  if (typeof words !== "object") return [`${path}: ${words}`];
  return Object.entries(words).flatMap(([key, word]) => textsIn(word, `${path}.${key}`));
}

test.each(["en", "zh", "pt"])("on a touch screen, no word in %s names a key or the mouse", async (language) => {
  const words = (await import(`./ui/words/${language}.ts`)).default;
  const replacements = (await import(`./ui/words/touch/${language}.ts`)).default;
  const texts = textsIn(forTouch(words, replacements));
  expect(texts.length).toBe(textsIn(words).length);
  expect(texts.filter((text) => !aboutKeys.test(text) && keyOrMouse.test(text.replace(/^\S+/, "")))).toEqual([]);
});
