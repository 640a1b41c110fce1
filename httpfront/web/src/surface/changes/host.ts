import type { Message, Review, Session, Undone, UndoRequest } from "../../api/wire";
import type { ChangesAddress } from "../../ui/diff/address";
import type { SurfaceBridge } from "../contract";

/** The routes that have one turn's changes, or one session's. */
export class ChangesHost {
  private readonly session: string;
  private readonly query: string;

  constructor(
    private readonly bridge: SurfaceBridge,
    readonly address: ChangesAddress,
  ) {
    this.session = `/session/${address.session}`;
    this.query = address.whole ? "" : `?messageID=${address.turn}`;
  }

  review(): Promise<Review> {
    return this.json(`/api/easel${this.session}/changes${this.query}`);
  }

  async content(revision: string): Promise<Blob> {
    return (await this.bridge.request(`/api/easel${this.session}/changes/${revision}${this.query}`)).blob();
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
