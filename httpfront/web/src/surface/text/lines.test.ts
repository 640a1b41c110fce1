import { EditorSelection, Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { describe, readLines } from "./lines";

const text = Text.of(["one", "two words", "three"]);

test("a selection is its whole lines, without the line after its last break", () => {
  expect(describe(EditorSelection.range(1, 14), text)).toEqual({ id: "L1-L2", type: "lines", text: "one\ntwo words" });
});

test("a selection within a line also gives the selected words", () => {
  expect(describe(EditorSelection.range(8, 13), text)).toMatchObject({
    id: "L2",
    text: "two words",
    selected: "words",
  });
});

test("lines are paged within the ids asked for", () => {
  const request = { ids: ["L2-L9"], offset: 1, limit: 5, picture: false };
  expect(readLines(text, request)).toMatchObject({ total: 2, elements: [{ id: "L3", text: "three" }] });
  expect(() => readLines(text, { ...request, ids: ["L4"] })).toThrow("up to L3");
});
