import { expect, test } from "vitest";
import { absolutePath, distinguishingFolders, fileName, splitLine } from "./paths";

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

test.each([
  ["a.go:12", "a.go", 12],
  ["a.go:12:5:", "a.go", 12],
  ["a.go:12-20", "a.go", 12],
  ["a.go#L12-L20", "a.go", 12],
  ["a.go:0", "a.go", 1],
  [":12", "", 12],
  ["C:\\p\\a.go:12", "C:\\p\\a.go", 12],
  ["a.go:", "a.go", undefined],
  ["a.go", "a.go", undefined],
  ["at 10:30.txt", "at 10:30.txt", undefined],
])("%s names %s at line %s", (typed, path, line) => {
  expect(splitLine(typed)).toEqual({ path, line });
});

test("files of one name get just enough of their folders", () => {
  const paths = ["/p/web/src/i.ts", "/p/api/src/i.ts", "/p/lib/i.ts", "/p/i.ts", "/p/lib/alone.ts"];
  const folders = distinguishingFolders(paths);
  expect(paths.map((path) => folders.get(path))).toEqual(["web/src", "api/src", "lib", "p", undefined]);
});

test.each(["c:/users/ME/app/src/a.go", "\\Users\\me\\App\\src\\a.go", "src/a.go"])(
  "%s has one spelling on Windows",
  (path) => {
    expect(absolutePath("C:\\Users\\me\\App", path)).toBe("C:\\Users\\me\\App\\src\\a.go");
  },
);
