import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { OpenDocument } from "./document";

/** One file behind the document route. `fault` may answer a save instead, or throw before or after it is written. */
let disk = {};

const revision = () => `r${Buffer.from(disk.content).toString("hex")}`;
const failure = (status) => Response.json({ error: `status ${status}` }, { status });

async function serve(url, { method, body }) {
  if (url.includes("/seen?")) return Response.json({ revision: "" });
  if (url.includes("/facts?")) return disk.facts ? Response.json(disk.facts) : failure(404);
  const query = new URL(url, "http://easel").searchParams;
  if (method !== "PUT") {
    if (disk.content === undefined) return failure(404);
    if (query.get("known") === revision()) return new Response(null, { status: 204 });
    return new Response(Buffer.from(disk.content), { headers: { "X-Revision": revision() } });
  }
  const text = Buffer.from(await body.arrayBuffer()).toString();
  const write = () => {
    if (query.get("base") !== (disk.content === undefined ? "" : revision())) return failure(409);
    disk.content = text;
    disk.writes++;
    disk.saves.push([text, query.get("author")]);
    return new Response(null, { status: 204, headers: { "X-Revision": revision() } });
  };
  return disk.fault ? disk.fault(write) : write();
}

/** Opens the file in a view that holds one string, and refuses a text that starts with "broken". */
async function open(content, path) {
  disk = { content, writes: 0, saves: [] };
  return reopen("", path);
}

/** The view adds `output` to the text that it is mounted with, as a running notebook does. */
async function reopen(output = "", path = "/p/a") {
  const editor = { text: "", editing: false, halfTyped: "" };
  const commitEdit = () => {
    editor.editing = false;
    if (editor.halfTyped) type(editor.halfTyped);
  };
  const load = (text) => {
    if (text.startsWith("broken")) throw new Error("bad syntax");
    editor.text = text;
  };
  const mount = async (_, file) => {
    load(file.text + output);
    const apply = ([{ payload }]) => {
      const before = editor.text;
      editor.text = payload.text;
      file.seen.remember("text", payload.text);
      return { created: [], changed: [], undo: () => load(before) };
    };
    return {
      serialize: () => editor.text,
      isEditing: () => editor.editing,
      commitEdit,
      reload: load,
      apply,
      unmount() {},
    };
  };
  const file = new OpenDocument({ sessionId: "s", directory: "/p" }, path, { mount });
  file.slot.attach({ replaceChildren() {} });
  await file.flush();
  const type = (text) => {
    editor.text = text;
    file.changed();
  };
  const agentWrites = (text) => file.apply([{ op: "update", payload: { text } }], { author: "the call" });
  return { file, editor, type, agentWrites, problem: () => file.state.getState().problem?.kind };
}

vi.mock("../../api/signIn", () => ({ provenKey: async () => "key", discardProof() {} }));

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  vi.stubGlobal("fetch", serve);
  const stored = new Map();
  vi.stubGlobal("sessionStorage", {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => stored.set(key, value),
    removeItem: (key) => stored.delete(key),
  });
  vi.stubGlobal("document", { createElement: () => ({}) });
});

afterEach(() => vi.clearAllTimers());

const onDisk = (content) => vi.waitFor(() => expect(disk.content).toBe(content), { interval: 100, timeout: 4000 });

test("opening writes nothing, and a burst of edits is saved once, byte-order mark and all", async () => {
  const { file, type } = await open("\uFEFFa");
  for (const letter of "bcd") type(file.text + letter);
  await onDisk("\uFEFFad");
  expect(disk.writes).toBe(1);
});

test("an edit made while a save is under way is saved too", async () => {
  const { file, type } = await open("a");
  disk.fault = (write) => {
    disk.fault = undefined;
    type("c");
    return write();
  };
  type("b");
  await file.flush();
  expect(file.state.getState().unsaved).toBe(true);
  await onDisk("c");
});

test("a change on disk is reloaded, unless there are unsaved edits", async () => {
  const { file, editor, type, agentWrites, problem } = await open("a");
  disk.content = "b";
  await file.refresh();
  expect(editor.text).toBe("b");

  type("mine");
  disk.content = "theirs";
  await file.refresh();
  await file.flush();
  await expect(agentWrites("agent's")).rejects.toMatchObject({ code: "conflict" });
  expect([problem(), editor.text, disk.content]).toEqual(["conflict", "mine", "theirs"]);
});

