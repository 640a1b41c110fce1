/**
 * The public surface API. A surface is a browser module whose default export is a {@link SurfaceModule}.
 * The canvas, the table and the notebook use nothing of the bridge but this file.
 */

export type SurfaceModule = (surfaceBridge: SurfaceBridge) => void;

/** There is one per page. It owns the composer's chip and the poll. */
export interface SurfaceBridge {
  /** Returns a function that unregisters the source. */
  registerSource(source: SurfaceSource): () => void;
  /** Says what is selected in `selection.resource.path`; null clears `document`, or all of the source's. Local. */
  publish(sourceId: string, selection: SurfaceSelection | null, document?: string): void;
  /** The side panel calls this for the documents that it mounts. Only a visible selection is sent. */
  setVisible(sourceId: string, visible: boolean, document?: string): void;
  /** Opens the document and leaves the request until it is taken. The last request wins. */
  requestFocus(request: FocusRequest): void;
  /** Takes the waiting request if it names this document. The side panel does so for a view with `focus`. */
  takeFocus(sourceId: string, document: string): FocusRequest | null;
  /** Shows an address, or a file: `a.go:12` goes to that line. It looks in `folder` first, and then in the session's. */
  open(target: string, folder?: string): void;
  /** Gives the tab of one address to another, and leaves in front whatever is there. */
  replace(address: string, next: string): void;
  /** Adds a selection to the next message as a note, and gives the keyboard to its comment. */
  addNote(sourceId: string, selection: SurfaceSelection): void;
  /** The source that opens a file of the project on screen. */
  sourceOf(path: string): SurfaceSource | undefined;
  /** Calls one of Easel's HTTP routes, and rejects with its message if it fails. */
  request(route: string, init?: RequestInit): Promise<Response>;
  /** Opens a WebSocket to one of Easel's routes. */
  connect(route: string): Promise<WebSocket>;
  /** Passes on Easel's events, until the returned function is called. */
  subscribe(listener: (event: HostEvent) => void): () => void;
}

/** An event of Easel's HTTP API. */
export interface HostEvent {
  type: string;
  properties: { sessionID?: string; path?: string };
}

export interface FocusRequest {
  source: string;
  document: string;
  elementIds: string[];
  /** The `place` of the selection that the elements were in. */
  place?: string;
}

export interface SurfaceSource {
  id: string;
  label: string;
  /** SVG path data, stroked on a 24 by 24 grid. */
  icon: string;
  /** Orders the chip. Of the sources that accept a path, the lowest opens it. */
  order: number;
  accepts(path: string): boolean;
  /** Whether it also shows an address, such as a URL. Nothing is loaded for such a document, and each has its own tab. */
  acceptsAddress?(address: string): boolean;
  /** The session that an address belongs to, if any. Its tab closes when the page shows another. */
  sessionOf?(address: string): string | undefined;
  /** Its files are text that the user may want to edit, so the panel offers a switch to the text view. */
  rendersText?: boolean;
  /**
   * What the bridge loads for the view: the file's `text`, which is the default, or its `bytes`, or nothing. With
   * `none` the document is no file. Its path is an address such as `changes://…`, and the source has one tab at a time.
   */
  content?: "text" | "bytes" | "none";
  /** For a file that keeps the source's text inside another format, such as a picture. */
  embedding?(path: string): Embedding | undefined;
  /** How to make a new document; absent if the source cannot. */
  blank?: { name: string; content(path: string): string };
  /** A larger file is refused before it is fetched. */
  maxBytes?: number;
  /** Each operation's name, and for the model its payload and effect. Empty for a read-only source. */
  operations: Record<string, string>;
  /**
   * Shows `document.text` in the container. Load the surface's code here, with `import()`.
   * A rejection is shown as the reason that the file cannot be opened, and the file is never saved over.
   */
  mount(container: HTMLElement, document: SurfaceDocument): Promise<SurfaceView>;
  /** Compares two versions of a file in its own form, for Changes and receipts. If it rejects, they show the lines. */
  compare?(versions: Versions): Promise<Comparison>;
  /** Whether Changes starts with a file's comparison, which is the default, offers it beside the lines, or has none. */
  showsComparison?(path: string): "first" | "offered" | "never";
  /** Replaces what the chip's "locate" does, which is to show the document and focus its selection. */
  reveal?(document: string): void;
  /** Replaces what a click on a row of the chip does, which is to focus that element. */
  focusElement?(elementId: string, document: string): void;
}

