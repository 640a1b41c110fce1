import { randomBytes, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { JSONRPCServerAndClient } from "json-rpc-2.0";
import { type Notifications, type ParamsOf, type Requests, type ResultOf, VERSION } from "./protocol.ts";
import { type Channel, dialSidecar, extensionPath, piCommand, spawnSidecar } from "./sidecar.ts";
import { messageOf, openWire, type Serve } from "./wire.ts";

const FIRST_RETRY = 200;
const LAST_RETRY = 30_000;
/** A sidecar that has lasted this long was not in a crash loop. */
const STABLE = 10_000;

/** The session that Pi has open, as the link sees it. */
export interface Binding {
  serve: Serve;
  /** Tells a sidecar that knows nothing all there is to know. */
  announce(): void;
  /** Shows the address, or that there is none; `notice` is set once for each outage. */
  show(url: string | undefined, notice?: string): void;
}

/**
 * The connection to the sidecar. It lives as long as Pi's process does, while the extension around it is loaded
 * anew at every /new, /resume, /fork and /reload.
 */
export class Link {
  /** Which copy of the extension made it. Any other copy stays out of the way. */
  readonly owner = extensionPath;
  readonly token = randomBytes(18).toString("base64url");
  /** Set if this Pi is a worker. */
  readonly parent = process.env.PI_EASEL_WORKER;
  /** Work that needs a command's context, by the argument of the /easel command that will run it. */
  readonly errands = new Map<string, (ctx: ExtensionCommandContext) => Promise<void>>();
  url: string | undefined;
  recording = false;
  /** Why there is no sidecar, until there has been one for a while. */
  failure: string | undefined;

  private channel: Channel | undefined;
  private wire: JSONRPCServerAndClient | undefined;
  private firstAttempt: Promise<void> | undefined;
  private binding: Binding | undefined;
  private bound = Promise.withResolvers<Binding>();
  private quitting = false;

  static get(): Link {
    const global = globalThis as Record<symbol, Link | undefined>;
    const key = Symbol.for("pi-easel.link");
    global[key] ??= new Link();
    delete process.env.PI_EASEL_WORKER; // else a pi that the agent runs would take itself for a worker
    return global[key];
  }

  get connected(): boolean {
    return this.wire !== undefined;
  }

  get started(): boolean {
    return this.firstAttempt !== undefined;
  }

  /** Relays for this session from now on. The first call starts the sidecar, and does not wait for it. */
  bind(binding: Binding, mode: string): void {
    this.binding = binding;
    this.bound.resolve(binding);
    if (this.wire) this.greet();
    else if (this.failure) binding.show(undefined);
    this.firstAttempt ??= new Promise((attempted) => {
      this.keepConnected(mode, attempted).catch(() => attempted());
    });
  }

  /** Holds the sidecar's calls until the next session is bound. */
  unbind(): void {
    if (this.binding) this.bound = Promise.withResolvers();
    this.binding = undefined;
  }

  quit(): void {
    this.quitting = true;
    this.channel?.output.end();
  }

  /** Tells the sidecar, if there is one. A later one is told by `announce`. */
  notify<M extends keyof Notifications>(method: M, params: Notifications[M]): void {
    this.wire?.notify(method, params);
  }

  async request<M extends keyof Requests>(method: M, params: ParamsOf<M>): Promise<ResultOf<M>> {
    if (!this.wire) await this.firstAttempt;
    if (!this.wire) throw new Error(`Easel is not running: ${this.failure ?? "start pi with --easel"}`);
    return this.wire.request(method, params);
  }

  /** A request that the sidecar is told to give up when the signal fires. It still answers, with what happened. */
  async abortable<M extends "surface/tool" | "surface/readSelections" | "surface/apply">(
    method: M,
    params: Omit<ParamsOf<M>, "callId">,
    signal: AbortSignal | undefined,
  ): Promise<ResultOf<M>> {
    if (signal?.aborted) throw new Error("aborted: stopped before it began; nothing was changed");
    const call = { sessionId: params.sessionId, callId: randomUUID() };
    const gaveUp = Promise.withResolvers<never>();
    const giveUp = (): void => gaveUp.reject(new Error("unknown: the sidecar did not answer; read before retrying"));
    // Both are past the sidecar's own deadlines, and matter only if it hangs.
    let deadline = setTimeout(giveUp, 40_000);
    const abort = (): void => {
      this.notify("surface/abort", call);
      clearTimeout(deadline);
      deadline = setTimeout(giveUp, 2000);
    };
    signal?.addEventListener("abort", abort);
    try {
      return await Promise.race([this.request(method, { ...params, ...call } as ParamsOf<M>), gaveUp.promise]);
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener("abort", abort);
    }
  }

  private async keepConnected(mode: string, attempted: () => void): Promise<void> {
    for (let delay = FIRST_RETRY; ; delay = Math.min(delay * 2, LAST_RETRY)) {
      const began = Date.now();
      const reason = await this.connect(mode, attempted).catch(messageOf);
      this.wire = undefined;
      if (this.quitting || this.parent) return attempted();
      if (Date.now() - began > STABLE) [delay, this.failure] = [FIRST_RETRY, undefined];
      const notice = this.failure ? undefined : `Easel: ${reason}. It will be started again; Pi carries on.`;
      this.failure = reason;
      attempted();
      (await this.bound.promise).show(undefined, notice);
      await sleep(delay, undefined, { ref: false });
    }
  }

  /** Runs one sidecar, and resolves with the reason when it has gone. */
  private async connect(mode: string, connected: () => void): Promise<string> {
    const channel = this.parent ? dialSidecar(this.parent) : spawnSidecar();
    this.channel = channel;
    const wire = openWire(channel.input, channel.output, async (method, params) =>
      (await this.bound.promise).serve(method, params),
    );
    const hello: ParamsOf<"initialize"> = {
      version: VERSION,
      pid: process.pid,
      mode,
      command: piCommand(),
      extension: extensionPath,
      token: this.parent ? undefined : this.token,
      port: this.url ? Number(new URL(this.url).port) : undefined,
    };
    try {
      const welcome: ResultOf<"initialize"> = await wire.request("initialize", hello);
      [this.wire, this.url, this.recording] = [wire, welcome.url, welcome.recording ?? false];
    } catch (error) {
      const refused = channel.input.readable && channel.output.writable;
      channel.output.end();
      const exit = await channel.closed;
      return refused ? messageOf(error) : exit;
    }
    this.greet();
    connected();
    return channel.closed;
  }

  private greet(): void {
    this.binding?.announce();
    if (!this.parent) this.binding?.show(this.url);
  }
}
