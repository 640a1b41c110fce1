// An OpenAI-compatible endpoint on loopback, so that the real Pi runs with no provider.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";

/** A chat message's text. */
export const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map((block) => block.text ?? "").join("\n");

/** The newest run of user messages, hidden context included, and the tool results that have followed it. */
export function currentTurn(messages) {
  const isPrompt = (message) => message.role === "user" && !textOf(message).startsWith("Attached image");
  const end = messages.findLastIndex(isPrompt) + 1;
  const start = messages.findLastIndex((message, i) => i < end && message.role === "assistant") + 1;
  const later = messages.slice(end);
  return {
    prompts: messages.slice(start, end).filter(isPrompt).map(textOf),
    results: later.filter(({ role }) => role === "tool").map(textOf),
    steps: later.filter(({ role }) => role === "assistant").length,
  };
}

class Reply {
  calls = 0;

  constructor(response, serial) {
    this.response = response;
    this.serial = serial;
  }

  get closed() {
    return this.response.destroyed || this.response.writableEnded;
  }

  say(content) {
    this.#send({ content });
  }

  think(text) {
    this.#send({ reasoning_content: text });
  }

  call(name, args) {
    const index = this.calls++;
    const call = { index, id: `call_${this.serial}_${index}`, type: "function", function: { name, arguments: args } };
    this.#send({ tool_calls: [call] });
  }

  fail(status) {
    this.response.writeHead(status).end(JSON.stringify({ error: { message: "scripted failure" } }));
  }

  end() {
    if (this.closed) return;
    this.#send({}, this.calls ? "tool_calls" : "stop", {
      prompt_tokens: 100,
      completion_tokens: 10,
      total_tokens: 110,
    });
    this.response.end("data: [DONE]\n\n");
  }

  #send(delta, finish_reason = null, usage = undefined) {
    if (!this.response.headersSent) this.response.writeHead(200, { "content-type": "text/event-stream" });
    const chunk = { id: `reply-${this.serial}`, choices: [{ index: 0, delta, finish_reason }], usage };
    this.response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  }
}

/** Serves `respond(request, reply)` as the provider "scripted" of the Pi in agentDir. The first model is the default. */
export async function serveModel({ agentDir, models, settings = {}, respond }) {
  const [bodies, requests, arrivals] = [[], [], []];
  const server = createServer(async (request, response) => {
    try {
      bodies.push(await text(request));
      arrivals.push(performance.now());
      const body = JSON.parse(bodies.at(-1));
      const reply = new Reply(response, requests.push(body));
      await respond(body, reply);
      reply.end();
    } catch {
      response.destroy(); // Pi hung up, or the request was not one of Pi's
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  const providers = { scripted: { baseUrl, apiKey: "none", api: "openai-completions", models } };
  const defaults = { defaultProvider: "scripted", defaultModel: models[0].id };
  mkdirSync(agentDir, { recursive: true });
  writeFileSync(join(agentDir, "models.json"), JSON.stringify({ providers }));
  writeFileSync(join(agentDir, "settings.json"), JSON.stringify({ ...defaults, ...settings }));
  return {
    /** Each request as it was sent, and parsed. */
    bodies,
    requests,
    /** When each request had arrived, by performance.now(). */
    arrivals,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
