import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { followStream } from "./stream";

vi.mock("../signIn", () => ({ provenKey: async () => "key", discardProof() {} }));

/** Follows a stream whose connections the test writes to. */
async function follow(status = 200) {
  const [connections, heard, stop] = [[], [], new AbortController()];
  vi.stubGlobal("fetch", async (_, { headers, signal }) => {
    const start = (controller) => {
      const write = (bytes) => controller.enqueue(bytes);
      connections.push({ lastId: headers.get("Last-Event-ID"), write, end: () => controller.close() });
      signal.addEventListener("abort", () => controller.error(signal.reason));
    };
    return status === 200 ? new Response(new ReadableStream({ start })) : Response.json({}, { status });
  });
  const onEvents = (events) => heard.push(...events.map(({ type }) => type));
  void followStream("", { onEvents, onFailure: (state) => heard.push(state) }, stop.signal);
  await vi.advanceTimersByTimeAsync(0);
  return { connections, heard, stop };
}

const frame = (id, type) => Buffer.from(`id: ${id}\ndata: ${JSON.stringify({ payload: { id, type } })}\n\n`);

beforeEach(() => {
  vi.useFakeTimers();
});

afterEach(() => vi.clearAllTimers());

test("a broken stream resumes after the last whole event", async () => {
  const { connections, heard } = await follow();
  for (const byte of frame("e-1", "图")) connections[0].write(Uint8Array.of(byte));
  connections[0].write(frame("e-2", "cut").subarray(0, 20));
  connections[0].end();
  await vi.advanceTimersByTimeAsync(300);
  expect(heard).toEqual(["图", "lost"]);
  expect(connections.map(({ lastId }) => lastId)).toEqual([null, "e-1"]);
});

test("heartbeats keep a stream, and a missed one is noticed within three seconds", async () => {
  const { connections, heard } = await follow();
  for (let beat = 0; beat < 3; beat++) {
    connections[0].write(frame("e-1", "beat"));
    await vi.advanceTimersByTimeAsync(5000);
  }
  expect(connections).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(3000);
  expect(heard).toEqual(["beat", "beat", "beat", "lost"]);
  expect(connections).toHaveLength(2);
});

test("a wrong secret is told apart from a lost connection, and stopping ends the attempts", async () => {
  const { heard, stop } = await follow(401);
  await vi.advanceTimersByTimeAsync(100);
  stop.abort();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(heard).toEqual(["unauthorized"]);
});
