/**
 * Relates rendered Markdown to its source. The lexer gives only each block's place, so within a block each piece of
 * rendered text is looked for in the source, in order.
 */

import { findMarkup, type Markup } from "../../ui/markdown/html-tags";
import { isFolded, textNodes } from "../../ui/RangeMarks";

/** `length` characters at `offset` of a text node, which are at `from` in the source. */
interface Piece {
  node: Text;
  offset: number;
  length: number;
  from: number;
}

/** These show text that the source does not have in that form. */
const generated = ".katex, .code-block-bar, figure, .markdown-image";

/** These show tags as they were written. */
const literal = "code, .markdown-html";

const boundsOf = ({ dataset }: HTMLElement) => ({ from: Number(dataset.start), to: Number(dataset.end) });

const blocksIn = (root: HTMLElement) => [...root.querySelectorAll<HTMLElement>("[data-start]")];

function piecesOf(block: HTMLElement, source: string): Piece[] {
  const bounds = boundsOf(block);
  // A link's address is not shown, and may hold the same words as the text after it.
  const raw = source
    .slice(bounds.from, bounds.to)
    .replace(/(?<=\]\()[^()\s]+(?=[) ])/g, (address) => "\0".repeat(address.length));
  const markup = findMarkup(raw).filter(({ kind }) => kind !== "unknown");
  const pieces: Piece[] = [];
  let cursor = Math.max(raw.startsWith("```") ? raw.indexOf("\n") : 0, 0);
  for (const node of textNodes(block)) {
    if (node.parentElement?.closest(generated)) continue;
    const isLiteral = Boolean(node.parentElement?.closest(literal));
    // Word by word, since the source may have a line's indentation or a quote's marker between two.
    for (const { 0: word, index: offset } of node.data.matchAll(/\S+/g)) {
      while (markup[0] && markup[0].index < cursor) markup.shift();
      const at = findShown(raw, word, cursor, markup, isLiteral);
      if (at < 0) continue;
      pieces.push({ node, offset, length: word.length, from: bounds.from + at });
      cursor = at + word.length;
    }
  }
  return pieces;
}

/**
 * Finds a word outside the tags and comments that lie ahead of the cursor. One that is shown as it was written is
 * entered at its first character.
 */
function findShown(raw: string, word: string, cursor: number, ahead: Markup[], isLiteral: boolean): number {
  let at = raw.indexOf(word, cursor);
  for (const { index, raw: tag } of ahead) {
    if (at < index || (isLiteral && at === index)) break;
    if (at < index + tag.length) at = raw.indexOf(word, index + tag.length);
  }
  return at;
}

/** The source of the rendered text in a range. A block without any, such as a formula or a diagram, counts whole. */
export function sourceOf(root: HTMLElement, source: string, range: Range): { from: number; to: number } | undefined {
  const parts = blocksIn(root).flatMap((block) => {
    if (!range.intersectsNode(block) || isFolded(block)) return [];
    const pieces = piecesOf(block, source);
    const holdsText = textNodes(block).some((node) => range.intersectsNode(node));
    if (pieces.length === 0) return holdsText ? boundsOf(block) : [];
    return pieces.flatMap(({ node, offset, length, from }) => {
      if (!range.intersectsNode(node) || isFolded(node)) return [];
      const start = Math.max(offset, node === range.startContainer ? range.startOffset : 0);
      const end = Math.min(offset + length, node === range.endContainer ? range.endOffset : node.length);
      return start < end ? { from: from + start - offset, to: from + end - offset } : [];
    });
  });
  const [first, last] = [parts[0], parts.at(-1)];
  return first && last && { from: first.from, to: last.to };
}

/** The inverse of {@link sourceOf}. */
export function renderedOf(root: HTMLElement, source: string, from: number, to: number): Range | undefined {
  const blocks = blocksIn(root).filter((block) => boundsOf(block).from < to && boundsOf(block).to > from);
  const pieces = blocks
    .flatMap((block) => piecesOf(block, source))
    .filter((piece) => piece.from < to && piece.from + piece.length > from);
  const [first, last, range] = [pieces[0], pieces.at(-1), new Range()];
  if (first && last) {
    range.setStart(first.node, first.offset + Math.max(from - first.from, 0));
    range.setEnd(last.node, last.offset + Math.min(to - last.from, last.length));
  } else if (blocks[0]) {
    range.selectNodeContents(blocks[0]);
  }
  return blocks[0] && range;
}

/** Opens each `details` that hides a part of the range. */
export function unfold(root: HTMLElement, range: Range): void {
  for (const details of root.querySelectorAll("details")) {
    const hides = (child: Node) => child.nodeName !== "SUMMARY" && range.intersectsNode(child);
    if ([...details.childNodes].some(hides)) details.open = true;
  }
}
