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
  api.page = async (_, limit, { before, around } = {}) => {
    const later = server.messages.filter(({ info }) => info.id > around)[limit / 2 - 1];
    return server.page(limit, before ?? later?.info.id);
  };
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
    const deliver = () => delivered < server.events.length && transcript.messages.apply(server.events[delivered++]);
    const answer = () => answers.splice(random(answers.length || 1), 1)[0]?.();
    const refresh = () => void transcript.messages.refresh();
    const moves = [() => server.start(), () => server.say(`${state} `), deliver, deliver, deliver, answer, refresh];

    refresh();
    for (let step = 0; step < 60; step++) {
      moves[random(moves.length)]();
      await vi.advanceTimersByTimeAsync(0);
    }
    while (answers.length > 0) answer();
    while (delivered < server.events.length) deliver();
    await vi.runAllTimersAsync();
    expect(transcript.messages.store.getState().value.list, `seed ${seed}`).toEqual(server.messages);
  }
});

test("a burst of deltas is drawn once", async () => {
  const { server, transcript } = serve(1);
  await transcript.messages.refresh();
  const drawn = vi.fn();
  transcript.messages.store.subscribe(drawn);
  for (let i = 0; i < 1000; i++) server.say("x");
  for (const event of server.events) transcript.messages.apply(event);
  vi.runAllTimers();
  expect(drawn).toHaveBeenCalledOnce();
  expect(drawn.mock.calls[0][0].value.list).toEqual(server.messages);
});

test("events from another run of the sidecar are not applied", async () => {
  const { server, transcript } = serve(1);
  await transcript.messages.refresh();
  server.epoch = "run2";
  server.say("x");
  transcript.messages.apply(server.events.at(-1));
  expect(transcript.messages.value.list[0].parts[0].text).toBe("");
});

test("a resync keeps the older pages of the same branch, and drops those of another", async () => {
  const { server, transcript } = serve(100);
  await transcript.messages.refresh();
  await transcript.loadOlder();
  server.start();
  await transcript.messages.refresh();
  expect(transcript.messages.value).toEqual({ list: server.messages, hasOlder: false });

  server.messages.length = 10;
  for (let i = 0; i < 80; i++) server.start("other");
  await transcript.messages.refresh();
  expect(transcript.messages.value).toEqual({ list: server.messages.slice(-30), hasOlder: true });
});

test("deltas are drawn together, 50 ms after the first", async () => {
  const { server, transcript } = serve(1);
  await transcript.messages.refresh();
  const drawn = [];
  transcript.messages.store.subscribe(({ value }) => drawn.push(value.list[0].parts[0].text));
  for (const delta of ["a", "b", "c"]) {
    server.say(delta);
    transcript.messages.apply(server.events.at(-1));
    await vi.advanceTimersByTimeAsync(30);
  }
  await vi.advanceTimersByTimeAsync(20);
  expect(drawn).toEqual(["ab", "abc"]);
});

test("a link loads one page around its message, which grows both ways until it meets the newest", async () => {
  const { server, transcript } = serve(400);
  await transcript.messages.refresh();
  await transcript.reach("m0150", new AbortController().signal);
  expect(transcript.excerpt.getState()).toEqual({ list: server.messages.slice(135, 165), hasOlder: true });
  await transcript.loadOlder();
  await transcript.loadNewer();
  expect(transcript.excerpt.getState().list).toEqual(server.messages.slice(35, 264));
  await transcript.loadNewer();
  await transcript.loadNewer();
  expect(transcript.excerpt.getState()).toBeUndefined();
  expect(transcript.messages.value).toEqual({ list: server.messages.slice(35), hasOlder: true });
});

test("a failed fetch keeps what was shown", async () => {
  const { server, transcript } = serve(3);
  await transcript.messages.refresh();
  const error = new Error("down");
  api.page = () => Promise.reject(error);
  await transcript.messages.refresh();
  expect(transcript.messages.store.getState()).toEqual({ value: { list: server.messages, hasOlder: false }, error });
});