/** A side is undefined if the file did not exist then. */
export interface Versions {
  path: string;
  before?: string;
  after?: string;
  /** In place of the texts, for a source whose `content` is `bytes`. */
  bytes?: { before?: Blob; after?: Blob };
}

/** How two versions of a file differ. The same versions must always give the same ids. */
export interface Comparison {
  /** One line for the user, such as that a table was only sorted. */
  summary?: string;
  /** The id of each difference, in at most 30 ASCII characters and without a `#`. */
  differences: string[];
  describe(id: string): Difference;
  /** What is shown of all differences, or of some. A section is drawn only when it is near the screen. */
  sections(only?: string[]): Section[];
  /**
   * Takes the ids of elements in the first version, with their note's `anchor` if there is one. Gives their ids in the
   * second, none if they have gone, and the differences that concern them.
   */
  follow(elementIds: string[], anchor?: unknown): { elementIds: string[]; differences: string[] };
  /**
   * Undoes differences, or with `after` makes them again, in the file as it is now. Keep all else, also what has been
   * edited since, or throw. The result must be a valid file.
   */
  restore?(ids: string[], side: "before" | "after", current: string): string | Promise<string>;
}

/** What the chip shows of a difference, and what the model is told. Further fields, such as values, reach it as they are. */
export interface Difference {
  /** In the page's language. */
  text: string;
  /** The elements that it concerns, by their ids in the second version. */
  elementIds: string[];
  [field: string]: unknown;
}

export interface Section {
  title?: string;
  /** If there is just one, a click on the title selects it. */
  differences: string[];
  /**
   * Draws the section, and returns what removes it. A click on an element with `data-difference="ID"` selects that
   * difference. Easel marks such an element when it is selected, noted or undone.
   */
  show?(container: HTMLElement): () => void;
}

/** What became of a note's content. */
export type Outcome = "changed" | "gone" | "untouched";

/** Turns a file into the text that a view gets, and back. */
export interface Embedding {
  /** Undefined if the file holds no such text. The next source that accepts the file then shows it. */
  extract(file: Blob): Promise<string | undefined>;
  /** `previous` is the file that the result replaces. */
  embed(text: string, previous?: Blob): Promise<Blob>;
}

/** A file of the project as it was when it was opened. */
export interface ProjectFile {
  /** Absolute. */
  path: string;
  /** Undefined if there is no such file yet. */
  content?: Blob;
  /** Creates the file and its folders, or replaces it. Rejects if it has changed since it was opened. */
  write(content: Blob): Promise<void>;
}

/** An open file. It owns loading, revision-checked saving, retries and conflicts. */
export interface SurfaceDocument {
  /** Absolute. */
  readonly path: string;
  /** The session through which the file is reached, for routes that need one. It can change. */
  readonly sessionId: string;
  /** The file as last loaded, byte-order mark included. The bridge decodes it, and saves in the same encoding. */
  readonly text: string;
  /** The file, for a source whose `content` is `bytes`. When it changes, the view is reloaded or mounted again. */
  readonly bytes?: Blob;
  /** The file cannot be saved, as one that is attached to a message. If a view lets the user edit it, the edit is taken back. */
  readonly readOnly?: boolean;
  /** Call after each edit by the user. The document calls `serialize` and saves shortly after. */
  changed(): void;
  /**
   * Saves now, for an edit that is not the user's and that `reload` makes again on any version of the file, such as a
   * cell's outputs. Unlike `changed`, it causes no conflict: a file that has changed is reloaded first. `author` is that
   * of the agent's run which made the edit, if one did.
   */
  save(author?: string): Promise<void>;
  /** Another file of the project, such as an image, by its path from this one's folder. */
  readLinked(path: string, maxBytes: number): Promise<Blob>;
  /**
   * Another file of the project, to write it, as for an export. The path is absolute, or from the project's folder.
   * If it is opened during `apply`, writing it is part of the agent's edit.
   */
  openFile(path: string): Promise<ProjectFile>;
  /** What the agent last saw, so that it cannot overwrite what the user has changed since. */
  readonly seen: ReadValues;
}

