import { expect, test } from "vitest";
import { compareMarkdown } from "./compare";

test("Markdown differs by whole blocks, which know their lines, whatever the line ends", () => {
  const before = "# Plan\r\n\r\n```\r\na\r\n\r\nb\r\n```\r\n\r\nKeep.\r\n\r\nDrop.\r\n";
  const after = "# Plan\n\n```\na\n\nc\n```\n\nKeep.\n";
  const { differences, describe } = compareMarkdown({ path: "a.md", before, after });
  expect(differences.map(describe)).toMatchObject([
    { text: "Line 3: changed", elementIds: ["L3-L7"], before: "```\na\n\nb\n```", after: "```\na\n\nc\n```" },
    { before: "Drop.", after: "" },
  ]);
});
