// A message keeps its notes when the host is slow to answer the pre-step.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { textOf, until, World } from "./harness/world.mjs";

/** Loaded before Easel. It pauses the host just before the pre-step of a prompt that says "pause", and makes a file. */
const pauser = `import { readFileSync, writeFileSync } from "node:fs";
export default (pi) => pi.on("input", ({ text }) => {
  if (!text.includes("pause")) return;
  process.kill(Number(readFileSync("host.pid", "utf8")), "SIGSTOP");
  writeFileSync("paused", "");
});`;

const noteOf = (id, text) => ({
  id,
  comment: `comment ${id}`,
  source: "text",
  resource: { path: "a.txt", display: "a" },
  elements: [{ id: "L1", type: "line", text }],
});

async function start(t) {
  const world = await World.for(t, { files: { "a.txt": "one\n" } });
  const pi = await world.rpc(["-e", world.write("../pauser.ts", pauser)]);
  world.write("host.pid", String(pi.sidecarPid));
  const route = `/api/easel/session/${pi.sessionId}/draft`;
  const received = () => world.model.requests.flatMap(({ messages }) => messages.map(textOf)).join("\n");
  return {
    world,
    pi,
    draft: () => pi.get(route),
    received,
    /** Saves a draft, and returns the function that sends it. */
    async write(text, notes) {
      const { revision } = await pi.api("PUT", route, { revision: (await pi.get(route)).revision, text, notes });
      return () => pi.send(text, { draft: revision });
    },
    /** Resumes the host once a later message from the terminal has given up waiting for it, and has been answered. */
    async resumeHost(beforehand) {
      try {
        await until(() => existsSync(join(world.project, "paused")), "the host to have been paused");
        pi.command({ type: "prompt", message: "meanwhile" });
        await until(() => received().includes("meanwhile") && pi.child.output.includes('"agent_settled"'));
        beforehand?.();
      } finally {
        process.kill(pi.sidecarPid, "SIGCONT");
      }
    },
  };
}

test("a note waits with its message for a paused host, and Pi takes other input meanwhile", async (t) => {
  const { pi, draft, received, write, resumeHost } = await start(t);
  const send = await write("pause [[say done]]", [noteOf("n", "the noted line")]);
  await Promise.all([send(), resumeHost()]);
  await pi.saying("done");
  await pi.idle();
  assert.match(received(), /@"a · 1 element" comment n\n\npause.*the noted line/s);
  const { info } = (await pi.messages()).at(-2);
  assert.deepEqual([info.selections[0].note, info.selectionDropped], [1, undefined]);
  assert.deepEqual((await draft()).notes ?? [], []);
});

test("Stop ends a prompt that has waited for a paused host, and its note is in exactly one place", async (t) => {
  const { pi, draft, write, resumeHost } = await start(t);
  const send = await write("pause [[wait never]]", [noteOf("n", "the noted line")]);
  let stopping;
  const stop = () => {
    stopping = pi.post(`/api/easel/session/${pi.sessionId}/stop`);
  };
  await Promise.allSettled([send(), resumeHost(stop)]);
  await stopping;
  await pi.idle();
  // The host finds the pre-step and the Stop waiting together, so either may come first.
  const places = async () => [
    ...((await draft()).notes ?? []),
    ...(await pi.messages()).flatMap(({ info }) => info.selections ?? []),
  ];
  await until(async () => (await places()).length === 1, "the note to be in the draft or in the transcript");
});

test("200 notes of 14 MB all go with their message", async (t) => {
  const { pi, draft, received, write } = await start(t);
  const notes = Array.from({ length: 200 }, (_, i) => noteOf(`n${i}`, "x".repeat(70_000)));
  await (await write("[[say done]]", notes))();
  await pi.saying("done");
  await pi.idle();
  assert.equal(received().match(/<surface-note /g).length, 200);
  assert.equal((await pi.messages())[0].info.selections.length, 200);
  assert.deepEqual((await draft()).notes ?? [], []);
});