/**
 * The value of each element when the agent last read it. The record outlasts the view and is shared among pages, so a
 * value must mean the same after the file is reopened.
 */
export interface ReadValues {
  /** Record each element that goes to the agent, in `prepare` and `read`, and each that it edits. */
  remember(id: string, value: string): void;
  /** What was last remembered for an id, in any page. */
  recall(id: string): string | undefined;
  /** True if the agent saw this element with another value. */
  isStale(id: string, value: string): boolean;
  forget(id: string): void;
}

/** A mounted document. */
export interface SurfaceView {
  /** The whole file as it should be saved. */
  serialize?(): string;
  /**
   * The file changed on disk: show this text instead, or the document's `bytes` if the source takes those. Throw if it is
   * broken. Without it the view is remounted.
   */
  reload?(text: string): void | Promise<void>;
  /**
   * Called as a published selection goes to the agent: add what is too costly to publish, such as images.
   * Return every row. With `paging`, the agent will be shown only those. It has 10 s, but under 600 ms if `urgent`,
   * as for a message from the terminal.
   */
  prepare?(
    selection: SurfaceSelection,
    paging?: Paging,
    urgent?: boolean,
  ): SurfaceSelection | Promise<SurfaceSelection>;
  /** Whether `prepare` would add images to this selection. The composer then warns if the model cannot see them. */
  hasPicture?(selection: SurfaceSelection): boolean;
  read(request: ReadRequest): DocumentPage | Promise<DocumentPage>;
  /**
   * All or nothing, as one undo step, without taking the user's focus or selection. Refuse by throwing a
   * {@link Refusal}. The bridge saves afterwards, so `serialize` must give the result as soon as this settles.
   */
  apply?(operations: Operation[]): Applied | Promise<Applied>;
  /** Selects the elements and scrolls to them. Returns the ids that still exist. */
  focus?(elementIds: string[], place?: string): string[] | Promise<string[]>;
  /** Selects what is on this line of the file, counted from 1, and scrolls to it, as for `file:12` in the palette. */
  focusLine?(line: number): void;
  /**
   * True while the user is partway through an edit, such as a stroke or a half-typed cell. The document then counts as
   * unsaved. Without it, the bridge assumes an edit while a pointer is down in the view, or its text field has the keyboard.
   */
  isEditing?(): boolean;
  /** Ends that edit and keeps it, as before a send or a reload of the page. Call `changed` if the file differs now. */
  commitEdit?(): void;
  /**
   * Called as a selection is noted or sent. Returns what `relocate` will need besides its rows, as JSON of a few KB.
   * If `urgent`, it shares its time with `prepare`.
   */
  anchor?(selection: SurfaceSelection, urgent?: boolean): unknown;
  /**
   * Finds a note's content in the document as it is now, which may be after any edits and in another view. Returns it as
   * it would be published, or null if it has changed or gone. Without it, the bridge compares the rows that `read` gives.
   * `prepare` may be called with the result, whatever is selected then.
   */
  relocate?(selection: SurfaceSelection, anchor: unknown): SurfaceSelection | null | Promise<SurfaceSelection | null>;
  /** Whether `relocate` can look for this selection now, which is the default. If not, a note counts as unchecked. */
  canRelocate?(selection: SurfaceSelection): boolean;
  /**
   * For a mention whose content `relocate` no longer finds: the ids of those of its elements that are still there, edited
   * or not. Give only what is certain, as by an id that the file stores.
   */
  findEdited?(selection: SurfaceSelection, anchor: unknown): string[] | Promise<string[]>;
  /**
   * For a view of what is no file, or of more than its file: says what has become of a note's content, and gives its ids
   * now. The selection has the rows that `prepare` gave. Return null if the view cannot tell.
   */
  revisit?(selection: SurfaceSelection, anchor: unknown): Promise<{ outcome: Outcome; elementIds: string[] } | null>;
  /**
   * Says whether the user can see the document, for a view that should rest while they cannot. It is called once the
   * view is mounted, and again whenever that or the document's `sessionId` may have changed.
   */
  setOnScreen?(isOnScreen: boolean): void;
  /** Shows these marks in place of the earlier ones. It is called again after each edit or reload of the document. */
  markNotes?(marks: NoteMark[]): void;
  /** What Easel's tools for this kind of document call, such as `notebook_run`. Params and results are JSON. */
  methods?: Record<string, (params: unknown) => unknown>;
  unmount(): void;
}

