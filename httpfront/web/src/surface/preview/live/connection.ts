import type { LiveReply, LiveRequest, LiveUpdate } from "../../../api/wire";
import { PageLeft } from "../screen";

const reconnectMs = 1000;

/** The user has no browser that the host could drive. */
export class NoBrowser extends Error {}

export interface ConnectionListener {
  /** The host knows nothing yet of what was said before. */
  onConnected(): void;
  onLost(): void;
  onUpdate(update: LiveUpdate): void;
  onPicture(picture: Blob): void;
}

/** The socket to a tab of the host's browser. It connects again by itself. */
export class Connection {
  private socket: WebSocket | undefined;
  private opened = Promise.withResolvers<void>();
  private readonly replies = new Map<number, PromiseWithResolvers<unknown>>();
  private lastId = 0;
  private isClosed = false;

  constructor(
    private readonly connect: () => Promise<WebSocket>,
    private readonly listener: ConnectionListener,
  ) {
    void this.open();
  }

  /** What is sent while there is no connection is dropped. */
  send(request: LiveRequest): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(request));
  }

  async ask(request: LiveRequest): Promise<unknown> {
    const [id, reply] = [++this.lastId, Promise.withResolvers<unknown>()];
    this.replies.set(id, reply);
    try {
      await Promise.race([this.opened.promise, reply.promise]);
      this.send({ ...request, id });
      return await reply.promise;
    } finally {
      this.replies.delete(id);
    }
  }

  close(): void {
    this.isClosed = true;
    this.socket?.close();
    this.abandonReplies();
  }

  private async open(): Promise<void> {
    if (this.isClosed) return;
    const socket = await this.connect().catch(() => undefined); // the page says when the host is away
    if (!socket) return this.lose();
    if (this.isClosed) return socket.close();
    this.socket = socket;
    socket.onopen = () => {
      this.listener.onConnected();
      this.opened.resolve();
    };
    socket.onmessage = ({ data }) => this.receive(data);
    socket.onclose = () => this.lose();
  }

  private lose(): void {
    if (this.isClosed) return;
    this.opened = Promise.withResolvers();
    this.abandonReplies();
    this.listener.onLost();
    setTimeout(() => this.open(), reconnectMs);
  }

  private receive(data: string | Blob): void {
    if (this.isClosed) return;
    const update: LiveUpdate | undefined = typeof data === "string" ? JSON.parse(data) : undefined;
    if (update?.reply) this.settle(update.reply);
    else if (update) this.listener.onUpdate(update);
    else this.listener.onPicture(data as Blob);
  }

  private settle({ id, result, error, code }: LiveReply): void {
    const reply = this.replies.get(id);
    if (error === undefined) reply?.resolve(result);
    else if (code === "left") reply?.reject(new PageLeft());
    else reply?.reject(code === "no-browser" ? new NoBrowser(error) : new Error(error));
  }

  private abandonReplies(): void {
    for (const reply of this.replies.values()) reply.reject(new PageLeft());
  }
}
