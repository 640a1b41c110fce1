import { afterEach, beforeEach, expect, test, vi } from "vitest";

/** What the tabs of one test share: the host, the browser's storage, and which tabs are closed. */
let world = {};

const file = (name, bytes) => ({
  mime: "image/png",
  filename: `${name}.png`,
  url: `data:image/png;base64,${btoa(bytes)}`,
});
const image = (name) => file(name, `\x89PNG\r\n\x1a\n${name}`);
const note = (id, comment = "") => ({ id, comment, elements: [{ id, type: "lines", text: `content of ${id}` }] });
const largeNote = (id, at = id) => ({ ...note(id), elements: [{ id: at, type: "lines", text: "x".repeat(1 << 20) }] });
const settle = () => vi.runAllTimersAsync();
const never = new Promise(() => {});

/** The host's half of the contract in docs/reference/http-api.md, for one session. */
class Host {
  draft = { text: "", images: [], revision: 0 };
  delivered = new Map();
  revisions = 0;

  store(text, images, notes = this.draft.notes) {
    const revision = text || images.length > 0 || notes?.length ? ++this.revisions : 0;
    this.draft = { text, images: images.map((each, at) => ({ id: `${revision}-${at}`, ...each })), notes, revision };
    for (const tab of world.tabs) setTimeout(() => tab.refreshDraft("s", revision), 5);
  }

  check(revision) {
    if (revision !== this.draft.revision) throw { status: 409 };
  }

  save({ text, images, notes, revision }) {
    this.check(revision);
    if (this.full) throw { status: 500 };
    this.store(
      text,
      images.map((each) => (each.url ? each : this.draft.images.find(({ id }) => id === each.id))),
      notes?.map((each) => (each.elements ? each : { ...this.draft.notes.find(({ id }) => id === each.id), ...each })),
    );
    return this.draft;
  }

  prompt({ messageID, text, images, revision }) {
    if (this.delivered.has(messageID)) return;
    this.check(revision);
    this.store("", []);
    if (!this.refuses) return void this.delivered.set(messageID, text);
    this.handBack(text, images);
    throw { status: 422 };
  }

  handBack(text, images = []) {
    this.store([text, this.draft.text].filter(Boolean).join("\n\n"), [...images, ...this.draft.images]);
  }

  get texts() {
    return [...this.delivered.values()];
  }
}

beforeEach(() => {
  vi.useFakeTimers();
  world = {
    host: new Host(),
    tabs: new Set(),
    database: new Map(),
    notices: [],
    opened: 0,
    gone: new Map(),
    closed: new Set(),
    latency: () => 10,
  };
  const methods = {
    getItem: (key) => localStorage[key] ?? null,
    // A closed tab's timers still run here.
    setItem: (key, value) => world.closed.has(key.split(".").at(-1)) || Reflect.set(localStorage, key, value),
    removeItem: (key) => delete localStorage[key],
  };
  vi.stubGlobal("localStorage", Object.create(methods));
  vi.stubGlobal("navigator", { locks: {}, languages: [] });
});

afterEach(() => vi.useRealTimers());

