// Stored sessions through `pi-easel serve`, checked against what Pi's own SessionManager reads from copies of them.
import assert from "node:assert/strict";
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { answered, asked, storeSession } from "./harness/chat.mjs";
import { growSession, inFormat, reply } from "./harness/sessions.mjs";
import { PNG } from "./harness/surface.mjs";
import { textIn, tool, until, World } from "./harness/world.mjs";

const folderIn = (world) => join(world.agentDir, "sessions", "--project--");
const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const textOf = (content) =>
  blocksOf(content)
    .flatMap((block) => block.text ?? [])
    .join("\n");

/** What a transcript should show of the active branch, as Pi reads it. */
function expected(pi) {
  const branch = pi.getBranch();
  const results = new Map(branch.map(({ message }) => [message?.toolCallId, message]));
  const shown = (block) => {
    if (block.type === "image") return `data:${block.mimeType};base64,${block.data}`;
    if (block.type !== "toolCall") return block.text ?? block.thinking;
    const result = results.get(block.id);
    return result
      ? [block.name, result.isError ? "error" : "completed", textOf(result.content)]
      : [block.name, "error", "no result"];
  };
  const message = (what, content) => ({ what, parts: blocksOf(content).map(shown) });
  return branch.flatMap((entry) => {
    const from = entry.type === "message" ? entry.message : { ...entry, role: entry.type };
    switch (from.role) {
      case "user":
        return message("user", from.content);
      case "assistant": {
        const error = { aborted: "MessageAbortedError", error: "APIError" }[from.stopReason];
        return { ...message("assistant", from.content), model: from.model, cost: from.usage.cost.total, error };
      }
      case "bashExecution":
        return { what: "bash", parts: [["bash", "completed", from.output]] };
      case "custom":
      case "custom_message":
        return from.display ? message("custom", from.content) : [];
      case "compaction":
        return [message("compaction", []), message("compaction", from.summary)];
      case "branch_summary":
        return message("branch-summary", from.summary);
      default:
        return [];
    }
  });
}

/** A served message in the terms of `expected`. */
function served({ info, parts }) {
  const shown = ({ tool, state, text, url }) => {
    if (!state) return text ?? url ?? [];
    return [[tool, state.status, state.metadata.interrupted ? "no result" : (state.output ?? state.error)]];
  };
  const message = { what: info.kind ?? info.role, parts: parts.flatMap(shown) };
  return message.what === "assistant"
    ? { ...message, model: info.modelID, cost: info.cost, error: info.error?.name }
    : message;
}

async function agreesWithPi(world, easel, file) {
  const pi = SessionManager.open(world.write(join(world.dir, "copies", basename(file)), readFileSync(file)));
  const id = pi.getSessionId();
  assert.deepEqual((await easel.messages(id)).map(served), expected(pi), file);

  const { summary, directory, time } = await easel.get(`/session/${id}`);
  const usages = pi.getEntries().flatMap((entry) => entry.usage ?? entry.message?.usage ?? []);
  const sum = (amount) => usages.reduce((total, usage) => total + amount(usage), 0);
  assert.equal(
    summary.tokens,
    sum((usage) => usage.input + usage.output + usage.cacheRead + usage.cacheWrite),
  );
  assert.equal(
    summary.cost,
    sum((usage) => usage.cost.total),
  );
  assert.equal(directory, pi.getHeader().cwd);
  // Not from Pi's list, which skips any line that has U+2028 in it.
  const spoken = pi.getEntries().findLast(({ message }) => ["user", "assistant"].includes(message?.role));
  assert.equal(time.updated, spoken.message.timestamp);
  if (pi.getSessionName()) assert.equal(summary.title, pi.getSessionName());
  return id;
}

/** Sessions that Pi wrote, in each format by turns. */
function generate(world, count) {
  return Array.from({ length: count }, (_, seed) => {
    const format = 1 + (seed % 3);
    const pi = SessionManager.create(world.project, folderIn(world));
    growSession(pi, { seed, steps: 40, branches: format > 1 });
    return world.write(pi.getSessionFile(), inFormat(format, world.read(pi.getSessionFile())));
  });
}

test("generated trees in formats 1, 2 and 3 read as they do in Pi, and keep their ids when Pi migrates them", async (t) => {
  const world = await World.for(t);
  const files = generate(world, 24);
  const easel = await world.serve();
  for (const file of files) {
    const id = await agreesWithPi(world, easel, file);
    const before = await easel.messages(id);
    SessionManager.open(file);
    assert.deepEqual(await easel.messages(id), before);
  }
  const ids = (sessions) => sessions.map(({ id }) => id);
  const listed = ids(await SessionManager.list(world.project, folderIn(world)));
  assert.deepEqual(ids(await easel.get("/session?limit=5")), listed.slice(0, 5));
  assert.deepEqual(ids(await easel.get("/session")), listed);
});

test("pages from the end add up to the transcript", async (t) => {
  const world = await World.for(t);
  generate(world, 1);
  const easel = await world.serve();
  const [{ id }] = await easel.get("/session");
  const pages = [];
  for (let before = ""; before !== null; ) {
    const response = await easel.fetch("GET", `/session/${id}/message?limit=7&before=${before}`);
    pages.unshift(await response.json());
    before = response.headers.get("x-next-cursor");
  }
  assert.ok(pages.length > 2);
  assert.deepEqual(pages.flat(), await easel.messages(id));
});

