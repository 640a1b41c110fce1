// The event stream loses and repeats nothing, through dropped connections and slow clients.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Assembly, seeded } from "./harness/assemble.mjs";
import { textIn, tool, until, World } from "./harness/world.mjs";

/** A client that can drop its connection and resume it. */
async function resumingClient(pi) {
  const streams = [await pi.events()];
  return {
    async reconnect() {
      const old = streams.at(-1);
      old.close();
      await old.ended;
      streams.push(await pi.events(old.all.at(-1).id));
      assert.equal(streams.at(-1).connected.resumed, true);
    },
    /** Applies all that has happened so far. */
    async play(assembly) {
      const { headers } = await pi.fetch("GET", `/session/${pi.sessionId}/message?limit=1`);
      const all = () => streams.flatMap((stream) => stream.all);
      await until(() => all().some(({ id }) => id === headers.get("x-event-id")));
      for (const event of all()) assembly.apply(event);
      return assembly.messages;
    },
  };
}

for (const seed of [1, 2]) {
  test(`what clients assemble from events equals what a restarted sidecar reads (seed ${seed})`, async (t) => {
    const random = seeded(seed * 7919);
    const settings = { compaction: { keepRecentTokens: 1 }, retry: { baseDelayMs: 1, maxRetries: 1 } };
    const world = await World.for(t, { settings });
    const pi = await world.rpc();
    const S = `/session/${pi.sessionId}`;
    const client = await resumingClient(pi);
    const assemblies = [new Assembly(pi.sessionId)];
    const throughTheFile = await (await world.serve()).events();
    const bash = (command) => tool("bash", { command });
    const prompts = [
      "[[say plain \u2028 画布]]",
      "[[think hmm]] [[stream 20 2]]",
      `${bash("echo a; sleep 0.05; echo b")} ${bash("exit 3")} [[stream 5 1]]`,
      `[[think look]] ${tool("read", { path: "missing" })} [[then nothing {} ]]`,
      "[[fail 400]]",
      "[[drop]]",
    ];
    const prompt = () =>
      pi.send(`${random(1e6)} ${prompts[random(prompts.length)]}`, { delivery: ["steer", "followUp"][random(2)] });
    const whenIdle = (action) => async () => {
      await pi.idle();
      const messages = await pi.messages();
      // Pi refuses some of these, such as a second compaction in a row, which must change nothing.
      await action(messages[random(messages.length)].info).catch((error) => assert.equal(error.status, 422));
    };
    const actions = [
      ...Array(5).fill(prompt),
      () => pi.post(`${S}/abort`),
      () => client.reconnect(),
      async () => assemblies.push(await Assembly.fetch(pi)),
      async () => assemblies.push(await Assembly.fetch(pi)),
      whenIdle(({ id }) => pi.post(`${S}/revert`, { messageID: id })),
      whenIdle(() => pi.post(`${S}/unrevert`)),
      whenIdle(() => pi.post(`${S}/summarize`)),
      whenIdle(async () => {
        const id = `bash-${random(1e6)}`;
        pi.command({ id, type: "bash", command: "echo direct" });
        await until(() => pi.child.output.includes(`"id":"${id}","type":"response"`));
      }),
    ];

    await pi.ask("first");
    for (let step = 0; step < 80; step++) {
      await actions[random(actions.length)]();
      await sleep(random(30)); // lands the next action at varying points of a reply
    }
    await pi.ask("[[say last]]");

    const stored = await (await world.serve()).messages(pi.sessionId);
    assert.ok(assemblies.length > 5 && world.entries(pi.sessionId).length > 50);
    for (const assembly of assemblies) assert.deepEqual(await client.play(assembly), stored);
    await throughTheFile.next("message.part.updated", ({ id }) => id === stored.at(-1).parts.at(-1).id);
    const followed = new Assembly(pi.sessionId);
    for (const event of throughTheFile.all) followed.apply(event);
    assert.deepEqual(followed.messages, stored, "as followed by another sidecar");
    const ids = stored.map(({ info }) => info.id);
    assert.deepEqual(ids, [...new Set(ids)].sort());
  });
}

test("a soak of disconnects, aborts and reloads loses and doubles nothing, and leaks nothing", async (t) => {
  const world = await World.for(t);
  const pi = await world.terminal();
  const client = await resumingClient(pi);
  const random = seeded(11);
  const sent = [];
  const rounds = Number(process.env.EASEL_SOAK_ROUNDS ?? 40);
  // One connection per request, so that the count of goroutines is the sidecar's own.
  const { fetch } = pi;
  pi.fetch = (method, path, body, init = {}) =>
    fetch.call(pi, method, path, body, { ...init, headers: { connection: "close", ...init.headers } });

  async function soak() {
    for (let round = 0; round < rounds; round++) {
      const text = `prompt ${sent.length} [[stream 10 2]]`;
      sent.push(text);
      await Promise.all([pi.send(text, { messageID: text }), pi.send(text, { messageID: text })]);
      await pi
        .fetch("GET", `/api/data-canvas/ops?sessionId=${pi.sessionId}&clientId=${random(3)}`, undefined, {
          signal: AbortSignal.timeout(5),
        })
        .catch(() => {});
      if (random(2)) await client.reconnect();
      if (random(3) === 0) await pi.post(`/session/${pi.sessionId}/abort`);
      await pi.idle();
      if (round % 20 === 10) {
        pi.type("/reload");
        await pi.sees(/Reloaded[^\n]*\s*─/);
      }
    }
    return pi.get("/api/easel/runtime");
  }
  const [warm, end] = [await soak(), await soak()];

  const stored = await pi.messages();
  assert.deepEqual(
    stored.map(textIn).filter((text) => text.startsWith("prompt")),
    sent,
  );
  assert.deepEqual(await client.play(new Assembly(pi.sessionId)), stored);
  await until(
    async () => (await pi.get("/api/easel/runtime")).goroutines <= warm.goroutines,
    "goroutines to return to their level",
  );
  // The feed keeps up to 4 MB of events for clients that resume.
  assert.ok(end.heapBytes - warm.heapBytes < 5 << 20, `the heap grew from ${warm.heapBytes} to ${end.heapBytes}`);
  t.diagnostic(JSON.stringify({ warm, end }));
});
