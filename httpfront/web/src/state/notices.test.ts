import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { fetchOrThrow } from "../api/fetch";
import { dismiss, dropNoticesOf, notify, report, showNoticesOf, useNotices, visibleNotices } from "./notices";

vi.mock("../ui/i18n", () => ({ t: { errors: {} } }));

beforeEach(() => {
  vi.useFakeTimers();
  useNotices.setState({ list: [], shownSession: "a" });
});
afterEach(() => vi.useRealTimers());

const shown = () =>
  visibleNotices().map(({ message, session, isWaiting }) => (isWaiting ? `${session}: ${message}` : message));

test("a notice shows only in its session, and only for its time", () => {
  notify("error", "failed");
  showNoticesOf("b");
  expect(shown()).toEqual([]);
  showNoticesOf("a");
  expect(shown()).toEqual(["failed"]);
  vi.runAllTimers();
  expect(shown()).toEqual([]);
});

test("another session's notices wait for it, and its warnings are announced under its name", () => {
  notify("info", "done", "b");
  notify("warning", "slow", "b");
  notify("warning", "slow");
  expect(shown()).toEqual(["b: slow", "slow"]);
  vi.runAllTimers();
  expect(shown()).toEqual([]);
  showNoticesOf("b");
  expect(shown()).toEqual(["done", "slow"]);
  vi.runAllTimers();
  expect(useNotices.getState().list).toEqual([]);
});

test("a notice that was dismissed, or whose session was deleted, does not come back", () => {
  notify("error", "seen", "b");
  notify("error", "gone", "c");
  dismiss(visibleNotices()[0]);
  dropNoticesOf("c");
  expect(useNotices.getState().list).toEqual([]);
});

test("one session's many notices push out only its own", () => {
  notify("warning", "kept", "b");
  for (const message of "123455") notify("info", message);
  expect(shown()).toEqual(["b: kept", "2", "3", "4", "5"]);
});

test("a request that fails after the user has left its session is not taken for the next one's", async () => {
  vi.stubGlobal("fetch", async () => Response.json({ error: "refused" }, { status: 409 }));
  const failing = ["/session/a/prompt_async", "/api/easel/models"].map((path) => fetchOrThrow(path, {}).catch(report));
  showNoticesOf("b");
  await Promise.all(failing);
  expect(shown()).toEqual(["a: refused", "refused"]);
});