async function openTab({ leader = true } = {}) {
  const { host, database, gone } = world;
  const id = `tab${world.opened++}`;
  const closing = Promise.withResolvers();
  gone.set(id, closing.promise);
  const tab = { loses: () => undefined };
  const travel = () => new Promise((arrived) => setTimeout(() => tab.closed || arrived(), world.latency()));

  vi.resetModules();
  const { ApiError } = await import("../api/fetch");
  /** `tab.loses` may drop the "request" or the "answer". A request outlives its tab. */
  async function request(kind, handle) {
    if (tab.closed) return never;
    const lost = tab.loses(kind);
    await new Promise((arrived) => setTimeout(arrived, 1));
    const [result] = lost === "request" ? [] : await Promise.allSettled([(async () => handle())()]);
    await travel();
    if (lost) throw new TypeError("network");
    if (result.reason) throw new ApiError(result.reason.status, "refused");
    return result.value;
  }
  const draft = (session) => request("get", () => (session === "s" ? host.draft : new Host().draft));
  const saveDraft = (session, body) => request("put", () => (session === "s" ? host : new Host()).save(body));
  vi.doMock("../api/routes", () => ({ api: { draft, saveDraft } }));
  vi.doMock("./notices", () => ({
    report: (error) => expect.unreachable(error),
    notify: (_, message) => world.notices.push(message),
  }));
  vi.doMock("idb-keyval", () => ({
    get: async (key) => (tab.closed ? never : database.get(key)),
    set: async (key, value) => (tab.databaseStalls ? never : database.set(key, value)),
    del: async (key) => database.delete(key),
  }));
  vi.doMock("../api/shared/tabs", () => ({
    thisTab: id,
    randomId: () => `message${world.opened++}`,
    isLeader: () => leader,
    whenGone: (other, listener) => gone.get(other).then(listener),
  }));
  Object.assign(tab, await import("./drafts"), await import("./editor-text"), {
    state: () => tab.loadComposerState("s"),
    text: () => tab.state().draft.text,
    type: (more) => tab.editDraft("s", { text: tab.text() + more }),
    send: (after) =>
      tab
        .sendDraft("s", async (staged) => {
          const prompt = await staged;
          await request("post", () => host.prompt(prompt));
          await after;
        })
        .catch((error) => Object.assign(tab, { error })),
    close() {
      tab.closed = true;
      world.closed.add(id);
      world.tabs.delete(tab);
      closing.resolve();
    },
  });
  world.tabs.add(tab);
  tab.state();
  return tab;
}

async function reload(tab) {
  tab.close();
  const next = await openTab();
  await settle();
  return next;
}

function expectEverywhere(text, images = []) {
  for (const draft of [world.host.draft, ...[...world.tabs].map((tab) => tab.state().draft)]) {
    expect(draft).toMatchObject({ text, images });
  }
  expect([...Object.keys(localStorage), ...world.database.keys()]).toEqual([]);
}

test("a draft of the released format moves to the host, after what is there", async () => {
  localStorage.setItem("easel.draft.s", '{"text":"from before","messageID":"8213457761203984411"}');
  world.database.set("easel.draft.s", [image("old")]);
  world.host.store("newer", []);
  await openTab();
  await settle();
  expectEverywhere("newer\n\nfrom before", [image("old")]);
});

test.each([0, 152, 200])("text and an image outlast a reload %d ms after the edit, once", async (delay) => {
  const tab = await openTab();
  tab.editDraft("s", { text: "saved", images: [image("a")] });
  await settle();
  tab.editDraft("s", { text: "saved and", images: [image("a"), image("b")] });
  await vi.advanceTimersByTimeAsync(delay);
  tab.type(" more");
  await reload(tab);
  expectEverywhere("saved and more", [image("a"), image("b")]);
});

test("a backed-up image gets the type of its bytes, and a file that is no image is refused by name", async () => {
  const jpeg = file("photo", "\xff\xd8\xff\xe0");
  localStorage.setItem("easel.unsaved.1.s.closed", '{"base":"","draft":"look"}');
  world.database.set("easel.unsaved.1.s.closed", { base: [], draft: [jpeg, file("text", "no image")] });
  world.gone.set("closed", Promise.resolve());
  await openTab();
  await settle();
  expectEverywhere("look", [{ ...jpeg, mime: "image/jpeg", url: jpeg.url.replace("png", "jpeg") }]);
  expect(world.notices).toEqual([expect.stringContaining("text.png")]);
});

test("edits of notes outlast a reload, and the backup has no content that the host has", async () => {
  world.host.store("", [], [note("a"), note("b"), note("c")]);
  const tab = await openTab();
  await settle();
  tab.editNotes("s", ([a, _, c]) => [{ ...a, comment: "edited" }, c, note("d", "new")]);
  expect(JSON.stringify([localStorage, ...world.database.values()]).match(/content of ./g)).toEqual(["content of d"]);
  await reload(tab);
  expect(world.host.draft.notes).toEqual([note("a", "edited"), note("c"), note("d", "new")]);
  expectEverywhere("");
});

