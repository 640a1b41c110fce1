import { Store } from "../kit/store";
import type { Passage } from "./parts";
import type { Pdf } from "./pdf";
import { unspaced } from "./words";

const maxMatches = 5000;

/** A longer query is cut. */
export const maxQuery = 500;

/** How many pages are read before the matches so far are shown. */
const batch = 8;

interface SearchState {
  query: string;
  /** In the document's order. */
  matches: Passage[];
  current?: Passage;
  /** A search that stops at `maxMatches` is "cut". */
  progress: "searching" | "done" | "cut";
}

/** Drops accents and straightens quotes. Each character stays one, so that an offset means the same in the result. */
const fold = (text: string) =>
  text
    .replace(/[\u00c0-\u024f\u0370-\u03ff\u1e00-\u1fff]/g, (letter) => letter.normalize("NFD").charAt(0))
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');

const isUnspaced = new RegExp(`[${unspaced}]`, "u");

/** Matches the query in any case, also where a line ends in it, with or without a hyphen. */
function patternOf(query: string): RegExp {
  const literal = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  const lineEndAfter = (character: string) =>
    character === "-" || isUnspaced.test(character) ? "\\n?" : "(?:[\\-\\u2010\\u00ad]\\n)?";
  const words = fold(query.normalize().trim())
    .split(/\s+/)
    .map((word) =>
      [...word].map((character, at, all) => literal(character) + (at < all.length - 1 ? lineEndAfter(character) : "")),
    );
  return new RegExp(words.map((word) => word.join("")).join("\\s+"), "giu");
}

/** Finds text in a PDF, from the page on screen onwards and then from the start. */
export class Search extends Store<SearchState> {
  private runs = 0;

  constructor(private readonly reveal: (match: Passage) => void) {
    super({ query: "", matches: [], progress: "done" });
  }

  /** Ends the search that is under way. With `quietly`, the view stays where it is. */
  async run(pdf: Pdf, query: string, from: number, quietly = false): Promise<void> {
    const run = ++this.runs;
    this.set({ query, matches: [], current: undefined, progress: query.trim() ? "searching" : "done" });
    if (!query.trim()) return;
    const pattern = patternOf(query.slice(0, maxQuery));
    const pages = Array.from({ length: pdf.pageCount }, (_, index) => ((from - 1 + index) % pdf.pageCount) + 1);
    const found: Passage[] = [];
    for (let at = 0; at < pages.length && found.length <= maxMatches; at += batch) {
      const more = await Promise.all(pages.slice(at, at + batch).map((page) => matchesOn(pdf, page, pattern)));
      if (run !== this.runs) return;
      const [first, ...others] = more.flat().slice(0, maxMatches + 1);
      if (!first) continue;
      found.push(first, ...others);
      this.set({ matches: found.slice(0, maxMatches).sort((a, b) => a.page - b.page) });
      if (!this.get().current) this.choose(first, quietly);
    }
    this.set({ progress: found.length > maxMatches ? "cut" : "done" });
  }

  step(by: 1 | -1): void {
    const { matches, current } = this.get();
    const next = current && matches.at((matches.indexOf(current) + by) % matches.length);
    if (next) this.choose(next);
  }

  stop(): void {
    this.runs++;
  }

  private choose(current: Passage, quietly = false): void {
    this.set({ current });
    if (!quietly) this.reveal(current);
  }
}

async function matchesOn(pdf: Pdf, page: number, pattern: RegExp): Promise<Passage[]> {
  const matches = fold(await pdf.text(page)).matchAll(pattern);
  return Array.from(matches, ({ index, 0: text }) => ({ page, start: index, end: index + text.length }));
}