test("a session that a running Pi has written reads as it does in Pi", async (t) => {
  const world = await World.for(t, { files: { "a.txt": "old\n", "dot.png": Buffer.from(PNG, "base64") } });
  const pi = await world.rpc();
  const edit = tool("edit", { path: "a.txt", edits: [{ oldText: "old", newText: "new" }] });
  await pi.ask(`[[think first]] ${edit} ${tool("read", { path: "dot.png" })} ${tool("bash", { command: "exit 1" })}`);
  const { info } = await pi.ask("left on another branch");
  await pi.post(`/session/${pi.sessionId}/revert`, { messageID: info.parentID });
  const image = { type: "file", mime: "image/png", url: `data:image/png;base64,${PNG}` };
  await pi.ask("", { parts: [{ type: "text", text: "look" }, image] });
  pi.command({ id: "typed", type: "bash", command: "echo typed" });
  await until(() => pi.child.output.includes('"id":"typed","type":"response"'));
  await pi.ask("[[fail 400]]");
  pi.child.stdin.end();
  await pi.child.exited;

  const easel = await world.serve();
  const id = await agreesWithPi(world, easel, world.sessionFile(pi.sessionId));
  assert.deepEqual(
    (await easel.messages(id)).map((message) => served(message).what),
    ["user", "assistant", "assistant", "user", "assistant", "bash", "user", "assistant"],
  );
});

test("damage to a session's file stays local", async (t) => {
  const world = await World.for(t);
  const damaged = (damage) => {
    const id = storeSession(world, [asked("1"), answered("2"), asked("3"), answered("4"), asked("5")]);
    world.write(world.sessionFile(id), damage(world.read(world.sessionFile(id))));
    return id;
  };
  const corrupt = damaged((text) => text.replace(/d":"e2","parentId".*/, ""));
  const cycle = damaged((text) => text.replace('"parentId":null', '"parentId":"e4"'));
  let rest;
  const torn = damaged((text) => {
    rest = text.slice(-40);
    return text.slice(0, -40);
  });
  const easel = await world.serve();
  const shown = async (id) => (await easel.messages(id)).map((each) => each.info.kind ?? textIn(each)).join(" ");

  assert.equal(await shown(corrupt), "1 2 damage 4 5");
  assert.equal(await shown(cycle), "1 2 3 4 5");
  assert.equal(await shown(torn), "1 2 3 4");
  appendFileSync(world.sessionFile(torn), rest);
  assert.equal(await shown(torn), "1 2 3 4 5");
});

test("a session that another Pi writes appears, grows and goes, live", async (t) => {
  const world = await World.for(t);
  const easel = await world.serve();
  await easel.get("/session");
  const events = await easel.events();
  const pi = SessionManager.create(world.project, folderIn(world));
  const sessionID = pi.getSessionId();

  pi.appendMessage({ role: "user", content: "from elsewhere", timestamp: Date.now() });
  assert.equal((await events.next("session.created")).info.title, "from elsewhere");
  await easel.messages(sessionID);

  pi.appendMessage(reply([{ type: "text", text: "and its answer" }], "stop", Date.now()));
  const { part } = await events.next("message.part.updated", ({ part }) => part.text === "and its answer");
  assert.deepEqual(part, (await easel.messages(sessionID))[1].parts[1]);
  await events.next("session.updated", ({ info }) => info.summary.tokens > 0);

  rmSync(pi.getSessionFile());
  assert.equal((await events.next("session.deleted")).sessionID, sessionID);
  assert.deepEqual(await easel.get("/session"), []);
});

test("search leads to the message, and finds no JSON", async (t) => {
  const world = await World.for(t);
  generate(world, 3);
  const pi = SessionManager.create(world.project, folderIn(world));
  pi.appendMessage({ role: "user", content: "look", timestamp: 1 });
  pi.appendMessage(reply([{ type: "toolCall", id: "a", name: "read", arguments: {} }], "toolUse", 2));
  const content = [{ type: "text", text: 'a "Sessão"\tin C:\\画布' }];
  pi.appendMessage({ role: "toolResult", toolCallId: "a", toolName: "read", content, isError: false, timestamp: 3 });
  const easel = await world.serve();

  const phrase = encodeURIComponent('"SESSÃO"\tin c:\\画');
  const hits = await easel.get(`/api/easel/search?q=${phrase}`);
  const [, call] = await easel.messages(pi.getSessionId());
  assert.deepEqual(
    hits.map(({ session, messageID, snippet }) => [session.id, messageID, snippet]),
    [[pi.getSessionId(), call.info.id, 'a "Sessão" in C:\\画布']],
  );
  assert.deepEqual(
    (await easel.get(`/session?search=${phrase}`)).map(({ id }) => id),
    [pi.getSessionId()],
  );
  assert.deepEqual(await easel.get("/api/easel/search?q=parentId"), []);
});

test("reading never writes, not even to an old format or a torn line", async (t) => {
  const world = await World.for(t);
  for (const file of generate(world, 3)) appendFileSync(file, '{"type":"mess');
  const files = () =>
    readdirSync(folderIn(world)).map((name) => {
      const file = join(folderIn(world), name);
      return [name, statSync(file).mtimeMs, world.read(file)];
    });
  const before = files();
  const easel = await world.serve();
  const sessions = await easel.get("/session");
  assert.equal(sessions.length, 3);
  for (const { id } of sessions) {
    await easel.messages(id);
    await easel.state(id);
    await easel.get(`/api/easel/session/${id}/tree`);
  }
  await easel.get("/api/easel/search?q=prompt");
  easel.child.kill();
  await easel.child.exited;
  assert.deepEqual(files(), before);
});