test.each([0, 1])("a note outlasts a reload after IndexedDB has stored %d of its 2 versions", async (stored) => {
  const tab = await openTab();
  const versions = [note("a"), { ...note("a", "typed"), anchor: "mail", revision: "1" }];
  for (const [at, version] of versions.entries()) {
    tab.databaseStalls = at >= stored;
    tab.editNotes("s", () => [version]);
  }
  await reload(tab);
  expect(world.host.draft.notes).toEqual([versions[1]]);
  expectEverywhere("");
});

test("a large note outlasts a reload, and only its comment is in localStorage", async () => {
  const tab = await openTab();
  const notes = [{ ...largeNote("a"), comment: "typed", revision: "1" }, note("b")];
  tab.editNotes("s", () => notes);
  expect(JSON.stringify(localStorage).length).toBeLessThan(1000);
  await reload(tab);
  expect(world.host.draft.notes).toEqual(notes);
  expectEverywhere("");
});

test("a large note that moved just before a reload does not give its old place for the new revision", async () => {
  const before = { ...largeNote("a", "L6"), revision: "1" };
  world.host.store("", [], [before]);
  const tab = await openTab();
  await settle();
  tab.databaseStalls = true;
  tab.editNotes("s", () => [{ ...largeNote("a", "L8"), comment: "typed", revision: "2" }]);
  await reload(tab);
  expect(world.host.draft.notes).toEqual([{ ...before, comment: "typed" }]);
});

test("whole notes in a backup of version 0.1.0 reach the host", async () => {
  const notes = { base: [], draft: [note("a", "typed")] };
  localStorage.setItem("easel.unsaved.1.s.closed", JSON.stringify({ base: "", draft: "", notes }));
  world.gone.set("closed", Promise.resolve());
  await openTab();
  await settle();
  expect(world.host.draft.notes).toEqual(notes.draft);
});

test("a backed-up comment returns as text if its note has been sent meanwhile", async () => {
  world.host.store("", [], [note("a")]);
  const tab = await openTab();
  await settle();
  tab.editNotes("s", ([a]) => [{ ...a, comment: "typed" }]);
  tab.close();
  world.host.store("", [], []);
  await reload(tab);
  expectEverywhere("typed");
});

test("two tabs that type at once keep both texts", async () => {
  const [one, two] = [await openTab(), await openTab()];
  one.type("shared");
  await settle();
  one.type(" one");
  two.type(" two");
  await settle();
  expectEverywhere("shared one two");
});

test("a failed save is shown, and its text is saved later, even by another tab", async () => {
  const tab = await openTab();
  world.host.full = true;
  tab.type("precious");
  await settle();
  expect(tab.state()).toMatchObject({ draft: { text: "precious" }, saveError: { status: 500 } });
  const next = await reload(tab);
  world.host.full = false;
  next.retryFailedSaves();
  await settle();
  expect(next.state().saveError).toBeUndefined();
  expectEverywhere("precious");
});

test("a refused prompt returns once, before what was typed since", async () => {
  const [tab] = [await openTab(), await openTab()];
  world.host.refuses = true;
  tab.editDraft("s", { text: "refused", images: [image("a")] });
  tab.send();
  tab.type("next");
  await settle();
  expect(tab.error.status).toBe(422);
  expectEverywhere("refused\n\nnext", [image("a")]);
});

test("the prompts that wait behind a refused one return with it, in order", async () => {
  const tab = await openTab();
  world.host.refuses = true;
  for (const text of ["first", "second", "third"]) {
    tab.type(text);
    tab.send();
  }
  await settle();
  expect(tab.error.status).toBe(422);
  expectEverywhere("first\n\nsecond\n\nthird");
});

test("Stop returns the prompts that wait behind a slow send, after that one", async () => {
  const tab = await openTab();
  const slow = Promise.withResolvers();
  for (const text of ["held", "second", "third"]) {
    tab.type(text);
    tab.send(slow.promise);
  }
  await settle();
  tab.cancelWaitingSends("s");
  slow.resolve();
  world.host.handBack("held");
  await settle();
  expect(world.host.texts).toEqual(["held"]);
  expect(tab.error).toBeUndefined();
  expectEverywhere("held\n\nsecond\n\nthird");
});

