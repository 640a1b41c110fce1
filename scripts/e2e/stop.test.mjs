// What becomes of a prompt when another extension holds it, or when Pi hangs, quits or cannot save.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, rmSync, statSync } from "node:fs";
import { describe, test } from "node:test";
import { PageDriver } from "./harness/driver.mjs";
import { PNG } from "./harness/surface.mjs";
import { alive, root, textIn, tool, until, World } from "./harness/world.mjs";

/** Its input hook holds "hold NAME" until the project has a file NAME, swallows "swallow", and asks about "ask". */
const meddling = `
import { existsSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
export default function (pi) {
  pi.on("input", async ({ text }, ctx) => {
    const [verb, name] = text.split(" ");
    if (verb === "swallow") return { action: "handled" };
    if (verb === "ask") await ctx.ui.confirm("Send it?", "");
    if (verb !== "hold") return;
    writeFileSync(name + ".held", "");
    while (!existsSync(name)) await sleep(20);
    writeFileSync(name + ".released", "");
  });
  pi.on("session_before_compact", async () => {
    while (existsSync("compaction-waits")) await sleep(20);
  });
  const define = (name, execute) =>
    pi.registerTool({ name, label: name, description: name, parameters: { type: "object", properties: {} }, execute });
  define("deaf", () => (writeFileSync("deaf", ""), new Promise(() => {})));
  define("spin", () => { writeFileSync("spin", ""); for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); });
}`;

/** Adds to a client what these tests ask of its session. */
function inspect(client) {
  const { world } = client;
  const path = `/api/easel/session/${client.sessionId}`;
  return Object.assign(client, {
    stop: () => client.post(`${path}/stop`),
    withdraw: (id) => client.post(`${path}/withdraw`, { id }),
    draft: async () => (await client.get(`${path}/draft`)).text,
    prompts: async () => (await client.messages()).filter(({ info }) => info.role === "user").map(textIn),
    stateHas: (field) => until(async () => (await client.state())[field], `the state to have ${field}`),
    queued: (count) => until(async () => (await client.state()).queue.length === count, `${count} queued`),
    exists: (name) => until(() => existsSync(`${world.project}/${name}`), name),
    async startRun(gate = "never") {
      await client.send(`[[wait ${gate}]]`);
      await client.saying("waiting");
    },
  });
}

async function terminal(t, { order = (hook) => ["-e", root, "-e", hook], settings } = {}) {
  const world = await World.for(t, { settings });
  return inspect(await world.terminal(order(world.write("../meddling.ts", meddling))));
}

async function worker(t) {
  const world = await World.for(t, { agentFiles: { "extensions/meddling.ts": meddling } });
  const easel = await world.serve();
  easel.sessionId = (await easel.post("/session")).id;
  return inspect(easel);
}

const holders = {
  "a terminal whose hook runs after ours": terminal,
  "a terminal whose hook runs before ours": (t) => terminal(t, { order: (hook) => ["-e", hook, "-e", root] }),
  "a worker": worker,
};

describe("with another extension's input hook", { concurrency: true }, () => {
  for (const [name, start] of Object.entries(holders)) {
    test(`in ${name}, a held prompt runs once or returns to the draft`, async (t) => {
      const pi = await start(t);
      const { world } = pi;

      await pi.send("hold slow", { messageID: "msg_slow" });
      await pi.send("hold slow", { messageID: "msg_slow" });
      assert.deepEqual(
        (await pi.stateHas("unconfirmed")).map(({ text }) => text),
        ["hold slow"],
      );
      await pi.ask("overtakes");
      world.write("slow", "");
      await until(async () => (await pi.prompts()).length === 2);
      await pi.idle();
      await pi.send("hold slow", { messageID: "msg_slow" });
      assert.equal((await pi.state()).unconfirmed, undefined);

      const idle = pi.send("hold idle").catch((error) => error);
      await pi.exists("idle.held");
      assert.deepEqual(await pi.stop(), { queued: ["hold idle"] });
      await idle;
      world.write("idle", "");
      await pi.exists("idle.released");

      await pi.startRun();
      const busy = pi.send("hold busy").catch((error) => error);
      await pi.exists("busy.held");
      assert.deepEqual(await pi.stop(), { queued: ["hold busy"] });
      await busy;
      world.write("busy", "");
      await pi.exists("busy.released");

      const asking = pi.send("ask first").catch((error) => error);
      await until(async () => (await pi.get("/question")).length);
      assert.deepEqual(await pi.stop(), { queued: ["ask first"] });
      await asking;

      await pi.ask("[[say last]]");
      assert.deepEqual(await pi.prompts(), ["overtakes", "hold slow", "[[wait never]]", "[[say last]]"]);
      assert.equal(await pi.draft(), "ask first\n\nhold busy\n\nhold idle");
    });
  }

  test("a swallowed prompt is unconfirmed, and can be taken back", async (t) => {
    const pi = await terminal(t);
    await pi.send("swallow this");
    const [{ id }] = await pi.stateHas("unconfirmed");
    await pi.withdraw(id);
    assert.equal(await pi.draft(), "swallow this");
    assert.equal((await pi.state()).unconfirmed, undefined);
  });
});

