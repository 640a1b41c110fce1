import { expect, test } from "vitest";
import { AnchorIndex } from "./anchor";
import { matchEqual } from "./follow";
import { seeded } from "./testing";

const followed = (old, next, index) => matchEqual([...old], [...next]).newIndex(index);
const found = (old, next, index) => new AnchorIndex([...next]).find(new AnchorIndex([...old]).anchor(index, 1));

test.each([
  ["follows insertions above and a change below", "abcd", "xyabcz", 2, 4],
  ["follows a move", "a}b}c}", "c}a}b}", 5, 1],
  ["is gone when it changes", "abc", "axc", 1, undefined],
  ["does not become a copy of itself", "a}b}c}", "a}c}", 3, undefined],
  ["stays with its neighbours when it is copied", "abc", "bxabc", 1, 3],
  ["stays in a list of equal items", "x".repeat(40), "x".repeat(40), 20, 20],
])("an item %s", (_, old, next, index, expected) => {
  expect(followed(old, next, index)).toBe(expected);
  expect(found(old, next, index)).toBe(expected);
});

test("a repeated item is followed when both its neighbours change", () => {
  expect(followed("a}b}c", "xy}z}w", 3)).toBe(4);
});

test("through random edits, a line is followed to itself or to nothing, and never slides", () => {
  const { below } = seeded(12);
  let count = 0;
  const line = (text = `line ${count++}`) => ({ text });
  const block = () => [line(), line("  return err"), line(), line("}"), line(""), line()];
  for (let round = 0; round < 300; round++) {
    const blocks = Array.from({ length: 2 + below(8) }, block);
    // Two blocks stay whole, so that the repeated lines are repeated in both versions.
    const rest = [...block(), ...block()];
    const old = [...blocks.flat(), ...rest];
    // A block that replaces another cannot be told from an edit of it, so a round inserts or deletes.
    const deletes = round % 2;
    for (let edits = below(5); edits > 0; edits--) {
      const at = below(blocks.length);
      const kind = below(4);
      if (kind === 0 && !deletes) blocks.splice(at, 0, block());
      else if (kind === 1) blocks.splice(below(blocks.length), 0, ...blocks.splice(at, 1));
      else if (kind === 2) blocks[at] = blocks[at].with(2, line());
      else blocks[at] = blocks[at].with(1, line());
    }
    const next = [...blocks.toSpliced(below(blocks.length), deletes).flat(), ...rest];
    const [before, after] = [old, next].map((lines) => lines.map(({ text }) => text));
    const [matching, then, now] = [matchEqual(before, after), new AnchorIndex(before), new AnchorIndex(after)];
    old.forEach((item, index) => {
      const truth = next.includes(item) ? next.indexOf(item) : undefined;
      expect(matching.newIndex(index)).toBe(truth);
      expect(now.find(then.anchor(index, 1))).toBe(truth);
    });
  }
});
