import { beforeEach, expect, test, vi } from "vitest";
import { api } from "../api/routes";
import { Transcript } from "./transcript";

vi.mock("../api/routes", () => ({ api: {} }));
beforeEach(() => vi.useFakeTimers());

/** A session as the server holds it, with every event that led there. */
class Server {
  messages = [];
  events = [];
  epoch = "run1";

  emit(type, properties) {
    this.events.push({ id: `${this.epoch}-${this.events.length + 1}`, type, properties: structuredClone(properties) });
  }

  start(name = "") {
    const info = { id: `m${String(this.messages.length).padStart(4, "0")}${name}`, role: "assistant" };
    const part = { id: `${info.id}.0`, messageID: info.id, type: "text", text: "" };
    this.messages.push({ info, parts: [part] });
    this.emit("message.updated", { info });
    this.emit("message.part.updated", { part });
  }

  say(delta) {
    const [part] = this.messages.at(-1).parts;
    part.text += delta;
    this.emit("message.part.delta", { messageID: part.messageID, partID: part.id, delta });
  }

  page(limit, before = "~") {
    const older = this.messages.filter(({ info }) => info.id < before);
    const eventID = `${this.epoch}-${this.events.length}`;
    return structuredClone({ messages: older.slice(-limit), hasOlder: older.length > limit, eventID });
  }
}

function serve(count) {
  const server = new Server();
  for (let i = 0; i < count; i++) server.start();
  api.page = async (_, limit, before) => server.page(limit, before);
  return { server, transcript: new Transcript("s") };
}

test("a fetch and the events around it fit together, however they interleave", async () => {
  for (let seed = 1; seed <= 200; seed++) {
    let state = seed * 7919;
    const random = (below) => {
      state = (state * 48271) % 2147483647;
      return state % below;
    };
    const { server, transcript } = serve(1);
    const answers = [];
    api.page = (_, limit) => new Promise((resolve) => answers.push(resolve.bind(null, server.page(limit))));
    let delivered = server.events.length;
    const deliver = () => delivered < server.events.length && transcript.mirror.apply(server.events[delivered++]);
    const answer = () => answers.splice(random(answers.length || 1), 1)[0]?.();
    const refresh = () => void transcript.mirror.refresh();
    const moves = [() => server.start(), () => server.say(`${state} `), deliver, deliver, deliver, answer, refresh];

    refresh();
    for (let step = 0; step < 60; step++) {
      moves[random(moves.length)]();
      await vi.advanceTimersByTimeAsync(0);
    }
    while (answers.length > 0) answer();
    while (delivered < server.events.length) deliver();
    await vi.runAllTimersAsync();
    expect(transcript.mirror.store.getState().value.list, `seed ${seed}`).toEqual(server.messages);
  }
});

test("a burst of deltas is drawn once", async () => {
  const { server, transcript } = serve(1);
  await transcript.mirror.refresh();
  const drawn = vi.fn();
  transcript.mirror.store.subscribe(drawn);
  for (let i = 0; i < 1000; i++) server.say("x");
  for (const event of server.events) transcript.mirror.apply(event);
  vi.runAllTimers();
  expect(drawn).toHaveBeenCalledOnce();
  expect(drawn.mock.calls[0][0].value.list).toEqual(server.messages);
});

test("events from another run of the sidecar are not applied", async () => {
  const { server, transcript } = serve(1);
  await transcript.mirror.refresh();
  server.epoch = "run2";
  server.say("x");
  transcript.mirror.apply(server.events.at(-1));
  expect(transcript.mirror.value.list[0].parts[0].text).toBe("");
});

test("a resync keeps the older pages of the same branch, and drops those of another", async () => {
  const { server, transcript } = serve(100);
  await transcript.mirror.refresh();
  await transcript.loadOlder();
  server.start();
  await transcript.mirror.refresh();
  expect(transcript.mirror.value).toEqual({ list: server.messages, hasOlder: false });

  server.messages.length = 10;
  for (let i = 0; i < 80; i++) server.start("other");
  await transcript.mirror.refresh();
  expect(transcript.mirror.value).toEqual({ list: server.messages.slice(-30), hasOlder: true });
});

test("a link loads back as far as its message and no further than a page beyond", async () => {
  const { transcript } = serve(2000);
  await transcript.mirror.refresh();
  await transcript.reach("m1200", new AbortController().signal);
  const { list, hasOlder } = transcript.mirror.value;
  expect(list.map(({ info }) => info.id)).toContain("m1200");
  expect(hasOlder).toBe(true);
});

test("a failed fetch keeps what was shown", async () => {
  const { server, transcript } = serve(3);
  await transcript.mirror.refresh();
  const error = new Error("down");
  api.page = () => Promise.reject(error);
  await transcript.mirror.refresh();
  expect(transcript.mirror.store.getState()).toEqual({ value: { list: server.messages, hasOlder: false }, error });
});