test("a save whose answer was lost is not mistaken for someone else's change", async () => {
  const { file, type, problem } = await open("a");
  disk.fault = (write) => {
    write();
    throw new TypeError("Failed to fetch");
  };
  type("b");
  await file.flush();
  expect(problem()).toBe("save-failed");
  disk.fault = undefined;
  type("c");
  await onDisk("c");
});

test("a broken file is never saved over, and opens once it is mended", async () => {
  const { file, editor, type, agentWrites } = await open("a");
  disk.content = "broken";
  await file.refresh();
  type("late edit");
  await file.flush();
  await expect(agentWrites("b")).rejects.toThrow("bad syntax");
  expect(disk.writes).toBe(0);

  disk.content = "mended";
  await file.refresh();
  expect([file.state.getState().phase, editor.text]).toEqual(["ready", "mended"]);
});

test("a file that is not UTF-8 is not mounted", async () => {
  const { file, problem } = await open(Buffer.from("café", "latin1"));
  expect([problem(), file.view]).toEqual(["not-text", undefined]);
});

test("the agent is told what a file is that cannot be shown, and is asked for an encoding only if it may be text", async () => {
  const refusal = async (content, kind) => {
    const { file } = await open(content);
    disk.facts = { kind, description: `a ${kind} file` };
    return file.withView(() => {}).catch(({ message }) => message);
  };
  const notUtf8 = Buffer.from([0xe9]);
  expect(await refusal(notUtf8, "font")).toBe(
    "a cannot be opened: It is a font file, which Easel cannot show. Read it with a program that knows the format.",
  );
  expect(await refusal(notUtf8, "text")).toMatch(/It is a text file. It is not UTF-8.*with its encoding/);
  expect(await refusal("broken\0", "binary")).toMatch(/It is a binary file.*with its encoding/);
  expect(await refusal("broken", "pdf")).toBe("a cannot be opened: bad syntax\nIt is a pdf file.");
});

test("an edit of an attached file is taken back, and never saved", async () => {
  const path = "/pi/easel/attachments/0198c0de-0000-7000-8000-000000000001/0123456789ab/a";
  const { file, editor, type, agentWrites } = await open("a", path);
  type("typed");
  await file.save();
  await expect(agentWrites("written")).rejects.toThrow("read-only");
  expect([editor.text, disk.writes, file.sync.hasUnsavedWork]).toEqual(["a", 0, false]);
});

test("a deleted file comes back only when the user says so", async () => {
  const { file, type, problem } = await open("a");
  disk.content = undefined;
  type("b");
  await file.flush();
  expect([problem(), disk.content]).toEqual(["deleted", undefined]);
  await file.keepMine();
  expect([problem(), disk.content]).toEqual([undefined, "b"]);
});

test("the agent's edit starts from what is on disk, before any event has told of it", async () => {
  const { editor, agentWrites } = await open("a");
  disk.content = "by the edit tool";
  const applied = await agentWrites("b");
  expect(disk.content).toBe("b");
  await applied.undo();
  expect(editor.text).toBe("by the edit tool");
});

test("an edit by the agent that cannot be saved is taken back, with what it had seen", async () => {
  const { file, editor, agentWrites } = await open("a");
  disk.fault = () => failure(500);
  await expect(agentWrites("b")).rejects.toMatchObject({ code: "refused" });
  expect([editor.text, file.seen.isStale("text", "a")]).toEqual(["a", false]);
  expect(file.state.getState()).toEqual({ phase: "ready", unsaved: false });
});

test("an edit by the agent whose save got no answer is unknown, and is taken back on disk too", async () => {
  const { agentWrites } = await open("a");
  disk.fault = (write) => {
    disk.fault = undefined;
    write();
    throw new TypeError("Failed to fetch");
  };
  await expect(agentWrites("b")).rejects.toMatchObject({ code: "unknown" });
  await onDisk("a");
});

/** Lets the document notice that an edit has ended, and finish what follows from that. */
async function settle(file) {
  await vi.advanceTimersByTimeAsync(1000);
  await file.flush();
}

test("work that autosaved during an edit is not lost to an overwrite, even once the edit has ended", async () => {
  const { file, editor, type, problem } = await open("a");
  editor.editing = true;
  type("half a stroke");
  await onDisk("half a stroke");
  disk.content = "a";
  await file.refresh();
  editor.editing = false;
  await settle(file);
  expect([problem(), editor.text, disk.content]).toEqual(["conflict", "half a stroke", "a"]);
  await file.keepMine();
  expect([problem(), disk.content]).toEqual([undefined, "half a stroke"]);

  disk.content = "later";
  await file.refresh();
  expect([problem(), editor.text]).toEqual([undefined, "later"]);
});

