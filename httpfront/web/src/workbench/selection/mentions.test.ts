import { expect, test, vi } from "vitest";
import { ApiError } from "../../api/fetch";
import { findMentioned } from "./mentions";

const sent = "ann bob cid dee";

/** Which turn has changed the file, and how the message's own turn left it. A revision is the text itself. */
let history: { turn: "own" | "undone" | "later" | "none" | "of another session"; left: string };

vi.mock("../../api/http", async (original) => ({
  ...(await original()),
  async get(url) {
    const { turn, left } = history;
    if (turn === "of another session") throw new ApiError(404, "message not found");
    const isChanged = turn === "later" ? url.includes("onward=true") : turn !== "none";
    const change = { file: "a.list", before: { revision: sent }, after: { revision: left }, undone: turn === "undone" };
    return { files: [{ file: "other.list" }, ...(isChanged ? [change] : [])] };
  },
  request: async (url) => new Response(/changes\/(.*)\?/.exec(url)[1]),
}));

// The file is a list of names, whose ids are their places. A name is edited by changing its case.
const placesOf = (names, text, fold = (name) => name) =>
  names.flatMap((name) => {
    const place = text.split(" ").map(fold).indexOf(fold(name));
    return place < 0 ? [] : `${place}`;
  });
const placesOfEdited = (names, text) => placesOf(names, text, (name) => name.toLowerCase());
const rowsOf = (ids) => ids.map((id) => ({ id, type: "name" }));

async function compare({ before, after, bytes }) {
  const [old, next] = bytes ? [await bytes.before.text(), await bytes.after.text()] : [before, after];
  const namesOf = (ids) => ids.map((id) => old.split(" ")[id]);
  return { follow: (ids, names = namesOf(ids)) => ({ elementIds: placesOfEdited(names, next) }) };
}

/** Looks for a mention of some names in the file that was `sent`, which has become `text`. */
function find(names, text, { turn = "own", left = text, hasOriginal = true, source = {}, view = {} } = {}) {
  history = { turn, left };
  const elements = placesOf(names, sent);
  const original = hasOriginal ? { elements: rowsOf(elements), anchor: names } : undefined;
  const disk = { project: { sessionId: "s", directory: "/p" }, base: { bytes: new Blob([text]) } };
  function relocate(selection, anchor) {
    const ids = placesOf(anchor, text);
    return ids.length === anchor.length ? { ...selection, elements: rowsOf(ids) } : null;
  }
  return findMentioned(
    { source: { compare, ...source }, disk, path: "/p/a.list", text: sent },
    { relocate, serialize: () => text, ...view },
    "m",
    { path: "/p/a.list", document: "a", elements, original },
  );
}

test.each([
  ["moved", ["cid"], "bob cid dee", ["1"]],
  ["deleted", ["ann"], "bob cid dee", []],
  ["moved and edited", ["cid"], "bob CID dee", ["1"]],
  ["partly deleted", ["ann", "cid"], "bob cid dee", ["1"]],
])("a mention of what the agent has %s gives the ids that are left", async (_, names, text, ids) => {
  expect(await find(names, text)).toEqual(ids);
  expect(await find(names, text, { turn: "later" })).toEqual(ids);
  expect(await find(names, text, { hasOriginal: false })).toEqual(ids);
  expect(await find(names, text, { source: { content: "bytes" }, view: { serialize: undefined } })).toEqual(ids);
});

test("what the message's turn deleted stays gone, unless that was undone", async () => {
  const [left, text] = ["bob cid dee", "eve ANN bob CID"];
  expect(await find(["ann", "cid"], text, { left })).toEqual(["3"]);
  expect(await find(["ann", "cid"], text, { left, turn: "undone" })).toEqual(["1", "3"]);
});

test("without a turn to follow, edited content is found by the view or not at all", async () => {
  const text = "bob CID dee";
  const view = { findEdited: (_, anchor) => placesOfEdited(anchor, text) };
  expect(await find(["cid"], text, { turn: "none", view })).toEqual(["1"]);
  expect(await find(["cid"], text, { turn: "of another session", view })).toEqual(["1"]);
  expect(await find(["cid"], text, { source: { compare: undefined }, view })).toEqual(["1"]);
  expect(await find(["cid"], text, { turn: "none" })).toEqual([]);
});

test("the ids that were sent stand if nothing else is known", async () => {
  expect(await find(["cid"], "bob cid dee", { view: { relocate: undefined } })).toEqual(["2"]);
  expect(await find(["cid"], "ann bob cid dee", { turn: "none", hasOriginal: false })).toEqual(["2"]);
});
