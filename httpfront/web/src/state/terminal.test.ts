import { beforeEach, expect, test, vi } from "vitest";
import { event, openTab, stubBrowser } from "./browser.test.kit";

const host = vi.hoisted(() => ({ instance: {}, holder: undefined }));
vi.mock("../api/routes", () => ({
  api: { instance: async () => host.instance, session: async (id) => ({ id, holder: host.holder }) },
}));
vi.mock("../api/shared/events");

let tab = {};
const refresh = () => Promise.all([tab.instance.refresh(), tab.useShown.getState().info.refresh()]);
const addressed = () => tab.useAddress.getState().session;

beforeEach(async () => {
  stubBrowser();
  Object.assign(host, { instance: { sessionId: "mine", cwd: "/p" }, holder: { kind: "terminal" } });
  tab = await openTab(() => [import("./terminal"), import("./instance"), import("./shown"), import("./address")]);
  tab.navigate({ session: "mine" });
  tab.useShown.setState(new tab.ShownSession("mine"), true);
  await refresh();
});

test.each([
  ["the terminal that leaves the session on screen", "mine", "next"],
  ["no other terminal", "theirs", "mine"],
  ["no terminal that has just attached", undefined, "mine"],
])("the page follows %s", (_, previous, expected) => {
  const moved = event("easel.terminal", "next", { previous });
  tab.instance.apply(moved);
  tab.followPi(moved);
  expect([addressed(), tab.instance.value.sessionId]).toEqual([expected, expected]);
});

test("when a terminal attaches, the host says whether it is the page's own", async () => {
  host.instance = { sessionId: "next", cwd: "/p" };
  tab.followPi(event("easel.terminal", "next"));
  await vi.waitFor(() => expect(tab.instance.value.sessionId).toBe("next"));
  expect(addressed()).toBe("mine");
});

test.each([
  ["follows a terminal that left the session", "/p", undefined, "next"],
  ["stays with a terminal that still has the session", "/p", { kind: "terminal" }, "mine"],
  ["does not go to another project's terminal", "/q", undefined, "mine"],
])("after missed events the page %s", async (_, cwd, holder, expected) => {
  Object.assign(host, { instance: { sessionId: "next", cwd }, holder });
  await tab.followTerminalAcross(refresh);
  expect(addressed()).toBe(expected);
});
