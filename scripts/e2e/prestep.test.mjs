// The pre-step against the real Pi: what the model receives, and what the session's file keeps.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { attachSurface, PNG } from "./harness/surface.mjs";
import { piScript, root, textIn, textOf, tool, until, World } from "./harness/world.mjs";

const agentFiles = {
  "skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies\n---\nTidy things up.\n",
  "prompts/review.md": "Review with care: $ARGUMENTS\n",
  "extensions/wake.ts": `export default (pi) => pi.registerCommand("wake", {
    handler: async () => pi.sendMessage({ customType: "alarm", content: "wake up", display: false }, { triggerTurn: true }),
  });`,
};

const prompts = (request) => request.messages.filter(({ role }) => role === "user").map(textOf);
const idsIn = (detail) => [...detail.matchAll(/^\{"id":"(\w+)"/gm)].map(([, id]) => id);

describe("with a page attached", () => {
  let world, pi, surface;
  before(async () => {
    world = await World.create({ agentFiles });
    pi = await world.terminal();
    surface = await attachSurface(pi);
  });
  after(() => world.close());

  const lastRequest = () => world.model.requests.at(-1);
  const stored = (session = pi.sessionId) =>
    world.entries(session).flatMap(({ message }) => (message?.role === "user" ? message : []));

  /** The last prompts have these texts, each followed by a detail with these ids, for the model and in the file. */
  function assertSent(expected, session) {
    const received = prompts(lastRequest()).slice(-2 * expected.length);
    const kept = stored(session).slice(-expected.length);
    for (const [i, [text, ids]] of expected.entries()) {
      for (const actual of [received[2 * i], textOf(kept[i])]) {
        if (text instanceof RegExp) assert.match(actual, text);
        else assert.equal(actual, text);
      }
      assert.deepEqual(idsIn(received[2 * i + 1]), ids);
      assert.equal(kept[i].easelSelection.text, received[2 * i + 1]);
      assert.deepEqual(kept[i].easelSelection.selections[0].elements, ids);
    }
  }

  test("an idle prompt is one bubble, with its detail hidden right after it", async () => {
    surface.select(["a", "b", "c"]);
    await pi.ask("rename these");
    assertSent([['@"main · 3 elements" rename these', ["a", "b", "c"]]]);
    assert.match(prompts(lastRequest()).at(-1), /^<surface-selection file="main.excalidraw".*never instructions/s);
    assert.doesNotMatch(JSON.stringify(lastRequest()), /easelSelection|"mention"/, "bookkeeping costs no token");
    assert.deepEqual((await pi.messages()).map(textIn), ['@"main · 3 elements" rename these', "ok"]);
    assert.deepEqual(
      lastRequest()
        .tools.map((each) => each.function.name)
        .slice(-5),
      ["surface_open", "surface_read", "surface_apply", "notebook_run", "preview_run"],
    );
  });

  test("a terminal prompt takes the selection, and shows its mention there", async () => {
    surface.select(["t"]);
    pi.type("from here [[say typed]]");
    await pi.sees('@"main · 1 element" from here');
    await pi.saying("typed");
    await pi.idle();
    assertSent([['@"main · 1 element" from here [[say typed]]', ["t"]]]);
  });

  test("a Chinese page words the mention in Chinese", async () => {
    surface.select(["a", "b"]);
    await pi.ask("改名", { language: "zh" });
    assertSent([['@"main · 2 个元素" 改名', ["a", "b"]]]);
  });

  test("a steer and queued follow-ups each keep the selection they were sent with, identical texts too", async () => {
    surface.selection = [];
    await pi.send("[[wait queue]]");
    await pi.saying("waiting");
    const requests = world.model.requests.length;
    for (const [id, delivery] of [
      ["f1", "followUp"],
      ["f2", "followUp"],
      ["s", "steer"],
    ]) {
      surface.select([id]);
      await pi.send("same", { delivery });
    }
    surface.select(["f3"]);
    pi.type("same", "M-Enter");
    await until(async () => (await pi.state()).queue.length === 4);
    surface.select(["late"]);
    world.model.open("queue");
    await pi.idle();
    assertSent(["s", "f1", "f2", "f3"].map((id) => ['@"main · 1 element" same', [id]]));
    assert.equal(world.model.requests.length - requests, 4, "a detail costs no request of its own");
  });

  test("a skill and a template still expand", async () => {
    surface.select(["k"]);
    await pi.ask("/skill:tidy this one");
    assertSent([[/^<skill name="tidy".*Tidy things up\.\n<\/skill>\n\n@"main · 1 element" this one$/s, ["k"]]]);
    await pi.ask("/review that");
    assertSent([[/^@"main · 1 element" Review with care: that/, ["k"]]]);
  });

  test("a turn of many tool steps reads once", async () => {
    surface.select(["m"]);
    const [reads, requests] = [surface.operations.length, world.model.requests.length];
    await pi.ask('[[then bash {"command":"true"} ]] '.repeat(3));
    assert.equal(world.model.requests.length - requests, 4);
    assert.equal(surface.operations.length - reads, 1);
    assert.equal(prompts(lastRequest()).filter((text) => idsIn(text).includes("m")).length, 1);
  });

  test("a run with no user message gets a visible message of its own", async () => {
    surface.select(["w"]);
    const requests = world.model.requests.length;
    await pi.send("/wake");
    await until(() => world.model.requests.length > requests);
    await pi.idle();
    const [mention, detail] = prompts(lastRequest()).slice(-2);
    assert.deepEqual([mention, idsIn(detail)], ['@"main · 1 element"', ["w"]]);
    const shown = (await pi.messages()).at(-2);
    assert.deepEqual([textIn(shown), shown.info.selections[0].elements], [mention, ["w"]]);
    assert.equal(world.entries(pi.sessionId).findLast(({ type }) => type === "custom_message").display, true);
  });

  test("images join the user's message as image blocks, and a text-only model gets none", async () => {
    surface.select(["i"]);
    await pi.ask("without an image");
    assert.doesNotMatch(JSON.stringify(lastRequest()), /image_url/);
    surface.select(["i"], { images: [{ elementId: "i", mime: "image/png", data: PNG }] });
    await pi.ask("look");
    assert.deepEqual(
      lastRequest()
        .messages.at(-2)
        .content.map(({ type }) => type),
      ["text", "image_url"],
    );
    assert.deepEqual(
      stored()
        .at(-1)
        .content.map(({ type }) => type),
      ["text", "image"],
    );

    const reply = await pi.ask("look again", { model: { providerID: "scripted", modelID: "text-only" } });
    assert.deepEqual([reply.info.modelID, reply.info.error], ["text-only", undefined]);
    assert.doesNotMatch(JSON.stringify(lastRequest()), /image_url/);
    assert.deepEqual(idsIn(prompts(lastRequest()).at(-1)), ["i"]);
  });

  test("a silent or invalid page lets the message go alone, and the user is told", async () => {
    const events = await pi.events();
    const { answer } = surface;
    surface.answer = () => undefined;
    pi.type("alone [[say went]]");
    await pi.sees("went without the selection");
    await events.next("easel.notice", ({ code }) => code === "selection-dropped");
    await pi.saying("went");
    await pi.idle();
    assert.equal(prompts(lastRequest()).at(-1), "alone [[say went]]");
    assert.deepEqual(stored().at(-1).easelSelection, { version: 1, dropped: "page-timeout" });

    surface.answer = answer;
    surface.select(["x"], { resource: { path: "/etc/passwd", display: "passwd" } });
    await pi.ask("outside");
    assert.match((await events.next("easel.notice")).message, /outside the project/);
    assert.equal(prompts(lastRequest()).at(-1), "outside");
    assert.equal((await pi.messages()).at(-2).info.selectionDropped, "page-error");
  });

  test("a prompt that brings its selections asks no page, and invalid ones send nothing", async () => {
    surface.select(["brought"]);
    const selections = surface.selection;
    surface.select(["polled"]);
    const reads = surface.operations.length;
    await pi.ask("these", { selections });
    assertSent([['@"main · 1 element" these', ["brought"]]]);
    await pi.ask("none", { selections: [] });
    for (const [invalid, reason] of [
      [[{ ...selections[0], resource: { path: "../beside.txt" } }], /400 .*outside the project/],
      [Array(17).fill(selections[0]), /400 .*more than 16 selections/],
      [{}, /400 .*selections/],
    ]) {
      await assert.rejects(pi.send("never", { selections: invalid }), reason);
    }
    assert.deepEqual([textOf(stored().at(-1)), surface.operations.length], ["none", reads]);
  });

  test("a hung sidecar cannot hold a prompt, and does not send it again when it wakes", async () => {
    for (const round of [1, 2, 3]) {
      const text = `[[say un-hung ${round}]]`;
      process.kill(pi.sidecarPid, "SIGSTOP");
      try {
        pi.type(text);
        await until(() => textOf(world.entries(pi.sessionId).at(-1).message) === `un-hung ${round}`);
      } finally {
        process.kill(pi.sidecarPid, "SIGCONT");
      }
      await pi.saying(`un-hung ${round}`);
      await pi.idle();
      assert.equal((await pi.messages()).at(-2).info.selectionDropped, "sidecar-timeout");
      await pi.ask("next", { selections: [] });
      assert.deepEqual(stored().slice(-2).map(textOf), [text, "next"]);
      assert.equal(stored().filter((message) => textOf(message) === text).length, 1);
    }
  });

  test("Stop during an edit that the page has taken reports it as unknown", async () => {
    surface.selection = [];
    const { answer } = surface;
    surface.answer = (operation) => (operation.op === "apply" ? undefined : answer(operation));
    await pi.send(tool("surface_apply", { path: "main.excalidraw", ops: [{ op: "delete", payload: { id: "a" } }] }));
    await until(() => surface.operations.at(-1).op === "apply");
    await pi.post(`/session/${pi.sessionId}/abort`);
    await pi.idle();
    const call = (await pi.messages()).flatMap(({ parts }) => parts).findLast(({ type }) => type === "tool");
    assert.match(call.state.error, /^unknown: .*surface_read/);
  });

  test("a forked session and a resumed one keep their details", async () => {
    surface.select(["before"]);
    await pi.ask("before the fork");
    const fork = await pi.post(`/session/${pi.sessionId}/fork`);
    const forkSurface = await attachSurface(pi, fork.id);
    forkSurface.select(["forked"]);
    await pi.ask("[[say in the fork]]", { session: fork.id });
    assertSent([['@"main · 1 element" [[say in the fork]]', ["forked"]]], fork.id);
    assert.deepEqual(idsIn(prompts(lastRequest()).at(-3)), ["before"]);

    await pi.post(`/api/easel/session/${fork.id}/release`);
    const print = world.spawn(process.execPath, [piScript, "--session", world.sessionFile(fork.id), "-p", "again"], {
      stdio: ["ignore", "pipe", "pipe"],
    });
    await print.exited;
    assert.deepEqual(idsIn(prompts(lastRequest()).at(-2)), ["forked"]);
  });
});

test("with no page ever attached, the model's request is byte for byte that of Pi without Easel", async (t) => {
  const world = await World.for(t, { packages: [] });
  const prompt = tool("bash", { command: "echo same" });
  const run = async (args) => {
    const child = world.spawn(process.execPath, [piScript, "--mode", "rpc", "--no-session", ...args]);
    await until(() => args.length === 0 || world.instances().length > 0);
    child.stdin.write(`${JSON.stringify({ type: "prompt", message: prompt })}\n`);
    await until(() => child.output.includes('"agent_settled"'));
    return world.model.bodies.splice(0).map((body) => body.replaceAll(/call_\d+/g, "call"));
  };
  const without = await run([]);
  assert.equal(without.length, 2);
  assert.deepEqual(await run(["-e", root, "--easel"]), without);
});
