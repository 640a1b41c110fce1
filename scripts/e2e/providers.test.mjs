import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { noisePNG } from "./harness/noise.mjs";
import { apis, refusal, serveProvider } from "./harness/providers.mjs";
import { PNG } from "./harness/surface.mjs";
import { root, until, World } from "./harness/world.mjs";

for (const api of apis) {
  test(`a selection, and a call of our tools, pass through ${api}`, async (t) => {
    const world = await World.for(t, { files: { "rows.csv": "name\nAda\n", "notes.txt": "remember this\n" } });
    const provider = await serveProvider(world, api);
    const { page, box, send, reply } = chatIn(await (await world.rpc()).page());
    await box.press("Control+p");
    await page.getByRole("option", { name: /notes\.txt/ }).click();
    await page.getByText("remember this").click({ clickCount: 3 });
    await page.getByTestId("selection-chip").waitFor();

    const ops = [{ op: "update", payload: { id: "A2", fields: { value: "Grace" } } }];
    provider.answers.push({ call: { name: "surface_apply", args: { path: "rows.csv", ops } } }, { text: "all done" });
    await send("look");
    await reply("all done").waitFor();
    assert.equal(world.read("rows.csv"), "name\nGrace\n");

    const [first, second] = provider.requests.map(({ body }) => body);
    assert.match(JSON.stringify(first), /<surface-selection file=.*remember this/);
    assert.doesNotMatch(JSON.stringify(first), /easelSelection|easelInput/);
    assert.match(JSON.stringify(second), /Applied and saved rows.csv/);
    const ours = (first.tools[0].functionDeclarations ?? first.tools).filter(({ name }) =>
      /^(surface|notebook)_/.test(name),
    );
    assert.equal(ours.length, 4);
    for (const tool of ours) {
      const schema = tool.input_schema ?? tool.parametersJsonSchema ?? tool.parameters;
      assert.equal(schema.type, "object");
      assert.notEqual(tool.strict, true, "a strict schema could not have an open payload");
      // Google's function declarations take none of these.
      assert.doesNotMatch(JSON.stringify(schema), /"(\$ref|patternProperties|oneOf|allOf|const)"/);
    }
  });
}

test("images are made to fit the model's limit on a whole request, or stay in the draft", async (t) => {
  const plot = { output_type: "display_data", metadata: {}, data: { "image/png": noisePNG(300).toString("base64") } };
  const cell = { id: "plot", cell_type: "code", metadata: {}, source: "", execution_count: 1, outputs: [plot] };
  const notebook = JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata: {}, cells: [cell] });
  const world = await World.for(t, { files: { "plots.ipynb": notebook } });
  const [limit, lowerLimit] = [512 << 10, 256 << 10];
  const provider = await serveProvider(world, "google-generative-ai", {
    sees: { maxRequestBytes: limit },
    smaller: { maxRequestBytes: lowerLimit },
  });
  const pi = await world.rpc();
  const page = await pi.page({ locale: "pt-BR" });
  const { reply } = chatIn(page);
  const box = page.locator("textarea").last();
  const attached = page.getByRole("button", { name: /^Remover/ });
  async function send(text, ...names) {
    const files = names.map((name) => ({ name, mimeType: "image/png", buffer: noisePNG(300) }));
    if (files.length > 0) await page.locator("input[type=file]").setInputFiles(files);
    await until(async () => (await attached.count()) === files.length);
    await box.fill(text);
    await box.press("Enter");
  }
  const lastRequest = () => JSON.stringify(provider.requests.at(-1).body);
  const imagesSent = () => lastRequest().split('"inlineData"').length - 1;

  // Each of these images has 350 KB in base64.
  const read = { call: { name: "surface_read", args: { path: "plots.ipynb", ids: ["plot"], picture: true } } };
  provider.answers.push(read, read, read, { text: "seen" });
  await send("look", "a.png", "b.png");
  await reply("seen").waitFor();
  assert.equal(imagesSent(), 3);
  assert.match(lastRequest(), /The last image was left out, because this model takes at most 0.5 MB/);
  assert.ok(provider.requests.every(({ bytes }) => bytes < limit));

  await send("one more", "c.png");
  await page.getByText("este modelo aceita no máximo 0.5 MB").waitFor();
  await page.reload();
  await until(async () => (await box.inputValue()) === "one more");
  await attached.click();

  provider.answers.push({ text: "still here" });
  await pi.post(`/session/${pi.sessionId}/message`, { text: "go on", model: "scripted/smaller" });
  await page.getByText("ele não vê as mais antigas").waitFor();
  assert.ok(provider.requests.at(-1).bytes < lowerLimit);
  assert.equal(imagesSent(), 2);
  assert.doesNotMatch(lastRequest(), /one more/);
});

