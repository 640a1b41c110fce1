import { phrasePattern, renderedPattern } from "../../ui/phrase";

/** The name that the style sheet gives to `::highlight`. */
const name = "found";
/** More matches than this in one message are not marked. */
const maxMatches = 1000;

/**
 * Marks a phrase in the rows that `selector` finds, however they are redrawn, until the returned function is called.
 * `onFirst` is called as soon as there is a match, and again if text that loads later has a more exact one.
 */
export function highlight(
  root: Element,
  selector: string,
  phrase: string,
  onFirst: (match: Range) => void,
): () => void {
  const [asShown, asMarkdown] = [phrasePattern(phrase), renderedPattern(phrase)];
  // The search also finds the Markdown that a reply was written in, of which the page shows only a part.
  const ways = [
    (row: Element) => matchesIn(row, asShown),
    (row: Element) => linksIn(row, asShown),
    (row: Element) => (asMarkdown ? matchesIn(row, asMarkdown) : []),
  ];
  let announced = ways.length;
  function mark() {
    const rows = [...root.querySelectorAll(selector)];
    for (const [way, find] of ways.entries()) {
      const matches = rows.flatMap(find);
      CSS.highlights.set(name, new Highlight(...matches));
      if (!matches[0]) continue;
      if (way < announced) onFirst(matches[0]);
      announced = Math.min(way, announced);
      return;
    }
  }
  const redrawn = new MutationObserver(mark);
  redrawn.observe(root, { subtree: true, childList: true, characterData: true });
  mark();
  return () => {
    redrawn.disconnect();
    CSS.highlights.delete(name);
  };
}

/** The first of the matches that are marked now. */
export function firstMatch(): Range | undefined {
  const [first] = CSS.highlights.get(name) ?? [];
  return first as Range | undefined;
}

/** The elements whose text is not joined to that before them. */
const blocks = "p, div, li, td, th, pre, h1, h2, h3, h4, h5, h6";

/** An element's text as the user would copy it, and where each of its nodes starts in that. */
function textOf(element: Element): { text: string; starts: [Text, number][] } {
  const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  const starts: [Text, number][] = [];
  let text = "";
  let lastBlock: Element | null | undefined;
  for (let node = nodes.nextNode(); node; node = nodes.nextNode()) {
    if (node instanceof HTMLBRElement) text += "\n";
    if (!(node instanceof Text) || node.parentElement?.closest(".code-block-bar")) continue;
    const block = node.parentElement?.closest(blocks);
    if (block !== lastBlock) text += "\n";
    lastBlock = block;
    starts.push([node, text.length]);
    text += node.data;
  }
  return { text, starts };
}

/** A match may span elements, as in coloured code or a table. */
function matchesIn(element: Element, pattern: RegExp): Range[] {
  const { text, starts } = textOf(element);
  let at = 0;
  /** The place of an offset, which must not come before the last one asked for. */
  function locate(offset: number, isEnd: boolean): [Text, number] {
    while ((starts[at + 1]?.[1] ?? Infinity) <= offset - Number(isEnd)) at++;
    const [node, start] = starts[at] as [Text, number];
    return [node, Math.min(offset - start, node.length)];
  }
  return [...text.matchAll(pattern)].slice(0, maxMatches).map(({ index, 0: match }) => {
    const range = new Range();
    range.setStart(...locate(index, false));
    range.setEnd(...locate(index + match.length, true));
    return range;
  });
}

/** The text of the links whose address matches. */
function linksIn(element: Element, pattern: RegExp): Range[] {
  const links = [...element.querySelectorAll<HTMLElement>(".markdown :is(a, span)[title]")];
  return links.flatMap((link) => (link.title.search(pattern) < 0 ? [] : matchesIn(link, /\S.*/gs)));
}

/** Scrolls the boxes between a match and the root, such as a tool's output, until they show it. */
export function scrollWithin(root: Element, match: Range): void {
  for (let box = match.startContainer.parentElement; box && box !== root; box = box.parentElement) {
    const [inner, outer] = [match.getBoundingClientRect(), box.getBoundingClientRect()];
    if (inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 2;
    if (inner.top < outer.top) box.scrollTop -= outer.top - inner.top + outer.height / 2;
    if (inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 2;
  }
}
