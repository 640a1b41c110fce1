// Providers to log in to, on loopback: an extension that registers them, and the server behind them.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";

/** Each has "s3cret" in it, so that one search finds any of them. */
export const secrets = { key: "key-s3cret-1", code: "code-s3cret-2", wrongCode: "bad-s3cret-3", token: "tok-s3cret-4" };

const extension = (url) => `
const models = [{ id: "m", name: "Mock model", reasoning: false, input: ["text"], contextWindow: 9000, maxTokens: 900,
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } }];
const common = { baseUrl: "${url}", api: "openai-completions", models };
async function token(path, body, signal) {
  const response = await fetch("${url}" + path, { method: "POST", body, signal });
  if (!response.ok) throw new Error(await response.text());
  return { access: await response.text(), refresh: "none", expires: Date.now() + 1e9 };
}
async function login({ onSelect, onAuth, onManualCodeInput, onDeviceCode, signal }) {
  const options = [{ id: "browser", label: "In a browser" }, { id: "device", label: "With a device code" }];
  if ((await onSelect({ message: "How do you want to log in?", options })) === "device") {
    onDeviceCode({ userCode: "WXYZ-1234", verificationUri: "${url}/device" });
    return token("/poll", String(process.pid), signal);
  }
  onAuth({ url: "${url}/authorize" });
  return token("/token", new URL(await onManualCodeInput()).searchParams.get("code"), signal);
}
export default function (pi) {
  pi.registerProvider("mock-key", { ...common, name: "Mock Key", apiKey: "$MOCK_API_KEY" });
  const oauth = { name: "Mock Account", login, refreshToken: async (held) => held, getApiKey: (held) => held.access };
  pi.registerProvider("mock-account", { ...common, name: "Mock Account", oauth });
}
`;

/** `polling` lists the processes that have waited for a device code, which `approve` then grants. */
export async function installMockProviders(world) {
  const polling = [];
  let approve;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url === "/poll") {
      approve = () => response.end(secrets.token);
      return polling.push(Number(body));
    }
    if (request.url === "/token") {
      return body === secrets.code ? response.end(secrets.token) : response.writeHead(400).end(`unknown code ${body}`);
    }
    const held = Object.keys(secrets).find((name) => request.headers.authorization === `Bearer ${secrets[name]}`);
    const choices = [{ index: 0, delta: { content: `paid by ${held}` }, finish_reason: "stop" }];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ id: "1", choices })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.onClose(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  world.write(join(world.agentDir, "extensions/mock-providers.js"), extension(url));
  return { url, polling, approve: () => approve() };
}
