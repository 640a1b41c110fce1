import { afterEach, beforeEach, expect, test, vi } from "vitest";

const host = vi.hoisted(() => ({ isProven: false }));
vi.mock("./signIn", () => ({
  provenKey: () => (host.isProven ? Promise.resolve("key") : Promise.reject(new Error("not signed in"))),
}));

beforeEach(() => {
  vi.resetModules();
  vi.useFakeTimers();
  host.isProven = false;
});
afterEach(() => vi.useRealTimers());

test("new code waits for as long as the host has not proved itself", async () => {
  const { guardLazyCode, loadFromHost } = await import("./lazy-code");
  guardLazyCode();
  const load = vi.fn(async () => "dialog");
  const loading = loadFromHost("dialog", load);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(load).not.toHaveBeenCalled();

  host.isProven = true;
  await vi.advanceTimersByTimeAsync(1000);
  expect(await loading).toBe("dialog");
});

test("the page's first code, and code that has loaded before, need no host", async () => {
  const { guardLazyCode, loadFromHost } = await import("./lazy-code");
  expect(await loadFromHost("words", async () => "words")).toBe("words");
  guardLazyCode();
  expect(await loadFromHost("words", async () => "words")).toBe("words");
});

test("code that failed to load needs the host's proof again", async () => {
  const { guardLazyCode, loadFromHost } = await import("./lazy-code");
  await expect(loadFromHost("menu", () => Promise.reject(new Error("cut off")))).rejects.toThrow("cut off");
  guardLazyCode();
  const load = vi.fn();
  void loadFromHost("menu", load);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(load).not.toHaveBeenCalled();
});
