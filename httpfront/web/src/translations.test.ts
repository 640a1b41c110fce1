import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const sources = readdirSync(import.meta.dirname, { recursive: true })
  .filter((file) => /\.tsx?$/.test(file) && !/test/.test(file))
  .map((file) => [file, readFileSync(`${import.meta.dirname}/${file}`, "utf8")]);

const found = (pattern, among = sources) =>
  among.flatMap(([file, source]) => [...source.matchAll(pattern)].map(([text]) => `${file}: ${text.trim()}`));

// The compiler finds a key that one language lacks. These find words that never went through `words`.
test("no component has English of its own", () => {
  const components = sources.filter(([file]) => file.endsWith(".tsx"));
  expect(found(/\b(aria-label|title|placeholder|alt|label)="[^"+]*[a-z]{3}[^"+]*"/g, components)).toEqual([]);
  expect(found(/(?<=[^=]>)\s*(?!Easel)[A-Z][a-z]+[a-z ,.…]*\s*(?=<\/)/g, components)).toEqual([]);
});

test("no notice or question to the user is a plain English string", () => {
  expect(found(/\b(notify\("\w+", |confirm\(|alert\()["`][A-Za-z].*/g)).toEqual([]);
});

test("no Chinese is a copy of the English", () => {
  const blocks = sources.flatMap(([file, source]) =>
    [...source.matchAll(/^ {2}zh: \{\n.*?^ {2}\}/gms)].map(([block]) => [file, block]),
  );
  expect(blocks.length).toBeGreaterThan(30);
  expect(found(/"[A-Za-z]+( [a-z]+)+[.…]?"(?!:)/g, blocks)).toEqual([]);
});
