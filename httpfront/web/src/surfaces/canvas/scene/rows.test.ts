import { expect, test } from "vitest";
import { testDocument } from "../../../editing/testing";
import { fingerprint, markSeen } from "./rows";

test("a row that the host may cut neither hides a change by the user nor goes unwatched", () => {
  const { seen } = testDocument("/p/main.excalidraw", "");
  const row = (id, text) => ({ id, type: "text", text });
  const isStale = (id, text) => seen.isStale(id, fingerprint(row(id, text)));
  markSeen(seen, [row("a", "old"), row("b", "old")], 1000);
  markSeen(seen, [row("a", "new"), row("b", "new"), row("c", "new")], 50);
  expect([isStale("a", "new"), isStale("b", "new"), isStale("c", "newer")]).toEqual([false, true, true]);
});
