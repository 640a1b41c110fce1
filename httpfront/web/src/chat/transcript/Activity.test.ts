import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { Activity } from "./Activity";

const shown = vi.hoisted(() => ({}));
vi.mock("../../state/shown", () => ({ useShownState: () => shown.state, useBusy: () => shown.busy }));

function activity(slept, busy = false) {
  Object.assign(shown, { state: { status: { type: "idle" }, slept }, busy });
  return renderToStaticMarkup(createElement(Activity)).replace(/<.*?>/g, "");
}

test("a sleeping session says when it was put to sleep, with the date unless that is today", () => {
  vi.setSystemTime(new Date(2026, 2, 5, 12));
  const [today, yesterday] = [5, 4].map((day) => activity(new Date(2026, 2, day, 9, 41).getTime()));
  expect(today).toMatch(/^Put to sleep for being idle \(9:41\sAM\).*timers/);
  expect(yesterday).toMatch(/Mar 4, 2026.*9:41/);
});

test("a session that is awake says nothing of sleep", () => {
  expect([activity(undefined), activity(1, true).trim()]).toEqual(["", "Working…"]);
});