describe("when Pi does not stop", { concurrency: true }, () => {
  test("a second Stop ends a worker, and the session goes on", async (t) => {
    const pi = await worker(t);
    for (const name of ["deaf", "spin"]) {
      await pi.send(tool(name, {}));
      await pi.exists(name);
      const { pid } = (await pi.get(`/session/${pi.sessionId}`)).holder;
      await pi.post(`/session/${pi.sessionId}/abort`);
      assert.equal((await pi.stop()).stuck, "worker");
      assert.ok(alive(pid));
      assert.equal((await pi.stop()).stuck, undefined);
      await until(() => !alive(pid));
      await pi.idle();
    }
    assert.equal(textIn(await pi.ask("[[say again]]")), "again");
    assert.deepEqual(await pi.prompts(), [tool("deaf", {}), tool("spin", {}), "[[say again]]"]);
  });

  test("a suspended terminal is said not to answer, and is never killed", async (t) => {
    const world = await World.for(t);
    const pi = inspect(await world.rpc());
    await pi.startRun();
    process.kill(pi.pid, "SIGSTOP");
    for (const { stuck, message } of [await pi.stop(), await pi.stop(), await pi.stop()]) {
      assert.equal(stuck, "terminal");
      assert.match(message, /not answering/);
    }
    process.kill(pi.pid, "SIGCONT");
    await pi.idle();
    assert.equal((await pi.state()).stuck, undefined);
    assert.equal(textIn(await pi.ask("[[say again]]")), "again");
  });
});

test("a note stays in the draft when a terminal's message cannot wait for a paused host", async (t) => {
  const pi = await terminal(t);
  const route = `/api/easel/session/${pi.sessionId}/draft`;
  const resource = { path: `${pi.world.project}/a.go` };
  const note = { id: "n", comment: "rename this", source: "text", resource, elements: [{ id: "1", type: "line" }] };
  await pi.api("PUT", route, { text: "", revision: 0, notes: [note] });
  process.kill(pi.sidecarPid, "SIGSTOP");
  try {
    pi.type("[[say first]]");
    await until(() => pi.world.model.requests.length === 1);
  } finally {
    process.kill(pi.sidecarPid, "SIGCONT");
  }
  await pi.saying("first");
  await pi.idle();
  await until(async () => (await pi.get(route)).notes?.length === 1, "the note in the draft");
  pi.type("[[say second]]");
  await pi.saying("second");
  const [first, second] = await pi.prompts();
  assert.equal(first, "[[say first]]");
  assert.match(second, /rename this/);
  assert.equal((await pi.get(route)).notes, undefined);
});

