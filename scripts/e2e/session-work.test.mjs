// What can be done to a session, which must be the same whichever Pi holds it.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { PNG } from "./harness/surface.mjs";
import { textIn, textOf, tool, until, World } from "./harness/world.mjs";

const options = {
  settings: { compaction: { keepRecentTokens: 1 }, retry: { baseDelayMs: 600, maxRetries: 1 } },
  agentFiles: { "prompts/greet.md": "Greet $1 [[say hello $1]]" },
};

const holders = {
  "the terminal": (world) => world.terminal(),
  "a Pi in RPC mode": (world) => world.rpc(),
  async "a worker"(world) {
    const easel = await world.serve();
    return Object.assign(easel, { sessionId: (await easel.post("/session")).id });
  },
};

for (const [name, start] of Object.entries(holders)) {
  describe(`a session held by ${name}`, () => {
    let world, pi, events, S, E;
    before(async () => {
      world = await World.create(options);
      pi = await start(world);
      events = await pi.events();
      [S, E] = [`/session/${pi.sessionId}`, `/api/easel/session/${pi.sessionId}`];
    });
    after(() => world.close());
    const texts = async (session) => (await pi.messages(session)).map(textIn);
    const seen = () =>
      world.model.requests
        .at(-1)
        .messages.filter(({ role }) => role === "user")
        .map(textOf);

    test("reverts, unreverts, leaves reverted turns behind at the next prompt, and moves back to them in its tree", async () => {
      await pi.ask("one");
      await pi.ask("two");
      const messageID = (await pi.messages())[2].info.id;
      assert.deepEqual((await pi.post(`${S}/revert`, { messageID })).revert, { messageID });
      assert.deepEqual(await texts(), ["one", "ok", "two", "ok"]);
      assert.equal((await pi.post(`${S}/unrevert`)).revert, undefined);
      await pi.ask("three");
      assert.deepEqual(seen(), ["one", "two", "three"]);

      await pi.post(`${S}/revert`, { messageID: (await pi.messages())[4].info.id });
      await pi.post(`${S}/revert`, { messageID });
      assert.equal((await texts()).length, 6);
      await pi.ask("other");
      assert.deepEqual(
        [seen(), await texts()],
        [
          ["one", "other"],
          ["one", "ok", "other", "ok"],
        ],
      );
      await events.next("message.removed", (removed) => removed.messageID === messageID);

      const tree = await pi.get(`${E}/tree`);
      assert.deepEqual(
        tree
          .filter(({ role }) => role === "user")
          .map(({ text, active }) => `${text} ${active}`)
          .sort(),
        ["one true", "other true", "three false", "two false"],
      );
      const two = tree.find(({ text }) => text === "two");
      await pi.post(`${E}/tree`, { id: tree.find(({ parentID }) => parentID === two.id).id });
      assert.deepEqual(await texts(), ["one", "ok", "two", "ok"]);
      assert.deepEqual(await (await world.serve()).messages(pi.sessionId), await pi.messages());
      await assert.rejects(pi.post(`${E}/tree`, { id: "nowhere" }), { status: 404 });
    });

    test("forks without moving, and deletes the fork recoverably", async () => {
      await pi.ask("kept in the fork");
      const kept = await texts();
      await pi.ask("left out");
      const messages = await pi.messages();
      const fork = await pi.post(`${S}/fork`, { messageID: messages.at(-2).info.id });
      assert.deepEqual([await texts(fork.id), await pi.messages()], [kept, messages]);
      assert.deepEqual(await texts((await pi.post(`${S}/fork`, { messageID: messages[0].info.id })).id), []);
      await assert.rejects(pi.post(`${S}/fork`, { messageID: "nothing" }), { status: 404 });

      const file = world.sessionFile(fork.id);
      assert.equal(await pi.api("DELETE", `/session/${fork.id}`), true);
      const trash = readdirSync(join(world.agentDir, "easel/trash"), { recursive: true });
      assert.deepEqual([existsSync(file), trash.some((path) => path.endsWith(`${fork.id}.jsonl`))], [false, true]);
      await assert.rejects(pi.get(`/session/${fork.id}`), { status: 404 });
      await pi.ask("a turn, which gives the watcher time to notice");
      assert.equal(
        events.all.filter(({ type, properties }) => type === "session.deleted" && properties.info.id === fork.id)
          .length,
        1,
      );
    });

    test("takes a name, a model, a thinking level, a template and an image", async () => {
      assert.equal((await pi.api("PATCH", S, { title: "Named\nhere" })).title, "Named here");
      assert.equal((await pi.post(`${E}/model`, { thinking: "high" })).thinking, "high");
      await assert.rejects(pi.post(`${E}/model`, { model: { providerID: "scripted", modelID: "none" } }), {
        status: 422,
      });
      assert.equal(textIn(await pi.post(`${S}/command`, { command: "greet", arguments: "Ada" })), "hello Ada");
      assert.equal(world.model.requests.at(-1).reasoning_effort, "high");
      await assert.rejects(pi.post(`${S}/command`, { command: "nothing", arguments: "" }), { status: 404 });

      const url = `data:image/png;base64,${PNG}`;
      await pi.post(`${S}/message`, {
        parts: [
          { type: "text", text: "see" },
          { type: "file", mime: "image/png", url },
        ],
      });
      assert.equal(world.model.requests.at(-1).messages.at(-1).content[1].image_url.url, url);
      assert.equal((await pi.messages()).at(-2).parts[1].url, url);
    });

    test("shows its queue, hands it back on Stop, and leaves nothing armed", async () => {
      await pi.send("[[wait never]]");
      await pi.saying("waiting");
      await assert.rejects(pi.post(`${S}/revert`, { messageID: (await pi.messages())[0].info.id }), { status: 409 });
      await pi.send("later 1", { delivery: "steer" });
      await pi.send("later 2");
      assert.deepEqual(
        (await pi.state()).queue.map(({ text }) => text),
        ["later 1", "later 2"],
      );
      assert.deepEqual(await pi.post(`${E}/stop`), { queued: ["later 1", "later 2"] });
      await pi.ask("[[say after]]");
      assert.deepEqual(seen().slice(-2), ["[[wait never]]", "[[say after]]"]);
      assert.doesNotMatch(
        pi.screen?.().split("\n").slice(-8).join("\n") ?? "",
        /later/,
        "nor is it in the terminal's editor",
      );
    });

    test("takes a steer after the current step, ahead of an earlier follow-up", async () => {
      const asked = world.model.requests.length;
      await pi.send(tool("bash", { command: "until test -e go; do sleep 0.02; done" }));
      await until(async () => (await pi.messages()).at(-1).parts.some(({ state }) => state?.status === "running"));
      await pi.send("afterwards");
      await pi.send("turn left", { delivery: "steer" });
      world.write("go", "");
      await pi.idle();
      const endings = world.model.requests.slice(asked + 1).map(({ messages }) => messages.slice(-2));
      assert.deepEqual(
        endings.map(([before, last]) => [before.role, textOf(last)]),
        [
          ["tool", "turn left"],
          ["assistant", "afterwards"],
        ],
      );
    });

    test("delivers a retried send once, and follow-ups in order", async () => {
      await pi.send("[[wait order]]");
      await Promise.all([1, 2, 3].map(() => pi.send("once", { messageID: "mine" })));
      const reply = pi.ask("[[say last]]");
      await until(async () => (await pi.state()).queue.length === 2);
      world.model.open("order");
      assert.equal(textIn(await reply), "last");
      await pi.send("once", { messageID: "mine" });
      assert.deepEqual((await texts()).slice(-6), [
        "[[wait order]]",
        "waiting ok",
        "once",
        "ok",
        "[[say last]]",
        "last",
      ]);
    });

    test("holds a send during a compaction", async () => {
      for (const text of ["to be", "compacted"]) await pi.ask(text);
      const compacted = pi.post(`${S}/summarize`, { instructions: "wait for summary" });
      await until(async () => (await pi.state()).compacting);
      await pi.send("[[say held]]");
      assert.deepEqual(
        (await pi.state()).queue.map(({ text }) => text),
        ["[[say held]]"],
      );
      world.model.open("summary");
      assert.equal(await compacted, true);
      await pi.idle();
      const last = (await pi.messages()).slice(-4);
      assert.deepEqual(
        last.map(({ info }) => info.kind),
        ["compaction", "compaction", undefined, undefined],
      );
      assert.equal(textIn(last[3]), "held");
    });

    test("is not idle during a retry, and not busy once the model's connection is dead", async () => {
      const fresh = await pi.events();
      assert.equal(textIn(await pi.ask("[[fail 503 1]] [[say recovered]]")), "recovered");
      await fresh.next("session.idle");
      const statuses = fresh.all.flatMap(({ type, properties }) =>
        type === "session.status" ? properties.status.type : [],
      );
      assert.deepEqual(
        statuses.filter((status, i) => status !== statuses[i - 1]),
        ["busy", "retry", "busy", "idle"],
      );

      assert.equal((await pi.ask("[[drop]]")).info.error.name, "APIError");
      assert.equal((await fresh.next("session.error")).error.name, "APIError");
      assert.equal((await pi.get(S)).status, "error");
    });
  });
}
