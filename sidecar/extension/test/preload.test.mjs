import assert from "node:assert/strict";
import { Socket } from "node:net";
import { test } from "node:test";
import { preloadClient } from "../preload.ts";

const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const model = { id: "m", name: "m", provider: "p", input: ["text"], contextWindow: 9999, maxTokens: 99, cost };

test("preloading a client connects to nothing", async (t) => {
  const connect = t.mock.method(Socket.prototype, "connect", () => assert.fail("connected"));
  const fetched = t.mock.method(globalThis, "fetch");
  const fetching = ["anthropic-messages", "google-generative-ai", "openai-completions", "openai-responses"];
  for (const api of [...fetching, "openai-codex-responses", "bedrock-converse-stream", "an-extension's"]) {
    await preloadClient({ ...model, api, baseUrl: "http://127.0.0.1:1" });
  }
  assert.equal(connect.mock.callCount(), 0);
  assert.deepEqual(
    fetched.mock.calls.map((call) => new URL(call.arguments[0]).protocol),
    fetching.map(() => "data:"),
  );
});
