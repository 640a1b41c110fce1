import { expect, test } from "vitest";
import { testDocument } from "../../kit/testing";
import { fingerprint, recordRead } from "./rows";

test("a row that the host may cut neither hides a change by the user nor goes unwatched", () => {
  const { seen } = testDocument("/p/main.excalidraw", "");
  const row = (id, text) => ({ id, type: "text", text });
  const isStale = (id, text) => seen.isStale(id, fingerprint(row(id, text)));
  recordRead(seen, [row("a", "old"), row("b", "old")], 1000);
  recordRead(seen, [row("a", "new"), row("b", "new"), row("c", "new")], 50);
  expect([isStale("a", "new"), isStale("b", "new"), isStale("c", "newer")]).toEqual([false, true, true]);
});
