// Endpoints that answer in the wire formats of Anthropic, OpenAI Responses and Google, as their references describe them.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

/** For each of Pi's APIs, the events of a reply that says a `text` or makes a `call`. */
const formats = {
  "anthropic-messages": ({ text, call }) => [
    {
      type: "message_start",
      message: { id: "msg_1", role: "assistant", content: [], usage: { input_tokens: 9, output_tokens: 1 } },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: call
        ? { type: "tool_use", id: "toolu_1", name: call.name, input: {} }
        : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: call
        ? { type: "input_json_delta", partial_json: JSON.stringify(call.args) }
        : { type: "text_delta", text },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: { output_tokens: 5 } },
    { type: "message_stop" },
  ],
  "openai-responses": ({ text, call }) => {
    const item = call
      ? { type: "function_call", id: "fc_1", call_id: "call_1", name: call.name, arguments: JSON.stringify(call.args) }
      : { type: "message", id: "msg_1", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] };
    const usage = { input_tokens: 9, output_tokens: 5, total_tokens: 14 };
    return [
      { type: "response.created", response: { id: "resp_1" } },
      { type: "response.output_item.added", output_index: 0, item: { ...item, arguments: "", content: [] } },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { id: "resp_1", status: "completed", output: [item], usage } },
    ];
  },
  "google-generative-ai": ({ text, call }) => [
    {
      candidates: [
        { content: { role: "model", parts: [call ? { functionCall: call } : { text }] }, finishReason: "STOP" },
      ],
      usageMetadata: { promptTokenCount: 9, candidatesTokenCount: 5, totalTokenCount: 14 },
    },
  ],
};

export const apis = Object.keys(formats);

/** An error in Anthropic's form. */
export const refusal = (status, type, message, headers) => ({
  status,
  headers,
  body: { type: "error", error: { type, message } },
});

/**
 * Makes an API the world's only provider. Each request takes the next of `answers`, or says "ok". An answer is a
 * {@link refusal}, or a reply that may be `cutAfter` so many events. `limits` has the `inputLimits` of each model, by its id.
 */
export async function serveProvider(world, api, limits = { sees: undefined }) {
  const provider = { answers: [], requests: [] };
  const server = createServer(async (request, response) => {
    provider.requests.push({
      at: Date.now(),
      bytes: Number(request.headers["content-length"]),
      body: await json(request),
    });
    const { status, headers, body, cutAfter, ...reply } = provider.answers.shift() ?? { text: "ok" };
    if (status)
      return response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
    const frameOf = (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
    const frames = formats[api](reply).slice(0, cutAfter).map(frameOf).join("");
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(frames, () => (cutAfter ? response.socket.end() : response.end()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.onClose(() => server.close().closeAllConnections());
  const models = Object.entries(limits).map(([id, inputLimits]) => ({ id, input: ["text", "image"], inputLimits }));
  const scripted = { baseUrl: `http://127.0.0.1:${server.address().port}`, apiKey: "none", api, models };
  world.write(join(world.agentDir, "models.json"), JSON.stringify({ providers: { scripted } }));
  return provider;
}
