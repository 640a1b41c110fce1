// Runs the whole extension in this process, against a fake Pi and a fake link to the sidecar.
import easel from "../index.ts";
import { buildId, extensionPath } from "../sidecar.ts";

/** Like Pi's terminal: `dialogs` are those on screen, and `shown` lists every other call. */
function fakeUI(terminal) {
  const dialog =
    (kind, dismissed) =>
    (title, _detail, opts = {}) =>
      new Promise((resolve) => {
        if (opts.signal?.aborted) return resolve(dismissed);
        const close = (result) => {
          terminal.dialogs = terminal.dialogs.filter((other) => other.close !== close);
          resolve(result);
        };
        opts.signal?.addEventListener("abort", () => close(dismissed));
        terminal.dialogs.push({ kind, title, opts, close });
      });
  const record =
    (method) =>
    (...args) =>
      void terminal.shown.push([method, ...args]);
  return {
    confirm: dialog("confirm", false),
    select: dialog("select"),
    input: dialog("input"),
    notify: record("notify"),
    setStatus: record("setStatus"),
    setEditorText: record("setEditorText"),
    getEditorText: () => "",
    setWidget: (key, content) => terminal.widgets.set(key, typeof content === "function" ? content() : content),
  };
}

/** `answers` has a function for each request that the sidecar should answer with more than `{}`. */
function fakeLink(answers, mode) {
  return {
    extensionPath,
    buildId,
    mode,
    connected: false,
    url: "http://127.0.0.1:1",
    token: "the-secret",
    sent: [],
    notify(method, params) {
      if (this.connected) this.sent.push(JSON.parse(JSON.stringify({ method, params })));
    },
    request: async (method, params) => answers[method]?.(params) ?? {},
    bind(binding) {
      Object.assign(this, { binding, isBound: true });
    },
    unbind() {},
    quit() {},
  };
}

/** Loads the extension and starts a session, which ends with the test. `prepareUI` can change `ctx.ui` before that. */
export async function startPi(t, { mode = "tui", connect = true, answers = {}, prepareUI = (ui) => ui } = {}) {
  const link = fakeLink(answers, mode);
  globalThis[Symbol.for("pi-easel.link")] = link;
  const [handlers, commands] = [[], new Map()];
  const terminal = { dialogs: [], shown: [], widgets: new Map() };
  const ctx = {
    mode,
    cwd: import.meta.dirname,
    ui: prepareUI(fakeUI(terminal)),
    model: { provider: "scripted", id: "plain" },
    modelRegistry: { hasConfiguredAuth: () => true },
    sessionManager: {
      getSessionId: () => "s1",
      getSessionDir: () => "",
      getSessionFile: () => undefined,
      getHeader: () => undefined,
      getLeafId: () => null,
      getEntries: () => [],
    },
    isIdle: () => !pi.busy,
    hasPendingMessages: () => false,
    getContextUsage: () => undefined,
    isProjectTrusted: () => true,
    abort: () => pi.aborts++,
  };
  const api = {
    on: (type, handler) => handlers.push({ type, handler }),
    events: { on() {}, emit() {} },
    registerFlag() {},
    registerTool() {},
    registerMessageRenderer() {},
    registerCommand: (name, { handler }) => commands.set(name, handler),
    getFlag: () => false,
    getCommands: () => [],
    getSettings: () => pi.settings,
    getAllTools: () => [{ name: "search", annotations: { readOnlyHint: true } }],
    getActiveTools: () => pi.tools,
    setActiveTools: (names) => Object.assign(pi, { tools: names }),
    getThinkingLevel: () => "off",
  };
  const pi = {
    api,
    ctx,
    ui: ctx.ui,
    link,
    terminal,
    settings: {},
    tools: ["read"],
    busy: false,
    aborts: 0,
    /** Resolves with the last result that a handler gave. */
    async emit(type, event = {}) {
      let result;
      for (const { handler } of handlers.filter((each) => each.type === type)) {
        result = (await handler({ type, ...event }, ctx)) ?? result;
      }
      return result;
    },
    command: (name, args = "") => commands.get(name)(args, ctx),
    /** A sidecar has started, and knows nothing yet. */
    connect() {
      Object.assign(link, { connected: true, sent: [] });
      link.binding.announce();
      link.binding.show(link.url);
    },
    /** A request from the sidecar. */
    serve: (method, params) => link.binding.serve(method, { sessionId: "s1", ...params }),
    /** The params of what the sidecar was told with this method. */
    told: (method) => link.sent.filter((each) => each.method === method).map(({ params }) => params),
    state: () => pi.told("session/changed").at(-1),
  };
  await easel(api);
  await pi.emit("session_start");
  t.after(() => pi.emit("session_shutdown", { reason: "quit" }));
  if (connect) pi.connect();
  return pi;
}
