import type { LoggedUndo, Message, Review, Session, Undone, UndoRequest } from "../../api/wire";
import type { ChangesAddress } from "../../ui/diff/address";
import type { SurfaceBridge } from "../contract";

/** The routes that have one turn's changes, or one session's. */
export class ChangesRoutes {
  private readonly session: string;
  private readonly scope: Record<string, string>;

  constructor(
    private readonly bridge: SurfaceBridge,
    readonly address: ChangesAddress,
  ) {
    this.session = `/session/${address.session}`;
    this.scope = address.whole ? {} : { messageID: address.turn };
  }

  review(): Promise<Review> {
    return this.json(`/api/easel${this.session}/changes?${new URLSearchParams(this.scope)}`);
  }

  /** With the path of its file, text comes as UTF-8. */
  async content(revision: string, decode = ""): Promise<Blob> {
    const route = `/api/easel${this.session}/changes/${revision}?${new URLSearchParams({ ...this.scope, decode })}`;
    return (await this.bridge.request(route)).blob();
  }

  /** The latest undo of these changes that has not been redone. */
  async redoable(): Promise<LoggedUndo | undefined> {
    const { whole, turn } = this.address;
    const undos = await this.json<LoggedUndo[]>(`/api/easel${this.session}/undos`);
    return undos.findLast(
      ({ reversed, messageID, turns = [messageID] }) => !reversed && (whole || turns.includes(turn)),
    );
  }

  undo(request: UndoRequest): Promise<Undone> {
    const init = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
    return this.json(`/api/easel${this.session}/undo`, init);
  }

  /** The turn's prompt, or the session's title. */
  async title(): Promise<string> {
    if (this.address.whole) return (await this.json<Session>(this.session)).title;
    const { parts } = await this.json<Message>(`${this.session}/message/${this.address.turn}`);
    return parts.find((part) => part.type === "text")?.text.slice(0, 300) ?? "";
  }

  private async json<T>(route: string, init?: RequestInit): Promise<T> {
    return (await this.bridge.request(route, init)).json();
  }
}