describe("a queued prompt", { concurrency: true }, () => {
  test("goes to the terminal's editor on Escape, and to the draft on /quit", async (t) => {
    const pi = await terminal(t);
    const host = inspect(Object.assign(await pi.world.serve(), { sessionId: pi.sessionId }));
    await pi.startRun();
    await pi.send("escaped");
    await pi.queued(1);
    pi.keys("Escape");
    await pi.idle();
    await pi.queued(0);
    assert.equal(await pi.draft(), "");
    await pi.sees(/^ ?escaped\s*$/m);
    pi.keys("C-c");

    await pi.startRun();
    await pi.send("from the page");
    pi.type("from the terminal", "M-Enter");
    await pi.queued(2);
    pi.type("/quit");
    await until(() => !alive(pi.pid));
    await until(host.draft, "a draft");
    assert.equal(await host.draft(), "from the page\n\nfrom the terminal");
    assert.deepEqual(await host.prompts(), ["[[wait never]]", "[[wait never]]"]);
  });

  test("with an image goes to the draft on Escape, whole, and the others to the editor", async (t) => {
    const pi = await terminal(t);
    await pi.startRun();
    const image = { type: "file", mime: "image/png", url: `data:image/png;base64,${PNG}` };
    await pi.send("plain");
    await pi.post(`/session/${pi.sessionId}/prompt_async`, { parts: [{ type: "text", text: "pictured" }, image] });
    await pi.queued(2);
    pi.keys("Escape");
    await pi.sees(/went back to Easel's composer/);
    await pi.idle();
    const { text, images } = await pi.get(`/api/easel/session/${pi.sessionId}/draft`);
    assert.deepEqual([text, images.map(({ url }) => url)], ["pictured", [image.url]]);
    pi.keys("Enter");
    await until(async () => (await pi.prompts()).length === 2);
    assert.deepEqual(await pi.prompts(), ["[[wait never]]", "plain"]);
  });

  test("gives its selection back to the chip on Stop and on Escape, whoever sent it", async (t) => {
    const pi = await terminal(t);
    pi.world.write("a.txt", "pointed\n");
    const page = await pi.page();
    const user = await new PageDriver(pi.world, pi, page).ready();
    const chipIs = (sent) => user.chip.and(page.locator(`[data-sent=${sent}]`)).waitFor();
    await pi.startRun();
    await (await user.open("a.txt")).getByText("pointed").dblclick({ position: { x: 10, y: 5 } });
    await chipIs(false);
    await user.composer.fill("from the page");
    await user.composer.press("Enter");
    await pi.queued(1);
    await chipIs(true);
    await pi.stop();
    await chipIs(false);

    await pi.idle();
    await pi.startRun(); // this takes the selection, so it is made again
    await page.getByRole("button", { name: /^Include the selection/ }).click();
    pi.type("from the terminal");
    await pi.queued(1);
    await chipIs(true);
    pi.keys("Escape");
    await chipIs(false);
    await pi.idle();
    pi.keys("Enter");
    await until(async () => (await pi.prompts()).length === 3);
    assert.equal((await pi.prompts())[2], '@"a.txt:1 · 1 element" from the terminal');
    await chipIs(true);
  });

  test("returns to the draft when its worker's sidecar is killed", async (t) => {
    const pi = await worker(t);
    await pi.startRun();
    await pi.send("queued");
    pi.child.kill("SIGKILL");
    const next = inspect(Object.assign(await pi.world.serve(), { sessionId: pi.sessionId }));
    assert.equal(await until(next.draft, "a draft"), "queued");
    assert.deepEqual(await next.prompts(), ["[[wait never]]"]);
  });

  test("is shown while Pi compacts to make room for it", async (t) => {
    const pi = await terminal(t, { settings: { compaction: { keepRecentTokens: 1, reserveTokens: 127_950 } } });
    pi.world.model.failSummaries();
    await pi.ask("[[say fills the context]]");
    const gate = pi.world.write("compaction-waits", "");
    pi.type("needs room");
    await pi.queued(1);
    const { compacting, queue } = await pi.state();
    assert.deepEqual([compacting, queue[0].text], [true, "needs room"]);
    rmSync(gate);
    await pi.queued(0);
    await pi.idle();
    assert.deepEqual([await pi.prompts(), await pi.draft()], [["[[say fills the context]]", "needs room"], ""]);
  });

  test("with another model leaves the run that is under way on its own", async (t) => {
    const pi = await terminal(t);
    await pi.send(`${tool("bash", { command: "touch began; until [ -e go ]; do sleep 0.05; done" })}`);
    await pi.exists("began");
    const { model } = await pi.state();
    await pi.send("later", { model: { ...model, modelID: "text-only" } });
    pi.world.write("go", "");
    await until(() => pi.world.model.requests.length === 3);
    assert.deepEqual(
      pi.world.model.requests.map(({ model }) => model),
      ["sees", "sees", "text-only"],
    );
  });
});

describe("a conversation that is not being saved", { concurrency: true }, () => {
  test("says so when its file is deleted, and stays readable", async (t) => {
    const pi = await terminal(t);
    await pi.ask("first");
    rmSync(pi.world.sessionFile(pi.sessionId));
    assert.match(await pi.stateHas("unsaved"), /deleted/);
    await pi.ask("second");
    assert.deepEqual(await pi.prompts(), ["first", "second"]);
  });

  test("says so when Pi cannot write, and keeps the prompt", { skip: process.platform !== "linux" }, async (t) => {
    const pi = await worker(t);
    await pi.ask("first");
    const { pid } = (await pi.get(`/session/${pi.sessionId}`)).holder;
    const { size } = statSync(pi.world.sessionFile(pi.sessionId));
    execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${size}`]);
    await pi.send("second").catch(() => {});
    assert.match(await pi.stateHas("unsaved"), /could not write/);
    assert.equal(await pi.draft(), "second");
  });
});
