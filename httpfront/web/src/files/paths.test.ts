import { expect, test } from "vitest";
import { absolutePath, fileName } from "./paths";

test.each([
  ["/home/p", "a/b.csv", "/home/p/a/b.csv"],
  ["/home/p/", "./a//../b.csv", "/home/p/b.csv"],
  ["/home/p", "/home/p/./b.csv", "/home/p/b.csv"],
  ["/home/p", "back\\slash.csv", "/home/p/back\\slash.csv"],
  ["/", "b.csv", "/b.csv"],
  ["C:\\p", "a/b.csv", "C:\\p\\a\\b.csv"],
  ["C:\\p", "C:/p/b.csv", "C:\\p\\b.csv"],
  ["\\\\host\\share", "b.csv", "\\\\host\\share\\b.csv"],
])("in %s, %s is spelled %s", (directory, path, spelled) => {
  expect(absolutePath(directory, path)).toBe(spelled);
});

test("a backslash separates only on Windows", () => {
  expect([fileName("C:\\p\\b.csv"), fileName("/p/a\\b.csv")]).toEqual(["b.csv", "a\\b.csv"]);
});
