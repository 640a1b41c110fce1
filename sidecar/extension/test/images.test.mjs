import assert from "node:assert/strict";
import { test } from "node:test";
import { noisePNG } from "../../../scripts/e2e/harness/noise.mjs";
import { withoutExcessImages } from "../request-size.ts";
import { startPi } from "./fake-pi.mjs";

const image = (bytes, letter = "A") => ({ type: "image", mimeType: "image/png", data: letter.repeat(bytes) });
const noise = (side) => ({ type: "image", mimeType: "image/png", data: noisePNG(side).toString("base64") });
const user = (...content) => ({ role: "user", content, timestamp: 1 });
const result = (...content) => ({ role: "toolResult", content, timestamp: 1 });
const model = (inputLimits, more) => ({ provider: "scripted", id: "sees", input: ["image"], inputLimits, ...more });
/** The first letter of each image, or a dash where a note stands in for one. */
const letters = (messages) => messages.map(({ content }) => content.map(({ data = "-" }) => data[0]).join(""));

async function piWith(t, inputLimits, messages = [], answers = {}) {
  const pi = await startPi(t, { answers });
  pi.ctx.model = model(inputLimits);
  pi.ctx.sessionManager.buildSessionProjection = () => ({ messages });
  return pi;
}

test("a request is measured with its tools, hidden text and queue, and without what only Pi keeps", async (t) => {
  const text = "界".repeat(10_000);
  const messages = [
    { role: "system", content: "", toolsAdded: [{ name: "read", description: text }] },
    { ...user(image(100_000)), easelSelection: { text } },
    { role: "bashExecution", command: "cat", output: text, excludeFromContext: true },
    { ...result(image(100_000)), details: { text } },
  ];
  const pi = await piWith(t, { maxRequestBytes: 9, images: { maxPerRequest: 8, maxPerMessage: 7 } }, messages);
  pi.busy = true;
  await pi.emit("input", { text: "next", images: [image(100_000)], streamingBehavior: "followUp" });
  const { bytes, ...rest } = await pi.serve("request/measure");
  assert.deepEqual(rest, { limits: { bytes: 9, requestImages: 8, messageImages: 7 }, images: 3, stepImages: 1 });
  assert.equal(Math.floor(bytes / 1000), 360);
});

test("the limits are those of the model that gets the images, if any does", async (t) => {
  const reply = { role: "assistant", content: [], provider: "google", model: "routed" };
  const pi = await piWith(t, undefined, [reply]);
  const limit = async () => (await pi.serve("request/measure")).limits.bytes;
  assert.equal(await limit(), undefined);
  pi.ctx.model = model({ maxRequestBytes: 5 }, { input: ["text"] });
  assert.equal(await limit(), undefined);
  pi.ctx.model = model(undefined, { api: "pi-virtual" });
  pi.ctx.modelRegistry.find = (_provider, id) => id === "routed" && model({ maxRequestBytes: 20 });
  assert.equal(await limit(), 20);
  pi.settings = { images: { blockImages: true } };
  assert.equal(await limit(), undefined);
});

test("a request that is over a limit goes without its oldest images", () => {
  const messages = [user(image(9000, "a"), image(9000, "b")), result(image(9000, "c")), result(image(9000, "d"))];
  assert.deepEqual(letters(withoutExcessImages(messages, { bytes: 30_000 })), ["-b", "c", "d"]);
  assert.deepEqual(letters(withoutExcessImages(messages, { requestImages: 2 })), ["--", "c", "d"]);
  assert.deepEqual(letters(withoutExcessImages(messages, { messageImages: 1 })), ["-b", "-", "d"]);
  assert.deepEqual(letters(messages), ["ab", "c", "d"]);
  assert.equal(withoutExcessImages(messages, { bytes: 37_000, requestImages: 4, messageImages: 2 }), undefined);
  assert.equal(withoutExcessImages(messages, {}), undefined);
});

test("no request is changed until a page has shown the session, and the user is then told once", async (t) => {
  let tools = false;
  const pi = await piWith(t, { images: { maxPerRequest: 1 } }, [], { "agent/pre-step": () => ({ tools }) });
  const request = () => pi.emit("context_with_system", { messages: [user(image(9, "a"), image(9, "b"))] });
  const images = [noise(8), noise(8)];
  assert.deepEqual(await pi.emit("input", { text: "typed", images }), { action: "continue" });
  assert.equal(await request(), undefined);

  tools = true;
  await pi.emit("input", { text: "typed" });
  await request();
  assert.deepEqual(letters((await request()).messages), ["-b"]);
  assert.deepEqual(
    pi.told("ui/notify").map(({ code }) => code),
    ["images-left-out"],
  );
});

test("a prompt's and a selection's images are scaled down as the sidecar says, and the model is told", async (t) => {
  const [small, large] = [noise(8), { ...noise(200), maxBytes: 6000 }];
  const pi = await piWith(t, undefined, [], {
    "agent/pre-step": () => ({ images: [large], detail: { text: "rows" } }),
  });
  const message = user({ type: "text", text: "look" });
  pi.api.sendUserMessage = async ([{ text }, ...images]) => {
    message.content.push(...(await pi.emit("input", { text, images })).images);
    await pi.emit("message_start", { message: Object.assign(message, { timestamp: Date.now() }) });
  };
  const { content: images, notes: imageNotes } = await pi.serve("images/resize", { images: [small, large] });
  await pi.serve("sendUserMessage", { inputId: "1", text: "look", images, imageNotes, delivery: "steer" });
  const [, first, ...scaled] = message.content;
  assert.deepEqual(first, small);
  assert.deepEqual(
    scaled.map(({ data, ...rest }) => [data.length <= 6000, rest]),
    Array(2).fill([true, { type: "image", mimeType: "image/jpeg" }]),
  );
  assert.match(message.easelSelection.text, /^rows(\n\[Image: original 200x200, displayed at .*){2}$/);
});

test("an image that cannot be scaled down is reported, and stays as it was", async (t) => {
  const pi = await piWith(t);
  const resized = await pi.serve("images/resize", { images: [{ ...image(9000), maxBytes: 6000 }] });
  assert.deepEqual(resized, { content: [image(9000)], notes: [], failed: true });
});

test("a selection's picture in a run without a prompt keeps to the model's size for one image", async (t) => {
  const step = () => ({ mention: "@plan", images: [noise(200)] });
  const pi = await piWith(t, { images: { resize: { maxWidth: 50 } } }, [], { "agent/pre-step": step });
  const { message } = await pi.emit("before_agent_start", { messageType: "custom" });
  assert.match(message.details.text, /displayed at 50x50/);
  assert.ok(message.content[1].data.length < 10_000);
});
