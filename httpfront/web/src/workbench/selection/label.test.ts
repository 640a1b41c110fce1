import { expect, test } from "vitest";
import { labelOf } from "./label";

test.each([
  ["/p/todo.checklist", "todo", undefined, "todo · 1 element"],
  ["/p/main.excalidraw", "main", "3 shapes", "main · 3 shapes"],
  ["/p/stream.go", "stream.go:21-24", "lines 21-24", "stream.go · lines 21-24"],
  ["/p/births.csv", "births.csv day", "day, 15,547 cells", "births.csv · day, 15,547 cells"],
])("the chip for %s says once what is selected", (path, display, summary, label) => {
  expect(labelOf({ resource: { path, display }, elements: [{ id: "a", type: "box" }], summary })).toBe(label);
});
