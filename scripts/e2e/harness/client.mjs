import { until } from "./wait.mjs";

/** A client of one sidecar. */
export class Client {
  constructor(world, { url, token, pid, sessionId }) {
    Object.assign(this, { world, url, token, sidecarPid: pid, sessionId });
  }

  link(session = this.sessionId) {
    return `${this.url}/#token=${this.token}${session ? `&session=${session}` : ""}`;
  }

  /** The raw response. */
  fetch(method, path, body, init = {}) {
    const headers = { authorization: `Bearer ${this.token}`, "content-type": "application/json", ...init.headers };
    return fetch(this.url + path, { method, body: body && JSON.stringify(body), ...init, headers });
  }

  /** The JSON of a successful response. A failure throws, with its `status`. */
  async api(method, path, body) {
    const response = await this.fetch(method, path, body);
    const text = await response.text();
    if (response.ok) return text ? JSON.parse(text) : undefined;
    throw Object.assign(new Error(`${response.status} ${JSON.parse(text).error}`), { status: response.status });
  }

  get(path) {
    return this.api("GET", path);
  }

  post(path, body = {}) {
    return this.api("POST", path, body);
  }

  /** Sends a prompt, and resolves once Pi has taken it. */
  send(text, { session = this.sessionId, ...rest } = {}) {
    return this.post(`/session/${session}/prompt_async`, { parts: [{ type: "text", text }], ...rest });
  }

  /** Sends a prompt, and resolves with the reply's last message. */
  ask(text, { session = this.sessionId, ...rest } = {}) {
    return this.post(`/session/${session}/message`, { parts: [{ type: "text", text }], ...rest });
  }

  messages(session = this.sessionId) {
    return this.get(`/session/${session}/message`);
  }

  state(session = this.sessionId) {
    return this.get(`/api/easel/session/${session}/state`);
  }

  idle(session = this.sessionId) {
    return until(async () => (await this.state(session)).status.type === "idle", "the session to be idle");
  }

  /** Waits until the transcript's last message has this text, streaming or not. */
  saying(text, session = this.sessionId) {
    return until(async () => textIn((await this.messages(session)).at(-1)).includes(text), `a message with "${text}"`);
  }

  /** Follows /global/event. `all` grows with each payload; `next(type, test)` waits for one not yet taken. */
  async events(lastEventId) {
    const abort = new AbortController();
    this.world.onClose(() => abort.abort());
    const headers = lastEventId ? { "last-event-id": lastEventId } : {};
    const response = await this.fetch("GET", "/global/event", undefined, { headers, signal: abort.signal });
    const [all, taken] = [[], new Set()];
    const read = async () => {
      let rest = "";
      for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
        const frames = (rest + chunk).split("\n\n");
        rest = frames.pop();
        for (const frame of frames) all.push(JSON.parse(frame.slice(frame.indexOf("data: ") + 6)).payload);
      }
    };
    const ended = read().catch(() => {});
    const next = async (type, test = () => true) => {
      const event = await until(
        () => all.find((each) => each.type === type && !taken.has(each) && test(each.properties)),
        () => `${type} among ${all.map((each) => each.type)}`,
      );
      taken.add(event);
      return event.properties;
    };
    const connected = await next("server.connected");
    return { all, next, connected, ended, close: () => abort.abort() };
  }

  /** Opens the page in Chromium. See World.browser for the options. */
  async page({ session = this.sessionId, context, ...options } = {}) {
    const page = await (context ?? (await this.world.browser(options))).newPage();
    await page.goto(this.link(session));
    return page;
  }
}

/** The text of a message of ours. */
export const textIn = ({ parts }) => parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("");
