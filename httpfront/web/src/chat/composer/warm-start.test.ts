import { beforeEach, expect, test, vi } from "vitest";
import { api } from "../../api/routes";
import { ShownSession, useShown } from "../../state/shown";
import { warmStart } from "./warm-start";

vi.mock("../../api/routes", () => ({ api: { session: async (id) => ({ id }), warm: vi.fn() } }));
vi.mock("../../api/shared/events");
vi.mock("./draft-session", () => ({ sessionOf: async (id) => id }));

const setHolder = (holder) => useShown.getState().info.update((info) => ({ ...info, holder }));

beforeEach(() => {
  api.warm.mockReset();
  useShown.setState(new ShownSession("a"), true);
});

test("typing asks for a Pi once, even before the session has loaded or if that fails", async () => {
  api.warm.mockRejectedValue(new Error("no Pi"));
  await Promise.all([warmStart("a"), warmStart("a")]);
  await warmStart("a");
  expect(api.warm.mock.calls).toEqual([["a"]]);
});

test("typing asks for none while a Pi holds the session", async () => {
  await useShown.getState().info.refresh();
  setHolder({ kind: "terminal" });
  await warmStart("a");
  expect(api.warm).not.toHaveBeenCalled();
});

test("typing asks again after the worker has ended", async () => {
  await warmStart("a");
  setHolder({ kind: "worker" });
  setHolder(undefined);
  await warmStart("a");
  expect(api.warm).toHaveBeenCalledTimes(2);
});
