import { beforeEach, expect, test, vi } from "vitest";
import { event, openTab, stubBrowser } from "./browser.test.kit";

const host = vi.hoisted(() => ({ ids: [], failure: undefined }));
vi.mock("../api/routes", () => {
  const answer = async (value) => (host.failure ? Promise.reject(host.failure) : value);
  const page = () => answer({ messages: host.ids.map((id) => ({ info: { id }, parts: [] })), hasOlder: false });
  const known = { page, session: (id) => answer({ id }) };
  return { api: new Proxy(known, { get: (_, name) => known[name] ?? (() => answer([])) }) };
});

let tab = {};
const idsIn = (session) => session.transcript.messages.value?.list.map(({ info }) => info.id);

async function visit(id) {
  const session = tab.openSession(id, () => {});
  await session.refresh();
  tab.keepVisited(session);
}

beforeEach(async () => {
  stubBrowser();
  vi.stubGlobal("requestAnimationFrame", (draw) => draw());
  Object.assign(host, { ids: ["m1"], failure: undefined });
  tab = await openTab(() => [import("./visited"), import("../api/http")]);
  await visit("s");
});

test("a session that was shown before has its messages at once, with those that have come since", () => {
  tab.applyToVisited(event("message.updated", "s", { info: { id: "m2" } }));
  tab.applyToVisited(event("message.updated", "other", { info: { id: "m3" } }));
  expect(idsIn(tab.openSession("s"))).toEqual(["m1", "m2"]);
});

test("a change that had no event shows once the session is fetched again", async () => {
  host.ids = ["m7"];
  const session = tab.openSession("s");
  await vi.waitFor(() => expect(idsIn(session)).toEqual(["m7"]));
});

test("a kept session that the host refuses is outdated", async () => {
  host.failure = Object.create(tab.ApiError.prototype);
  const { promise, resolve } = Promise.withResolvers();
  const session = tab.openSession("s", resolve);
  expect(await promise).toBe(session);
});

test.each([
  ["its file has been rewritten", () => tab.applyToVisited(event("easel.reset", "s"))],
  ["it has been deleted", () => tab.applyToVisited(event("session.deleted", "s"))],
  ["events may have been missed", () => tab.forgetVisited()],
  ["many others have been shown since", () => Promise.all(Array.from({ length: 16 }, (_, at) => visit(`${at}`)))],
])("nothing is kept of a session once %s", async (_, happen) => {
  await happen();
  expect(idsIn(tab.openSession("s"))).toBeUndefined();
});

test("only the newest page of a long session is kept", async () => {
  host.ids = Array.from({ length: 200 }, (_, at) => `m${100 + at}`);
  await visit("long");
  const session = tab.openSession("long");
  expect([idsIn(session), session.transcript.messages.value.hasOlder]).toEqual([host.ids.slice(-30), true]);
});
