import { type ReactNode, useLayoutEffect, useMemo, useRef } from "react";
import { slots as slotPattern } from "../../ui/markdown/lex";
import { sanitize } from "./sanitize";

interface Props {
  html: string;
  /** What the text's slots stand for. */
  slots?: readonly Node[];
  /** Shown if nothing of the HTML is safe to show. */
  fallback?: ReactNode;
}

export function Html({ html, slots, fallback }: Props) {
  const container = useRef<HTMLDivElement>(null);
  const fragment = useMemo(() => sanitize(html), [html]);
  useLayoutEffect(() => {
    if (!fragment || !container.current) return;
    container.current.replaceChildren(fragment.cloneNode(true));
    if (slots?.length) fillSlots(container.current, slots);
  }, [fragment, slots]);
  // A wide table scrolls, which takes a place in the tab order.
  return fragment ? (
    <div
      className="markdown notebook-html"
      ref={container}
      tabIndex={fragment.querySelector("table") ? 0 : undefined}
    />
  ) : (
    fallback
  );
}

function fillSlots(parent: Node, slots: readonly Node[]): void {
  for (const node of [...parent.childNodes]) {
    if (node instanceof Text) {
      const pieces = node.data.split(slotPattern);
      node.replaceWith(...pieces.map((piece, at) => (at % 2 === 0 ? piece : (slots[Number(piece)] ?? ""))));
    } else fillSlots(node, slots);
  }
}