test("an edit in progress holds a reload back, which goes ahead if the edit is abandoned", async () => {
  const { file, editor, problem } = await open("a");
  editor.editing = true;
  disk.content = "theirs";
  await file.refresh();
  expect([problem(), editor.text, file.sync.hasUnsavedWork]).toEqual(["conflict", "a", true]);
  editor.editing = false;
  await settle(file);
  expect([problem(), editor.text, disk.writes]).toEqual([undefined, "theirs", 0]);
});

test("a half-typed value that lost to the disk comes back when the reload is undone", async () => {
  const { file, editor } = await open("a");
  Object.assign(editor, { editing: true, halfTyped: "mine" });
  disk.content = "theirs";
  await file.refresh();
  await file.takeTheirs();
  expect(editor.text).toBe("theirs");
  await file.stepReload("undo");
  await onDisk("mine");
});

test("reloads are undone one by one, and redone with the edits made since", async () => {
  const { file, editor, type } = await open("a");
  for (disk.content of ["b", "c"]) await file.refresh();
  type("c, edited");
  for (const [direction, text] of [
    ["undo", "b"],
    ["undo", "a"],
    ["undo", "a"],
    ["redo", "b"],
    ["redo", "c, edited"],
  ]) {
    await file.stepReload(direction);
    await file.flush();
    expect([editor.text, disk.content]).toEqual([text, text]);
  }
});

test("a reload that broke the document is undone, after a question if the file cannot be brought back", async () => {
  const { file, editor, problem } = await open("a");
  disk.content = "broken";
  await file.refresh();
  await file.stepReload("undo");
  await onDisk("a");

  await file.flush();
  disk.content = Buffer.from("café", "latin1");
  await file.refresh();
  await file.stepReload("undo");
  expect([problem(), editor.text]).toEqual(["conflict", "a"]);
});

test.each([
  ["unchanged", "a", undefined, "mine"],
  ["saved in time", "mine", undefined, "mine"],
  ["changed by another program", "theirs", "conflict", "theirs"],
  ["deleted", undefined, "deleted", undefined],
])("unsaved work outlasts a reload of the page, with its file %s", async (_, content, expected, saved) => {
  const before = await open("a");
  before.type("mine");
  before.file.sync.backUp();
  vi.clearAllTimers();
  disk.content = content;
  const { editor, problem } = await reopen();
  expect([editor.text, problem(), disk.content]).toEqual(["mine", expected, saved]);
  expect(sessionStorage.getItem("easel.unsaved.1:/p/a") !== null).toBe(expected !== undefined);
});

test.each([
  ["before", true],
  ["after", false],
])("a save that the last page began, and that lands %s the next page's read, is no conflict", async (_, isEarly) => {
  const before = await open("a");
  before.type("typed");
  const sent = Promise.withResolvers();
  disk.fault = (write) => new Promise(() => sent.resolve(write));
  void before.file.flush();
  const land = await sent.promise;
  before.editor.text = "typed, and more output";
  before.file.sync.backUp();
  vi.clearAllTimers();
  disk.fault = (write) => {
    disk.fault = undefined;
    if (!isEarly) land();
    return write();
  };
  if (isEarly) land();
  const { problem } = await reopen();
  await onDisk("typed, and more output");
  expect(problem()).toBeUndefined();
});

test("a backup that was saved in time is no conflict, though its view has added to it since", async () => {
  const before = await open("a");
  before.type("typed");
  before.file.sync.backUp();
  vi.clearAllTimers();
  disk.content = "typed";
  const { problem } = await reopen(", and more output");
  expect([problem(), disk.content]).toEqual([undefined, "typed, and more output"]);
});

test("a backup that lists no saves under way still opens", async () => {
  disk = { content: "a", writes: 0, saves: [] };
  sessionStorage.setItem("easel.unsaved.1:/p/a", '{"text":"mine","revision":"r61"}');
  const { problem } = await reopen();
  expect([problem(), disk.content]).toEqual([undefined, "mine"]);
});

test("what the user has not saved when the agent edits is saved first, as the user's", async () => {
  const { type, agentWrites } = await open("first");
  type("typed");
  await agentWrites("edited");
  expect(disk.saves).toEqual([
    ["typed", ""],
    ["edited", "the call"],
  ]);
});

test("a run's outputs are its author's, unless the save has the user's typing too", async () => {
  const { file, editor, type } = await open("first");
  editor.text = "outputs";
  await file.save("the run");
  type("outputs and typing");
  await file.save("the run");
  expect(disk.saves.map(([, author]) => author)).toEqual(["the run", ""]);
});
