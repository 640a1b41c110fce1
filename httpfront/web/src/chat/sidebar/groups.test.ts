import { expect, test } from "vitest";
import "../../state/browser.test.kit";
import type { Session, SessionTime } from "../../api/wire";
import { groupSessions, periodOf } from "./groups";

const session = (id: string, time: Partial<SessionTime>, empty = false) =>
  ({ id, empty, time: { created: 0, updated: 0, ...time } }) as Session;

test("each session is in one group, in that group's order, and an empty one is in none", () => {
  const groups = groupSessions([
    session("old", { updated: 1 }),
    session("pinned second", { pinned: 2, updated: 9 }),
    session("archived first", { archived: 8, updated: 7 }),
    session("empty", { updated: 9 }, true),
    session("new", { updated: 5 }),
    session("pinned first", { pinned: 1 }),
    session("archived last", { pinned: 1, archived: 9 }),
  ]);
  expect([groups.pinned, groups.others, groups.archived].map((list) => list.map(({ id }) => id))).toEqual([
    ["pinned first", "pinned second"],
    ["new", "old"],
    ["archived last", "archived first"],
  ]);
});

test.each([
  ["2026-03-02T09:00", "Today"],
  ["2026-03-01T00:00", "Today"],
  ["2026-02-28T23:59", "Yesterday"],
  ["2026-02-27T23:59", "Previous 7 days"],
  ["2026-02-22T00:00", "Previous 7 days"],
  ["2026-02-21T23:59", "February 2026"],
])("just after midnight on 1 March, %s is under %s", (time, period) => {
  expect(periodOf(+new Date(time), new Date("2026-03-01T00:05"))).toBe(period);
});
