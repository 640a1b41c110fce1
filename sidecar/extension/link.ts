import { randomBytes, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { JSONRPCErrorException, type JSONRPCServerAndClient } from "json-rpc-2.0";
import { toolLimits, workerFlags } from "./flags.ts";
import {
  EXTENSION_OUTDATED,
  type LinkMethods,
  type Notifications,
  type ParamsOf,
  type Requests,
  type ResultOf,
  VERSION,
} from "./protocol.ts";
import {
  buildId,
  type Channel,
  dialSidecar,
  extensionPath,
  piCommand,
  spawnSidecar,
  wrongPlatform,
} from "./sidecar.ts";
import { messageOf, openWire, type Serve, UNANSWERED } from "./wire.ts";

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
 * The connection to the sidecar. It lives as long as Pi's process and Easel's build do, while the extension around it
 * is loaded anew at every /new, /resume, /fork and /reload.
 */
export class Link {
  /** Which copy of the extension made it. Any other copy stays out of the way. */
  readonly extensionPath = extensionPath;
  readonly buildId = buildId;
  /** It outlasts a restart of the sidecar, which replaces it if another program may know it. */
  token = randomBytes(18).toString("base64url");
  tokenSince = Date.now();
  /** Set if this Pi is a worker. */
  readonly parent = process.env.PI_EASEL_WORKER;
  /** Pi's own mode, once it has started a session that we relay. */
  mode: string | undefined;
  url: string | undefined;
  recording = false;
  /** Why there is no sidecar, until there has been one for a while. */
  failure: string | undefined;
  /** Set from `pi-easel stop` until the next /easel. */
  stopped = false;

  /** Read at the start, since their paths are relative to the folder in which Pi was started. */
  private readonly flags = workerFlags();
  private channel: Channel | undefined;
  private wire: JSONRPCServerAndClient | undefined;
  private firstAttempt: Promise<void> | undefined;
  private binding: Binding | undefined;
  private bound = Promise.withResolvers<Binding>();
  private quitting = false;
  /** Set when the host has said that it is ending for an update. */
  private updating = false;
  /** Set when the sidecar has refused this extension as too old, which no further attempt can mend. */
  private outdated = false;
  /** Starts connecting again. It is set once the sidecar of a stopped link has gone, or none fits this platform. */
  private restart: (() => void) | undefined;
  private readonly methods: LinkMethods = {
    "sidecar/stop": () => {
      this.stopped = true;
    },
    "sidecar/restart": () => {
      this.updating = true;
    },
    "token/set": ({ token }) => {
      [this.token, this.tokenSince] = [token, Date.now()];
    },
  };

  static get(): Link {
    const global = globalThis as Record<symbol, Link | undefined>;
    const key = Symbol.for("pi-easel.link");
    const existing = global[key];
    global[key] = existing && Link.isOfReplacedBuild(existing) ? Link.replacing(existing) : (existing ?? new Link());
    delete process.env.PI_EASEL_WORKER; // else a pi that the agent runs would take itself for a worker
    return global[key];
  }

  /**
   * Whether Pi has loaded this extension again after an update, and still has the link that the earlier build made. A
   * worker keeps its link, since it can connect only once, and so does a Pi that loads us only for a subagent. Release
   * 0.1.0 has `owner` in place of `extensionPath`.
   */
  private static isOfReplacedBuild(link: Link & { owner?: string }): boolean {
    const isOurs = (link.extensionPath ?? link.owner) === extensionPath;
    return isOurs && link.buildId !== buildId && !link.parent && !link.binding;
  }

  /** Ends a link that an earlier build has made, and returns one that connects with its token and port. */
  private static replacing(old: Link): Link {
    old.quit();
    return Object.assign(new Link(), { token: old.token, tokenSince: old.tokenSince, url: old.url, mode: old.mode });
  }

  get connected(): boolean {
    return this.wire !== undefined;
  }

  /** Whether it relays a session now. */
  get isBound(): boolean {
    return this.binding !== undefined;
  }

  /** Relays for this session from now on. The first call starts the sidecar, and does not wait for it. */
  bind(binding: Binding, mode: string): void {
    [this.binding, this.mode] = [binding, mode];
    this.bound.resolve(binding);
    if (this.wire) this.announce();
    else if (this.failure || this.stopped) binding.show(undefined);
    if (!this.firstAttempt) this.start(mode);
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
    if (method === "page/open") this.resume();
    if (!this.wire) await this.firstAttempt;
    if (!this.wire && this.stopped) throw new Error("Easel was stopped; /easel starts it again");
    if (!this.wire) throw new Error(`Easel is not running: ${this.failure ?? "start pi with --easel"}`);
    return this.wire.request(method, params);
  }

  /**
   * A request that the sidecar is told to give up when the signal fires. It still answers, with what happened.
   * An `unbounded` one may take any time, as a notebook's cells do.
   */
  async abortable<M extends "surface/plan" | "surface/tool" | "surface/readSelections" | "surface/apply">(
    method: M,
    params: Omit<ParamsOf<M>, "callId">,
    signal: AbortSignal | undefined,
    unbounded = false,
  ): Promise<ResultOf<M>> {
    if (signal?.aborted) throw new Error("aborted: stopped before it began; nothing was changed");
    const call = { sessionId: params.sessionId, callId: randomUUID() };
    const gaveUp = Promise.withResolvers<never>();
    const giveUp = (): void => gaveUp.reject(new Error("unknown: the sidecar did not answer; read before retrying"));
    // Both are past the sidecar's own deadlines, and matter only if it hangs.
    let deadline = unbounded ? undefined : setTimeout(giveUp, 180_000);
    const abort = (): void => {
      this.notify("surface/abort", call);
      clearTimeout(deadline);
      deadline = setTimeout(giveUp, 2000);
    };
    signal?.addEventListener("abort", abort);
    try {
      return await Promise.race([this.request(method, { ...params, ...call } as ParamsOf<M>), gaveUp.promise]);
    } catch (error) {
      if (messageOf(error) !== UNANSWERED) throw error;
      throw new Error(`unknown: ${UNANSWERED} before it answered, so this may have run; read before retrying`);
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener("abort", abort);
    }
  }

  private start(mode: string): void {
    this.firstAttempt = new Promise((attempted) => {
      this.keepConnected(mode, attempted).catch(() => attempted());
    });
  }

  /** Undoes `pi-easel stop`, and looks again for a binary that fits. */
  private resume(): void {
    this.stopped = false;
    this.restart?.();
    this.restart = undefined;
  }

  private async keepConnected(mode: string, attempted: () => void): Promise<void> {
    for (let delay = FIRST_RETRY; ; delay = Math.min(delay * 2, LAST_RETRY)) {
      const began = Date.now();
      const reason = await this.connect(mode, attempted).catch(messageOf);
      this.wire = undefined;
      if (this.quitting || this.parent) return attempted();
      if (this.stopped) {
        [this.restart, this.failure] = [() => this.start(mode), undefined];
        attempted();
        return this.binding?.show(undefined);
      }
      if (this.updating) {
        this.updating = false;
        attempted();
        return this.start(mode); // requests wait for this attempt, and the user needs no notice
      }
      if (this.outdated) {
        this.failure = reason;
        attempted();
        return (await this.bound.promise).show(undefined, `Easel: ${reason}.`);
      }
      const mismatch = wrongPlatform();
      if (mismatch) {
        const notice = this.failure === mismatch ? undefined : `Easel: ${mismatch}. Then type /easel.`;
        [this.restart, this.failure] = [() => this.start(mode), mismatch];
        attempted();
        return (await this.bound.promise).show(undefined, notice);
      }
      if (Date.now() - began > STABLE) [delay, this.failure] = [FIRST_RETRY, undefined];
      const notice = this.failure ? undefined : `Easel: ${reason}. It will be started again; Pi carries on.`;
      this.failure = reason;
      attempted();
      (await this.bound.promise).show(undefined, notice);
      await sleep(delay, undefined, { ref: false });
      if (this.quitting) return;
    }
  }

  /** Runs one sidecar, and resolves with the reason when it has gone. */
  private async connect(mode: string, connected: () => void): Promise<string> {
    const channel = this.parent ? dialSidecar(this.parent) : spawnSidecar();
    this.channel = channel;
    const wire = openWire(channel.input, channel.output, async (method, params) =>
      Object.hasOwn(this.methods, method)
        ? this.methods[method as keyof LinkMethods](params as never)
        : (await this.bound.promise).serve(method, params),
    );
    const hello: ParamsOf<"initialize"> = {
      version: VERSION,
      pid: process.pid,
      mode,
      startedAt: Math.floor(performance.timeOrigin),
      command: piCommand(),
      extension: extensionPath,
      toolLimits: toolLimits(),
      flags: this.flags,
      token: this.parent ? undefined : this.token,
      tokenSince: this.tokenSince,
      port: this.url ? Number(new URL(this.url).port) : undefined,
    };
    try {
      const result: ResultOf<"initialize"> = await wire.request("initialize", hello);
      [this.wire, this.url, this.recording] = [wire, result.url, result.recording ?? false];
    } catch (error) {
      this.outdated = error instanceof JSONRPCErrorException && error.data?.code === EXTENSION_OUTDATED;
      const refused = channel.input.readable && channel.output.writable;
      channel.output.end();
      const exit = await channel.closed;
      return refused ? messageOf(error) : exit;
    }
    this.announce();
    connected();
    return channel.closed;
  }

  private announce(): void {
    this.binding?.announce();
    if (!this.parent) this.binding?.show(this.url);
  }
}
