import { type RefObject, useEffectEvent, useLayoutEffect, useState } from "react";
import "./note-marks.css";
import "./range-marks.css";

/** Some text: the selection, or with a number a note. */
export interface RangeMark {
  range: Range;
  number?: number;
  /** The note has been sent, and is still open. */
  sent?: boolean;
  /** The class for a mark that is neither, such as a match of a search. */
  className?: string;
}

interface Props {
  /** Holds the text. Its parent, which also holds this component, must be positioned. */
  content: RefObject<HTMLElement | null>;
  /** Called again whenever the content has changed or moved. */
  find(content: HTMLElement): RangeMark[];
  /** Changes when `find` would give other marks. */
  version: unknown;
}

/** Marks text without changing it. Unlike the browser's selection, a mark stays while the user types a message. */
export function RangeMarks({ content, find, version }: Props) {
  const [marks, setMarks] = useState<(Omit<RangeMark, "range"> & { boxes: DOMRect[] })[]>([]);

  const measure = useEffectEvent((element: HTMLElement) => {
    const origin = element.parentElement?.getBoundingClientRect() ?? new DOMRect();
    const relative = ({ x, y, width, height }: DOMRect) => new DOMRect(x - origin.x, y - origin.y, width, height);
    setMarks(find(element).map(({ range, ...mark }) => ({ ...mark, boxes: textBoxes(range).map(relative) })));
  });

  useLayoutEffect(() => {
    const element = content.current;
    if (!element) return;
    const [resized, changed] = [
      new ResizeObserver(() => measure(element)),
      new MutationObserver(() => measure(element)),
    ];
    resized.observe(element);
    changed.observe(element, { subtree: true, childList: true, characterData: true, attributeFilter: ["open"] });
    return () => {
      resized.disconnect();
      changed.disconnect();
    };
  }, [content, version]);

  return (
    <div className="range-marks" aria-hidden>
      {marks.flatMap(({ number, sent, className, boxes }, mark) =>
        boxes.map(({ left, top, width, height }, at) => (
          <div
            key={`${mark} ${at}`}
            className={className ?? (number ? "note-tint" : "is-selected")}
            style={{ left, top, width, height }}
          >
            {number && at === 0 && (
              <span className="note-badge" data-sent={sent}>
                {number}
              </span>
            )}
          </div>
        )),
      )}
    </div>
  );
}

/** The text nodes in a node, in order. */
export function textNodes(root: Node): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = root instanceof Text ? [root] : [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes;
}

/** Whether a closed `details` hides the node. Browsers still give such a node a place, on top of what follows. */
export function isFolded(node: Node): boolean {
  return (
    Boolean(node.parentElement?.closest("details:not([open]) > :not(summary)")) ||
    (node.nodeName !== "SUMMARY" && Boolean(node.parentElement?.matches("details:not([open])")))
  );
}

/** A range's own boxes also cover each element that it holds, which would tint that twice. */
function textBoxes(range: Range): DOMRect[] {
  return textNodes(range.commonAncestorContainer).flatMap((node) => {
    if (!range.intersectsNode(node) || isFolded(node)) return [];
    const part = new Range();
    part.setStart(node, node === range.startContainer ? range.startOffset : 0);
    part.setEnd(node, node === range.endContainer ? range.endOffset : node.length);
    return [...part.getClientRects()].filter(({ width }) => width > 0);
  });
}
