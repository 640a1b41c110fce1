import type { Readable, Writable } from "node:stream";
import { JSONRPCClient, JSONRPCServer, JSONRPCServerAndClient } from "json-rpc-2.0";

/** A sidecar that leaves this many bytes unread is treated as gone. */
const MAX_UNREAD = 128 << 20;

/** The message of a request that was sent, and whose sidecar went before it answered. */
export const UNANSWERED = "the sidecar stopped";

export type Serve = (method: string, params: unknown) => Promise<unknown>;

/** Speaks newline-delimited JSON-RPC on two streams. It never throws and never prints. */
export function openWire(input: Readable, output: Writable, serve: Serve): JSONRPCServerAndClient {
  const quiet = { errorListener: (): void => {} };
  const server = new JSONRPCServer(quiet);
  server.handleMethodNotFound = async ({ id, method, params }) => {
    if (id === undefined) return null;
    try {
      return { jsonrpc: "2.0", id, result: (await serve(method, params)) ?? null };
    } catch (error) {
      return { jsonrpc: "2.0", id, error: { code: -32000, message: messageOf(error) } };
    }
  };
  const client = new JSONRPCClient((message) => {
    if (output.writableLength > MAX_UNREAD) output.destroy();
    if (!output.writable) throw new Error("the sidecar is not running");
    output.write(`${JSON.stringify(message)}\n`);
  });
  const wire = new JSONRPCServerAndClient(server, client, quiet);
  const receive = async (line: string): Promise<void> => wire.receiveAndSend(JSON.parse(line));

  // Not readline, which also ends a line at U+2028.
  let unfinished = "";
  input.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) receive(line).catch(quiet.errorListener);
  });
  input.on("close", () => wire.rejectAllPendingRequests(UNANSWERED));
  input.on("error", quiet.errorListener);
  output.on("error", quiet.errorListener);
  return wire;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The promise's result, or undefined if it takes too long. Unlike our pipes, the timer keeps `pi -p` from exiting. */
export async function within<T>(milliseconds: number, promise: Promise<T>): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(late.resolve, milliseconds, undefined);
  try {
    return await Promise.race([promise, late.promise]);
  } finally {
    clearTimeout(timer);
  }
}