describe("when the provider fails", () => {
  let world, provider, pi, chat;
  before(async () => {
    const settings = { retry: { maxRetries: 1, baseDelayMs: 1500 }, compaction: { keepRecentTokens: 20 } };
    world = await World.create({ settings });
    provider = await serveProvider(world, "anthropic-messages");
    pi = await world.rpc();
    chat = chatIn(await pi.page());
  });
  after(() => world.close());

  const says = (text) => chat.page.getByText(text).last().waitFor();
  const lastRequest = () => JSON.stringify(provider.requests.at(-1).body);

  /** The prompt is still in the conversation, so the user need not type it again. */
  async function goOnWith(prompt) {
    await pi.idle();
    assert.equal(await chat.prompt(prompt).count(), 1);
    provider.answers.push({ text: `answered ${prompt}` });
    await chat.send("go on");
    await chat.reply(`answered ${prompt}`).waitFor();
    assert.ok(lastRequest().includes(prompt));
  }

  test("an expired login says to use /login", async () => {
    provider.answers.push(refusal(401, "authentication_error", "OAuth token has expired."));
    await chat.send("first question");
    await says("OAuth token has expired");
    await says("Type /login to log in again");
    await goOnWith("first question");
  });

  test("a 429 shows when Pi tries again, and what to do once it has given up", async () => {
    const limited = refusal(429, "rate_limit_error", "This request would exceed your rate limit.", {
      "retry-after": "1",
    });
    provider.answers.push(limited, limited);
    // It shows only for a moment, so every frame is looked at.
    const retrying = chat.page.waitForFunction(() => document.body.textContent.includes("Retrying at"));
    await Promise.all([retrying, chat.send("second question")]);
    await says("turning requests away");
    await goOnWith("second question");
  });

  test("a stream that breaks in a call runs nothing", async () => {
    const broken = { call: { name: "write", args: { path: "half.txt", content: "x" } }, cutAfter: 3 };
    provider.answers.push(broken, broken);
    await chat.send("third question");
    await says("The connection to the provider broke");
    assert.throws(() => world.read("half.txt"), /ENOENT/);
    await goOnWith("third question");
  });

  test("an overflow is compacted, and the prompt is answered", async () => {
    for (const text of ["to be summarised", "to be kept ".repeat(20)]) {
      await chat.send(text);
      await chat.prompt(text).waitFor();
      await goOnWith(text);
    }
    provider.answers.push(refusal(400, "invalid_request_error", "prompt is too long: 213462 tokens > 200000 maximum"));
    const known = provider.requests.length;
    await chat.send("fourth question");
    await says("prompt is too long");
    await until(() => provider.requests.length > known + 2 && lastRequest().includes("surface_open"));
    await pi.idle();
    assert.match(lastRequest(), /summary.*fourth question/s);
    await says(/compacted/i);
    await chat.reply("ok").last().waitFor();
  });

  test("a refused image says how to get rid of it, and Revert brings the prompt back", async () => {
    provider.answers.push(
      refusal(400, "invalid_request_error", "messages.0.content.1.image.source.base64: Could not process image"),
    );
    await chat.page
      .locator("input[type=file]")
      .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: Buffer.from(PNG, "base64") });
    await chat.page.getByRole("button", { name: /Remove/ }).waitFor();
    await chat.send("fifth question");
    await says("The provider refused an image");
    await chat.prompt("fifth question").hover();
    await chat.button("Revert to here").last().click();
    await chat.holds("fifth question");
  });
});

test("with no provider the page says how to get one before anything is typed, and notices the login", async (t) => {
  const world = await World.for(t);
  rmSync(join(world.agentDir, "models.json"));
  world.write(join(world.agentDir, "settings.json"), JSON.stringify({ packages: [root] }));
  const pi = await world.terminal();
  await pi.sees(/\[Extensions\]\s+Easel\s/);
  const hint = (await pi.page()).getByText("Pi has no model provider yet");
  await hint.waitFor();
  world.write(join(world.agentDir, "auth.json"), JSON.stringify({ anthropic: { type: "api_key", key: "none" } }));
  await hint.waitFor({ state: "detached" });
});
