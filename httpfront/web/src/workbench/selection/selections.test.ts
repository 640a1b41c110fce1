import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { registerSource } from "../documents/sources";
import { shownProject } from "../files/project";
import {
  markDismissed,
  markSent,
  publish,
  renew,
  setVisible,
  shownSelections,
  touch,
  unsentSelections,
  whileRewriting,
} from "./selections";

const select = (source, path, ...ids) =>
  publish(source, { resource: { path, display: path }, elements: ids.map((id) => ({ id, type: "box" })) });
const shown = () => shownSelections.getState().map(({ selection }) => selection.resource.path);
const first = () => shownSelections.getState()[0];

registerSource({ id: "late", order: 20 });
registerSource({ id: "early", order: 10 });

beforeEach(() => {
  shownProject.setState({ sessionId: "one", directory: "/p" });
  for (const source of ["early", "late"]) {
    publish(source, null);
    setVisible(source, true);
  }
});

afterEach(() => vi.useRealTimers());

test("selections are listed in the order of their sources, one for each document", () => {
  select("late", "/p/c", "x");
  select("early", "/p/a", "x");
  select("early", "/p/b", "x");
  expect(shown()).toEqual(["/p/a", "/p/b", "/p/c"]);
  publish("early", null, "/p/a");
  expect(shown()).toEqual(["/p/b", "/p/c"]);
});

test("a selection stays with the session that it was made in", () => {
  select("early", "/p/a", "x");
  shownProject.setState({ sessionId: "two", directory: "/p" });
  expect(shown()).toEqual([]);
  shownProject.setState({ sessionId: "one", directory: "/p" });
  expect(shown()).toEqual(["/p/a"]);
});

test("the agent's edit of a sent selection does not make it new, but the user's does", () => {
  select("early", "/p/a", "x", "y");
  markSent(first(), true);
  select("early", "/p/a", "x");
  expect(first().status.sent).toBe(true);
  touch("/p/a");
  select("early", "/p/a", "x");
  expect(first().status.sent).toBe(false);
});

test("a dismissed selection stays away until something else is selected", () => {
  select("early", "/p/a", "x");
  markDismissed(first());
  select("early", "/p/a", "x");
  expect(shown()).toEqual([]);
  select("early", "/p/a", "x", "y");
  expect(shown()).toEqual(["/p/a"]);
});

test("a dismissed selection stays away when an edit shifts its addresses", async () => {
  select("early", "/p/a", "B2");
  markDismissed(first());
  await whileRewriting("/p/a", async () => select("early", "/p/a", "B3"));
  expect(shown()).toEqual([]);
});

test("a sent selection stays in the chip, and no message carries it until it is renewed", () => {
  select("early", "/p/a", "x");
  markSent(first(), true);
  expect([shown(), unsentSelections()]).toEqual([["/p/a"], []]);
  renew("/p/a");
  expect(unsentSelections()).toEqual([first()]);
});

test("a click long ago does not make the agent's edit of a sent selection new", async () => {
  vi.useFakeTimers();
  select("early", "/p/a", "B2");
  markSent(first(), true);
  touch("/p/a");
  vi.advanceTimersByTime(5000);
  await whileRewriting("/p/a", async () => select("early", "/p/a", "B3"));
  expect(unsentSelections()).toEqual([]);
});
