import { expect, test } from "vitest";
import { FileDiff } from "./file";

const context = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => ` ${from + at}\n`).join("");
const patch = `@@ -7,6 +7,7 @@\n${context(7, 9)}+added\n${context(10, 12)}@@ -27,7 +28,6 @@\n${context(27, 29)}-30\n${context(31, 33)}`;
const text = `${context(1, 9)} added\n${context(10, 29)}${context(31, 40)}`.replaceAll(" ", "");

test("context expands from the hunks, with the numbers of both sides", () => {
  const diff = new FileDiff({ file: "a", patch });
  expect(diff.gaps.map(({ hidden }) => hidden)).toEqual([6, 14, Number.POSITIVE_INFINITY]);
  const wider = diff.withText(text).expanded(0, 2).expanded(1, 5).expanded(2, 20);
  expect(wider.gaps.map(({ hidden }) => hidden)).toEqual([4, 4, 0]);
  expect(wider.runs.map((run) => [run[0].old, run.at(-1).old])).toEqual([
    [5, 17],
    [22, 40],
  ]);

  const [whole, ...others] = wider.expanded(0, 20).expanded(1, 20).runs;
  expect(others).toEqual([]);
  expect(
    whole
      .filter((line) => line.new)
      .map((line) => `${line.text}\n`)
      .join(""),
  ).toBe(text);
  expect(whole.filter((line) => line.old).every((line) => line.text === String(line.old))).toBe(true);
});

test("a new or deleted file has nothing to expand", () => {
  for (const whole of ["@@ -0,0 +1,1 @@\n+a\n", "@@ -1,1 +0,0 @@\n-a\n"]) {
    expect(new FileDiff({ file: "a", patch: whole }).gaps.map(({ hidden }) => hidden)).toEqual([0, 0]);
  }
});
