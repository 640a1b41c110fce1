import { beforeEach, expect, test, vi } from "vitest";
import { event, openTab, stubBrowser } from "./browser.test.kit";

const host = vi.hoisted(() => ({ sessions: [], importMarks: undefined }));
vi.mock("../api/routes", () => ({
  api: {
    sessions: async () => host.sessions,
    attention: async () => host.sessions.flatMap(({ id, reason }) => (reason ? { sessionID: id, reason } : [])),
    importMarks: (marks) => host.importMarks(marks),
  },
}));
vi.mock("../api/shared/events");

const session = (id, reason, updated) => ({ id, reason, time: { created: 1, updated } });
let browser = stubBrowser();

beforeEach(() => {
  browser = stubBrowser();
  Object.assign(host, { sessions: [], importMarks: vi.fn(async () => {}) });
});

async function load() {
  const tab = await openTab(() => [
    import("./attention"),
    import("./sessions"),
    import("./unread"),
    import("./address"),
    import("./connection"),
  ]);
  await Promise.all([tab.sessions.refresh(), tab.attention.refresh()]);
  const listed = (group) => {
    const attention = tab.useAttention.getState();
    return attention[group].map(({ id }) => `${id}: ${attention.reasons.get(id)}`);
  };
  return { ...tab, needsYou: () => listed("needsYou"), running: () => listed("running") };
}

test("questions come before failures and unread replies, and the host's events move them", async () => {
  host.sessions = [
    session("late", "unread", 300),
    session("early", "unread", 200),
    session("failed", "error", 400),
    session("asks", "asking", 500),
    session("busy", "running", 600),
    session("old", undefined, 50),
  ];
  const tab = await load();
  expect(tab.needsYou()).toEqual(["asks: asking", "failed: error", "early: unread", "late: unread"]);
  expect(tab.running()).toEqual(["busy: running"]);
  tab.attention.apply(event("easel.attention", "early"));
  tab.attention.apply(event("easel.attention", "asks", { reason: "running" }));
  expect(tab.needsYou()).toEqual(["failed: error", "late: unread"]);
});

test("the session on screen needs the user only while it asks", async () => {
  host.sessions = [session("a", "unread", 200)];
  const tab = await load();
  tab.useViewed.setState("a");
  expect(tab.needsYou()).toEqual([]);
  tab.attention.apply(event("easel.attention", "a", { reason: "asking" }));
  expect(tab.needsYou()).toEqual(["a: asking"]);
});

test("without a connection, a session that was running is neither running nor finished", async () => {
  host.sessions = [session("a", "running", 200)];
  const tab = await load();
  tab.useConnection.setState("lost");
  expect([tab.needsYou(), tab.running()]).toEqual([[], []]);
});

test("the key goes through the list and around, and does nothing if it is empty", async () => {
  const visit = (tab) => {
    tab.showNextNeedingYou();
    return tab.useAddress.getState().session;
  };
  expect(visit(await load())).toBeUndefined();
  host.sessions = [session("a", "unread", 200), session("b", "unread", 300)];
  const tab = await load();
  expect([visit(tab), visit(tab), visit(tab)]).toEqual(["a", "b", "a"]);
});

test("the released records go to the host, and leave the browser only once it has them", async () => {
  browser.stored.set("easel.seen", '{"state":{"since":10,"times":{"a":30}},"version":0}');
  browser.stored.set("easel.failures", '{"state":{"ids":["b"]},"version":1}');
  host.importMarks.mockRejectedValueOnce(new Error("The disk is full."));
  const tab = await load();
  for (let connection = 0; connection < 3; connection++) await tab.importReleasedMarks();
  const marks = { since: 10, times: { a: 30 }, failures: ["b"] };
  expect(host.importMarks.mock.calls).toEqual([[marks], [marks]]);
  expect([...browser.stored.keys()]).toEqual([]);
});
