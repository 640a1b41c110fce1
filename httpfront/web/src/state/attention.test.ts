import { beforeEach, expect, test, vi } from "vitest";
import { event, openTab, stubBrowser } from "./browser.test.kit";

const host = vi.hoisted(() => ({ sessions: [], questions: [], waiting: [] }));
vi.mock("../api/routes", () => ({
  api: {
    sessions: async () => host.sessions,
    questions: async () => host.questions,
    state: async (sessionID) => ({ sessionID, waiting: host.waiting.includes(sessionID) && { kind: "editor" } }),
  },
}));
vi.mock("../api/shared/events");

const firstVisit = 100;
const session = (id, status, updated, more) => ({ id, status, time: { created: 1, updated }, ...more });
const inTerminal = { holder: { kind: "terminal", here: true } };
let browser = stubBrowser();

beforeEach(() => {
  browser = stubBrowser();
  vi.setSystemTime(firstVisit);
  Object.assign(host, { sessions: [], questions: [], waiting: [] });
});

async function load() {
  const tab = await openTab(() => [
    import("./attention"),
    import("./sessions"),
    import("./unread"),
    import("./address"),
    import("./connection"),
  ]);
  await Promise.all([tab.sessions.refresh(), tab.questions.refresh()]);
  await tab.waitingInTerminal.refresh();
  const listed = (group) => {
    const attention = tab.useAttention.getState();
    return attention[group].map(({ id }) => `${id}: ${attention.reasons.get(id)}`);
  };
  return { ...tab, needsYou: () => listed("needsYou"), running: () => listed("running") };
}

test("questions come before failures and unread replies, and old history needs nobody", async () => {
  host.sessions = [
    session("late", "idle", 300),
    session("early", "idle", 200),
    session("failed", "error", 400),
    session("asks", "running", 500),
    session("busy", "running", 600),
    session("old", "idle", 50),
    session("failed long ago", "error", 50),
  ];
  host.questions = [{ id: "q", sessionID: "asks" }];
  const tab = await load();
  expect(tab.needsYou()).toEqual(["asks: asking", "failed: error", "early: unread", "late: unread"]);
  expect(tab.running()).toEqual(["busy: running"]);
});

test("a dialog in a terminal counts from the first load until it closes", async () => {
  host.sessions = [session("a", "running", 50, inTerminal), session("b", "idle", 50, inTerminal)];
  host.waiting = ["a"];
  const tab = await load();
  expect(tab.needsYou()).toEqual(["a: asking"]);
  tab.waitingInTerminal.apply(event("easel.state", "a"));
  tab.waitingInTerminal.apply(event("easel.state", "b", { waiting: { kind: "custom" } }));
  expect([tab.needsYou(), tab.running()]).toEqual([["b: asking"], ["a: running"]]);
});

test("what finished after the first visit is unread after a reload, until any tab has read it", async () => {
  await load();
  vi.setSystemTime(1000);
  host.sessions = [session("a", "idle", 200), session("b", "idle", 300)];
  const [one, two] = [await load(), await load()];
  one.markRead(host.sessions[0]);
  browser.sendStorageEvents();
  expect([two.needsYou(), (await load()).needsYou()]).toEqual([["b: unread"], ["b: unread"]]);
});

test("a Pi that died is remembered across a reload, until its session is read or runs again", async () => {
  host.sessions = [session("a", "idle", 50), session("b", "idle", 60), session("stopped", "idle", 70)];
  const before = await load();
  for (const id of ["a", "b"]) before.recordFailures(event("session.error", id, { error: { name: "UnknownError" } }));
  before.recordFailures(event("session.error", "stopped", { error: { name: "MessageAbortedError" } }));
  const tab = await load();
  expect(tab.needsYou()).toEqual(["a: error", "b: error"]);
  tab.markRead(host.sessions[0]);
  tab.recordFailures(event("session.status", "b", { status: { type: "busy" } }));
  expect(tab.needsYou()).toEqual([]);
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
  host.sessions = [session("a", "idle", 200), session("b", "idle", 300)];
  const tab = await load();
  expect([visit(tab), visit(tab), visit(tab)]).toEqual(["a", "b", "a"]);
});

test("the released record of what was read still counts", async () => {
  browser.stored.set("easel.seen", '{"state":{"since":10,"times":{"a":30}},"version":0}');
  host.sessions = [session("a", "idle", 30), session("b", "idle", 20)];
  expect((await load()).needsYou()).toEqual(["b: unread"]);
});