test.each([false, true])("a prompt is sent although drafts cannot be saved (refused: %s)", async (refuses) => {
  const tab = await openTab();
  tab.type("hel");
  await settle();
  Object.assign(world.host, { full: true, refuses });
  tab.type("lo");
  tab.send();
  tab.type("next");
  await settle();
  expect(world.host.texts).toEqual(refuses ? [] : ["hello"]);
  expect(tab.text()).toBe(refuses ? "hello\n\nnext" : "next");
});

test.each(["request", "answer"])("a prompt whose %s is lost is delivered once when sent again", async (lost) => {
  const tab = await openTab();
  tab.loses = (kind) => {
    if (kind === "post") tab.loses = () => "request";
    return kind === "post" ? lost : undefined;
  };
  tab.type("once");
  tab.send();
  await settle();
  expect(tab.text()).toBe("once");
  tab.loses = () => undefined;
  tab.send();
  await settle();
  expect(world.host.texts).toEqual(["once"]);
  expectEverywhere("");
});

test("a slow send keeps its session's order, and holds up no other session", async () => {
  const tab = await openTab();
  const slow = Promise.withResolvers();
  tab.type("first");
  tab.send(slow.promise);
  tab.type("second");
  tab.send();
  tab.editDraft("other", { text: "elsewhere" });
  const elsewhere = vi.fn();
  tab.sendDraft("other", (staged) => staged.then(elsewhere));
  await settle();
  expect(elsewhere).toHaveBeenCalled();
  expect(world.host.texts).toEqual(["first"]);
  slow.resolve();
  await settle();
  expect(world.host.texts).toEqual(["first", "second"]);
});

test("a prompt goes as the user saw it, and what was handed back meanwhile stays in the draft", async () => {
  const tab = await openTab();
  tab.type("mine");
  await settle();
  world.host.handBack("queued", [image("a")]);
  tab.send();
  await settle();
  expect(world.host.texts).toEqual(["mine"]);
  expectEverywhere("queued", [image("a")]);
});

test("the draft of no session stays in the browser, through a reload", async () => {
  const tab = await openTab();
  tab.editDraft(tab.noSession, { text: "homeless" });
  const next = await reload(tab);
  next.loadComposerState(next.noSession);
  await settle();
  expect(next.takeDraft(next.noSession).text).toBe("homeless");
  expectEverywhere("");
});

test("an extension's text arrives once, replaces its earlier text, and keeps what the user typed", async () => {
  const tabs = [await openTab({ leader: false }), await openTab(), await openTab()];
  const receive = async (text) => {
    for (const tab of tabs) tab.receiveEditorText("s", text);
    await settle();
  };
  tabs[0].type("mine");
  await receive("dict");
  await receive("dictated");
  expectEverywhere("dictated\n\nmine");
  await receive("");
  expectEverywhere("mine");
  await receive("again");
  tabs[0].editDraft("s", { text: "again, edited" });
  await settle();
  await receive("last");
  expectEverywhere("last\n\nagain, edited");
});

const seeds = Array.from({ length: Number(process.env.SEEDS ?? 30) }, (_, at) => at + 1);

test.each(seeds)("each typed word ends in one place, through sends, losses and reloads (seed %d)", async (seed) => {
  let state = seed * 7919;
  const random = (n) => {
    state = (state * 48271) % 2147483647;
    return state % n;
  };
  const { host } = world;
  world.latency = () => 1 + random(120);
  const typed = [];
  const word = () => typed[typed.push(`w${typed.length}x`) - 1];
  const open = async () => Object.assign(await openTab(), { loses: () => ["request", "answer"][random(12)] });
  let tab = await open();
  await open();

  for (let step = 0; step < 40; step++) {
    const action = random(10);
    host.refuses = random(5) === 0;
    if (action < 5) tab.type(` ${word()}`);
    else if (action < 8 && tab.text().trim()) tab.send();
    else if (action === 8) host.handBack(word());
    else if (action === 9) {
      tab.close();
      tab = await open();
    }
    await vi.advanceTimersByTimeAsync(random(300));
  }
  for (const each of world.tabs) each.loses = () => undefined;
  await settle();
  for (const each of world.tabs) each.refreshDraft("s");
  await settle();
  expectEverywhere(host.draft.text);
  expect([...host.texts, host.draft.text].join(" ").match(/\S+/g).sort()).toEqual(typed.sort());
});
