import type {
  ChangesScope,
  GitHead,
  LoggedUndo,
  Message,
  Review,
  Session,
  TurnChanges,
  Undone,
  UndoRequest,
} from "../../api/wire";
import type { ChangesAddress } from "../../ui/diff/address";
import type { SurfaceBridge } from "../contract";

/** All that the host says of the changes at one moment. */
export interface Loaded {
  review: Review;
  /** The latest undo of these changes that has not been redone. */
  redoable?: LoggedUndo;
  /** The session's turns that changed files. */
  turns: TurnChanges[];
  head: GitHead;
}

/** The routes that have the changes at an address. */
export class ChangesRoutes {
  private readonly session: string;
  /** The query that names the changes. */
  readonly scope: Record<string, string>;
  /** Leaves out the patches of large files. */
  isLean = true;

  constructor(
    readonly request: SurfaceBridge["request"],
    readonly address: ChangesAddress,
  ) {
    const { session, turn: messageID, extent } = address;
    const scopes: Record<typeof extent, Record<string, string>> = {
      turn: { messageID },
      onward: { messageID, onward: "true" },
      session: {},
      uncommitted: { uncommitted: "true" },
    };
    [this.session, this.scope] = [`/session/${session}`, scopes[extent]];
  }

  async load(): Promise<Loaded> {
    const [review, undos, turns, head] = await Promise.all([
      this.get<Review>(`changes?${new URLSearchParams({ ...this.scope, lean: `${this.isLean}` })}`),
      this.get<LoggedUndo[]>("undos"),
      this.turns(),
      this.get<GitHead>("head"),
    ]);
    const redoable = undos.findLast(
      ({ reversed, messageID, turns = [messageID] }) => !reversed && turns.some((turn) => this.has(turn)),
    );
    return { review, redoable, head, turns };
  }

  /** Gives the turns as they are after the look. */
  async look(messageID: string): Promise<TurnChanges[]> {
    await this.post("look", { messageID });
    return this.turns();
  }

  /** Whether a turn is among these changes. */
  has(turn: string): boolean {
    const { extent, turn: first } = this.address;
    return extent === "session" || (extent === "onward" ? turn >= first : extent === "turn" && turn === first);
  }

  /** What an undo of these changes names. */
  undoScope({ messageID }: Review): ChangesScope {
    return { messageID, onward: this.address.extent !== "turn" };
  }

  /** One side of a file. Decoded, its text comes as UTF-8. */
  async content(revision: string, file: string, decoded = false): Promise<Blob> {
    const query = new URLSearchParams({ ...this.scope, file, decode: decoded ? file : "" });
    return (await this.request(`/api/easel${this.session}/changes/${revision}?${query}`)).blob();
  }

  undo(request: UndoRequest): Promise<Undone> {
    return this.post("undo", request);
  }

  async sessionTitle(): Promise<string> {
    const { title }: Session = await (await this.request(this.session)).json();
    return title;
  }

  /** The turn's prompt without its mentions, or the session's title. */
  async title(): Promise<string> {
    const { extent, turn } = this.address;
    if (extent !== "turn") return extent === "session" ? this.sessionTitle() : "";
    const { info, parts }: Message = await (await this.request(`${this.session}/message/${turn}`)).json();
    const stored = parts.find((part) => part.type === "text")?.text ?? "";
    const typed = (info.selections ?? []).reduce((text, { mention }) => text.replace(mention, ""), stored);
    return typed.trim().slice(0, 300);
  }

  async prompt(text: string): Promise<void> {
    await this.request(`${this.session}/prompt_async`, withBody({ parts: [{ type: "text", text }], selections: [] }));
  }

  /** Takes one of the session's own routes. */
  async post<T>(route: string, body: object = {}): Promise<T> {
    return (await this.request(`/api/easel${this.session}/${route}`, withBody(body))).json();
  }

  private async turns(): Promise<TurnChanges[]> {
    return (await this.get<TurnChanges[]>("turns")).filter(({ files, folders = 0 }) => files + folders > 0);
  }

  private async get<T>(route: string): Promise<T> {
    return (await this.request(`/api/easel${this.session}/${route}`)).json();
  }
}

const withBody = (body: object): RequestInit => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});
