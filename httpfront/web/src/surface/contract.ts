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
}

export interface FocusRequest {
  source: string;
  document: string;
  elementIds: string[];
}

export interface SurfaceSource {
  id: string;
  label: string;
  /** SVG path data, stroked on a 24 by 24 grid. */
  icon: string;
  /** Orders the chip. Of the sources that accept a path, the lowest opens it. */
  order: number;
  accepts(path: string): boolean;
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
  /** Replaces what the chip's "locate" does, which is to show the document and focus its selection. */
  reveal?(document: string): void;
  /** Replaces what a click on a row of the chip does, which is to focus that element. */
  focusElement?(elementId: string, document: string): void;
}

/** An open file. It owns loading, revision-checked saving, retries and conflicts. */
export interface SurfaceDocument {
  /** Absolute. */
  readonly path: string;
  /** The file as last loaded, byte-order mark included. A file that is not UTF-8 is refused before `mount`. */
  readonly text: string;
  /** Call after each edit by the user. The document calls `serialize` and saves shortly after. */
  changed(): void;
  /** Another file of the project, such as an image, by its path from this one's folder. */
  readLinked(path: string, maxBytes: number): Promise<Blob>;
  /** What the agent last saw, so that it cannot overwrite what the user has changed since. */
  readonly seen: SeenLedger;
}

/** It outlasts the view and is shared among tabs, so a value must mean the same after the file is reopened. */
export interface SeenLedger {
  /** Record each element that goes to the agent, in `prepare` and `read`, and each that it edits. */
  remember(id: string, value: string): void;
  /** True if the agent saw this element with another value. */
  isStale(id: string, value: string): boolean;
  forget(id: string): void;
}

/** A mounted document. */
export interface SurfaceView {
  /** The whole file as it should be saved. */
  serialize?(): string;
  /** The file changed on disk: show this text instead. Throw if it is broken. Without it the view is remounted. */
  reload?(text: string): void | Promise<void>;
  /**
   * Called as a published selection goes to the agent: add what is too costly to publish, such as images.
   * Return every row. With `paging`, the agent will be shown only those.
   */
  prepare?(selection: SurfaceSelection, paging?: Paging): SurfaceSelection | Promise<SurfaceSelection>;
  read(request: ReadRequest): DocumentPage | Promise<DocumentPage>;
  /**
   * All or nothing, as one undo step, without taking the user's focus or selection. Refuse by throwing a
   * {@link Refusal}. The bridge saves afterwards, so `serialize` must give the result as soon as this settles.
   */
  apply?(operations: Operation[]): Applied | Promise<Applied>;
  /** Selects the elements and scrolls to them. Returns the ids that still exist. */
  focus?(elementIds: string[]): string[];
  unmount(): void;
}

export interface SurfaceSelection {
  /** `display` is the name in the chip and the mention, such as "main". */
  resource: { path: string; display: string };
  elements: ElementRow[];
  images?: ElementImage[];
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
  /** Only these elements. */
  ids?: string[];
  /** Also draw the document, or `ids`, as an image. */
  picture: boolean;
}

export interface DocumentPage {
  elements: ElementRow[];
  /** How many rows there are to page through. */
  total: number;
  images?: ElementImage[];
  /** Short facts for the model, such as a table's size. */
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
  /** What the model should know, such as overlaps. */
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