/** Where a note is, for the view to show its number there. */
export interface NoteMark {
  number: number;
  comment: string;
  elementIds: string[];
  /** It has been sent, and is still open. Its number is the one that it had in its message. */
  sent?: boolean;
}

export interface SurfaceSelection {
  /**
   * `display` is the name in the chip and the mention, such as "main". If `path` is an address, `file` can name the
   * project's file that the selection is about. `place` is the part of the document that it is in, such as a page.
   */
  resource: { path: string; display: string; file?: string; place?: string };
  /** This is the earlier selection after an edit that was not the user's, so a dimmed or dismissed chip stays so. */
  followed?: boolean;
  elements: ElementRow[];
  images?: ElementImage[];
  /** What the chip says is selected, in the page's language, such as "3 shapes". Without it, the chip counts elements. */
  summary?: string;
  /** Short facts for the model, such as that a table is filtered. */
  facts?: string[];
  /** From `prepare`: the lines that the rows name as their `source`, by which a note follows them. */
  sourceLines?: { file: string; line?: number }[];
}

/** What the model learns of one element. Further fields reach it as they are; leave defaults out. */
export interface ElementRow {
  id: string;
  type: string;
  text?: string;
  x?: number;
  y?: number;
  width?: number;
  height?: number;
  style?: Record<string, unknown>;
  links?: unknown[];
  [field: string]: unknown;
}

export interface ElementImage {
  elementId: string;
  mime: "image/png" | "image/jpeg" | "image/gif" | "image/webp";
  /** Base64. */
  data: string;
}

/** Rows `offset` to `offset + limit`. */
export interface Paging {
  offset: number;
  limit: number;
}

/** A page of the document, or of `ids`. */
export interface ReadRequest extends Paging {
  /** The session whose agent reads, if one does. It need not be the document's. */
  sessionId?: string;
  /** Only these elements. */
  ids?: string[];
  /** Also draw the document, or `ids`, as an image. */
  picture: boolean;
}

export interface DocumentPage {
  elements: ElementRow[];
  /** How many rows there are to page through. */
  total: number;
  /** The offset of the next page, if an element stands for several rows. */
  next?: number;
  images?: ElementImage[];
  /** Remarks for the model, such as a table's size. They have nothing to do with the user's notes. */
  notes?: string[];
}

export interface Operation {
  op: string;
  payload: Record<string, unknown>;
}

export interface Applied {
  /** Ids of new elements, in the order of the operations. */
  created: string[];
  /** Ids of updated and deleted elements. */
  changed: string[];
  /** Remarks for the model, such as overlaps. */
  notes?: string[];
  /**
   * Takes this call back, for the Undo button, and for a save that fails. The bridge saves afterwards.
   * Keep what the user has edited since, or throw.
   */
  undo(): void | Promise<void>;
}

/** Any thrown error refuses a call. These fields say more; `message` tells the model how to correct it. */
export interface Refusal extends Error {
  /** "conflict" if the user changed the element since the agent saw it; put the current value in the message. */
  code?: "refused" | "conflict";
  /** Which operation. */
  index?: number;
}
