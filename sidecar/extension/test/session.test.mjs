import assert from "node:assert/strict";
import { once } from "node:events";
import { PassThrough } from "node:stream";
import { test } from "node:test";
import { toolLimits } from "../flags.ts";
import { openWire, UNANSWERED } from "../wire.ts";
import { startPi } from "./fake-pi.mjs";

const userMessage = (text) => ({ role: "user", content: [{ type: "text", text }], timestamp: Date.now() });
const selecting = { "agent/pre-step": ({ text }) => ({ mention: `@"${text}"`, detail: { text: `rows of ${text}` } }) };

test("initialize carries Pi's tool limits, and tells an empty list of tools from none", () => {
  const limits = (...args) => JSON.parse(JSON.stringify(toolLimits(args)));
  assert.deepEqual(limits("--model", "x", "--", "--no-tools"), {});
  assert.deepEqual(limits("--tools", ""), { tools: [] });
  assert.deepEqual(limits("-t", "read, ls", "-xt", "ls", "-nt", "-nbt", "--no-mcp"), {
    tools: ["read", "ls"],
    excludeTools: ["ls"],
    noTools: true,
    noBuiltinTools: true,
    noMcp: true,
  });
});

test("a request for another session or an unknown method is refused", async (t) => {
  const pi = await startPi(t);
  await assert.rejects(pi.serve("session/abort", { sessionId: "old" }), /moved to another session/);
  await assert.rejects(pi.serve("toString"), /no method toString/);
  assert.equal(pi.aborts, 0);
});

test("a reply is relayed as deltas, and again to a sidecar that restarts in the middle of it", async (t) => {
  const pi = await startPi(t);
  const message = { provider: "scripted", model: "plain", timestamp: 1 };
  await pi.emit("message_start", { message: { role: "assistant", ...message } });
  const partial = { content: [{ type: "text", text: "Hello, and more" }] };
  await pi.emit("message_update", {
    assistantMessageEvent: { type: "text_delta", contentIndex: 0, delta: "Hello", partial },
  });
  const events = [
    { sessionId: "s1", type: "reply_start", message },
    { sessionId: "s1", type: "delta", index: 0, delta: "Hello" },
  ];
  assert.deepEqual(pi.told("session/event"), events);
  pi.connect();
  assert.deepEqual(pi.told("session/event"), events);
  await pi.emit("message_end");
  pi.connect();
  assert.deepEqual(pi.told("session/event"), []);
});

test("each queued message gets the selection that was read when it was sent", async (t) => {
  const pi = await startPi(t, { answers: selecting });
  await pi.emit("input", { text: "later", streamingBehavior: "followUp" });
  await pi.emit("input", { text: "sooner", streamingBehavior: "steer" });
  const messages = [userMessage("sooner"), userMessage("later")];
  for (const message of messages) await pi.emit("message_start", { message });
  const request = await pi.emit("context_with_system", { messages });
  assert.deepEqual(
    request.messages.map(({ content }) => content[0].text ?? content),
    ['@"sooner" sooner', "rows of sooner", '@"later" later', "rows of later"],
  );
  assert.equal(await pi.emit("context_with_system", { messages: [userMessage("plain")] }), undefined);
});

test("a mention follows a skill, which Pi recognises only at the start", async (t) => {
  const pi = await startPi(t, { answers: selecting });
  await pi.emit("input", { text: "x" });
  const message = userMessage('<skill name="tidy">\nBe neat.\n</skill>\n\nplease');
  await pi.emit("message_start", { message });
  assert.equal(message.content[0].text, '<skill name="tidy">\nBe neat.\n</skill>\n\n@"x" please');
});

test("a refused prompt returns to the terminal's editor, and not to the page", async (t) => {
  const pi = await startPi(t, { answers: { "agent/pre-step": () => ({ refused: true }) } });
  assert.deepEqual(await pi.emit("input", { text: "mine" }), { action: "handled" });
  assert.deepEqual([pi.terminal.shown.at(-1), pi.told("ui/editor-text")], [["setEditorText", "mine"], []]);
});

test("a send says what Pi did with the prompt", async (t) => {
  const pi = await startPi(t);
  pi.api.sendUserMessage = async ([{ text }], { deliverAs }) => {
    await pi.emit("input", { text, streamingBehavior: pi.busy ? deliverAs : undefined });
    pi.busy = true;
    await pi.emit("agent_start");
  };
  const send = async (text) =>
    (await pi.serve("sendUserMessage", { inputId: text, text, delivery: "steer" })).disposition;
  assert.equal(await send("first"), "started");
  assert.equal(await send("second"), "queued");
  await pi.emit("session_before_compact");
  assert.equal(await send("third"), "deferred");

  pi.busy = false;
  pi.ctx.model = { provider: "unknown", id: "unknown" };
  await assert.rejects(send("fourth"), /Pi has no model/);
});

test("a session ends at /new, but not at /reload", async (t) => {
  for (const [reason, ended] of Object.entries({ new: [{ sessionId: "s1" }], reload: [] })) {
    const pi = await startPi(t);
    await pi.emit("session_shutdown", { reason });
    assert.deepEqual(pi.told("session/ended"), ended);
  }
});

test("the wire joins split lines, keeps U+2028 and skips garbage", async () => {
  const [input, output] = [new PassThrough(), new PassThrough()];
  openWire(input, output, async (_method, params) => params);
  input.write('garbage\n{"jsonrpc":"2.0","id":1,"method":"echo","params":["a');
  input.write('\u2028b"]}\n');
  const [line] = await once(output, "data");
  assert.deepEqual(JSON.parse(line), { jsonrpc: "2.0", id: 1, result: ["a\u2028b"] });
});

/** A Pi whose sidecar has sent a prompt and has not answered its pre-step yet. */
async function startSlowSend(t) {
  const [asked, step, handled] = [Promise.withResolvers(), Promise.withResolvers(), Promise.withResolvers()];
  const answer = () => {
    asked.resolve();
    return step.promise;
  };
  const pi = await startPi(t, { answers: { "agent/pre-step": answer } });
  pi.api.sendUserMessage = ([{ text }]) => handled.resolve(pi.emit("input", { text }));
  void pi.serve("sendUserMessage", { inputId: "own", text: "mine", delivery: "steer" });
  await asked.promise;
  return { pi, step, handled: handled.promise };
}

async function storedDetail(pi, text) {
  const message = userMessage(text);
  await pi.emit("message_start", { message });
  return message.easelSelection;
}

test("the sidecar's own prompt still waits for its pre-step when the terminal's has given up", async (t) => {
  const { pi, step, handled } = await startSlowSend(t);
  await pi.emit("input", { text: "typed" });
  assert.deepEqual(await storedDetail(pi, "typed"), { version: 1, dropped: "sidecar-timeout" });
  assert.equal(pi.told("agent/pre-step-timeout").length, 1);
  step.resolve({ detail: { version: 1, text: "notes" } });
  await handled;
  assert.deepEqual(await storedDetail(pi, "mine"), { version: 1, text: "notes" });
});

test("a prompt that waits for its pre-step is dropped at once when it is withdrawn", async (t) => {
  const { pi, handled } = await startSlowSend(t);
  await pi.serve("session/withdraw", { inputIds: ["own"] });
  assert.deepEqual(await handled, { action: "handled" });
});

test("a prompt whose sidecar ends during the pre-step goes on with a mark", async (t) => {
  const { pi, step, handled } = await startSlowSend(t);
  step.reject(new Error(UNANSWERED));
  await handled;
  assert.deepEqual(await storedDetail(pi, "mine"), { version: 1, dropped: "sidecar-error" });
});
