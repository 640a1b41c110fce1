/** The name that the style sheet gives to `::highlight`. */
const name = "found";
/** More matches than this in one message are not marked. */
const maxMatches = 1000;

/**
 * Marks a phrase in the rows that `selector` finds, however they are redrawn, until the returned function is called.
 * `onFirst` is called once, as soon as there is a match.
 */
export function highlight(
  root: Element,
  selector: string,
  phrase: string,
  onFirst: (match: Range, row: HTMLElement) => void,
): () => void {
  const pattern = new RegExp(phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "giu");
  let found = false;
  function mark() {
    const marks = new Highlight();
    for (const row of root.querySelectorAll<HTMLElement>(selector)) {
      for (const match of matchesIn(row, pattern)) {
        marks.add(match);
        if (!found) onFirst(match, row);
        found = true;
      }
    }
    CSS.highlights.set(name, marks);
  }
  const redrawn = new MutationObserver(mark);
  redrawn.observe(root, { subtree: true, childList: true, characterData: true });
  mark();
  return () => {
    redrawn.disconnect();
    CSS.highlights.delete(name);
  };
}

/** A match may span elements, as in coloured code. */
function matchesIn(element: Element, pattern: RegExp): Range[] {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let [node, nodeStart] = [texts.nextNode() as Text, 0];
  /** The place of the character at an offset, which must not come before the last one asked for. */
  function locate(offset: number): [Text, number] {
    while (offset >= nodeStart + node.length) [nodeStart, node] = [nodeStart + node.length, texts.nextNode() as Text];
    return [node, offset - nodeStart];
  }
  return [...element.textContent.matchAll(pattern)].slice(0, maxMatches).map(({ index, 0: text }) => {
    const range = new Range();
    range.setStart(...locate(index));
    const [last, at] = locate(index + text.length - 1);
    range.setEnd(last, at + 1);
    return range;
  });
}

/** Scrolls the boxes between a match and its row, such as a tool's output, until they show it. */
export function scrollWithin(row: Element, match: Range): void {
  for (let box = match.startContainer.parentElement; box && box !== row; box = box.parentElement) {
    const [inner, outer] = [match.getBoundingClientRect(), box.getBoundingClientRect()];
    if (inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 2;
    if (inner.top < outer.top) box.scrollTop -= outer.top - inner.top + outer.height / 2;
    if (inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 2;
  }
}
