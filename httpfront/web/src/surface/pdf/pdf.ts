import type { PageViewport, PDFDocumentProxy, PDFPageProxy } from "pdfjs-dist";
import type { TextContent, TextItem } from "pdfjs-dist/types/src/display/api";
import type { Size } from "../kit/region";

/** An open PDF, whose pages count from 1. A method rejects if its page is damaged, unless it says otherwise. */
export class Pdf {
  readonly pageCount: number;
  private readonly texts = new Map<number, string>();
  private readonly reading = new Map<number, Promise<string>>();
  private readonly closing = new AbortController();

  constructor(
    private readonly document: PDFDocumentProxy,
    private readonly labels: string[] | null,
  ) {
    this.pageCount = document.numPages;
  }

  page(number: number): Promise<PDFPageProxy> {
    return this.whileOpen(() => this.document.getPage(number));
  }

  /** The page's size as it is shown, after its rotation, in whole points. */
  async size(number: number): Promise<Size> {
    const { width, height } = await this.viewport(number);
    return { width: Math.max(1, Math.round(width)), height: Math.max(1, Math.round(height)) };
  }

  /** Maps the page's own coordinates to points from the top left corner of the page as it is shown. */
  async viewport(number: number): Promise<PageViewport> {
    return (await this.page(number)).getViewport({ scale: 1 });
  }

  /** The number that is printed on a page, such as "iv", if that is not its position. */
  label(number: number): string | undefined {
    const label = this.labels?.[number - 1];
    return label && label !== `${number}` ? label : undefined;
  }

  /** The first page on which this number is printed. */
  pageLabelled(label: string): number | undefined {
    return (this.labels?.indexOf(label) ?? -1) + 1 || undefined;
  }

  content(number: number): Promise<TextContent> {
    return this.whileOpen(async () => (await this.page(number)).getTextContent());
  }

  /** The page's text, in which the ids of passages count characters. A damaged page has none. */
  text(number: number): Promise<string> {
    const reading = this.reading.get(number) ?? this.readText(number);
    this.reading.set(number, reading);
    return reading;
  }

  /** The text of a page for which `text` has settled. */
  knownText(number: number): string | undefined {
    return this.texts.get(number);
  }

  /** The page that a link within the document leads to, and how far down on it, from 0 to 1. */
  async destination(target: string | unknown[]): Promise<{ page: number; down: number }> {
    const [reference, kind, x, y] = (Array.isArray(target) ? target : await this.document.getDestination(target)) ?? [];
    const page = 1 + (typeof reference === "number" ? reference : await this.document.getPageIndex(reference));
    const viewport = await this.viewport(page);
    const top = { XYZ: y, FitH: x, FitBH: x }[kind?.name as string];
    if (typeof top !== "number" || viewport.rotation !== 0) return { page, down: 0 };
    return { page, down: Math.min(Math.max(viewport.convertToViewportPoint(0, top)[1] / viewport.height, 0), 1) };
  }

  close(): void {
    this.closing.abort(new Error("The PDF was closed."));
    void this.document.loadingTask.destroy();
  }

  /** PDF.js never answers a request that is under way when its worker ends, and the agent's call would wait for good. */
  async whileOpen<T>(request: () => Promise<T>): Promise<T> {
    const { signal } = this.closing;
    signal.throwIfAborted();
    const { promise: closed, reject } = Promise.withResolvers<never>();
    const giveUp = () => reject(signal.reason);
    signal.addEventListener("abort", giveUp);
    try {
      return await Promise.race([request(), closed]);
    } finally {
      signal.removeEventListener("abort", giveUp);
    }
  }

  private async readText(number: number): Promise<string> {
    const content = await this.content(number).catch(() => undefined);
    const text = content ? itemsOf(content).map(textOf).join("") : "";
    this.texts.set(number, text);
    return text;
  }
}

export const itemsOf = ({ items }: TextContent): TextItem[] => items.filter((item) => "str" in item);

export const textOf = ({ str, hasEOL }: TextItem): string => (hasEOL ? `${str}\n` : str);

/** The numbers from `first` to `last`, both included. */
export const pagesFrom = (first: number, last: number): number[] =>
  Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
