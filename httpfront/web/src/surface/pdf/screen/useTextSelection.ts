import { type RefObject, useEffect, useState } from "react";
import type { Position } from "../parts";
import type { Viewer } from "../viewer";
import { offsetIn } from "./text-offsets";

/**
 * Passes what the user selects in the pages' text to the viewer, where it stays when the keyboard goes to the composer.
 * Returns the page on which the browser's selection starts.
 */
export function useTextSelection(viewer: Viewer, scroller: RefObject<HTMLElement | null>): number | undefined {
  const [startPage, setStartPage] = useState<number>();

  useEffect(() => {
    const root = scroller.current;
    if (!root) return;
    /** The version in which the user last pointed, and what was selected by that. */
    let pointed = { pdf: viewer.pdf, ends: "" };

    function onSelectionChange() {
      const selection = getSelection();
      const isInText =
        root?.contains(selection?.anchorNode ?? null) && selection?.anchorNode?.parentElement?.closest(".pdf-text");
      setStartPage(isInText ? Number(isInText.closest<HTMLElement>(".pdf-page")?.dataset.page) : undefined);
      // When another version is drawn, the browser moves its selection by itself.
      if (!root || !selection || !isInText || pointed.pdf !== viewer.pdf) return;
      const ends = endsOf(root, selection);
      if (!ends || JSON.stringify(ends) === pointed.ends) return;
      pointed.ends = JSON.stringify(ends);
      void viewer.selectText(...ends);
    }

    const mounted = new AbortController();
    const { signal } = mounted;
    document.addEventListener("selectionchange", onSelectionChange, { signal });
    root.addEventListener("pointerdown", () => (pointed = { pdf: viewer.pdf, ends: "" }), { signal });
    return () => mounted.abort();
  }, [viewer, scroller]);

  return startPage;
}

/** Where the selection starts and ends in the pages. Firefox splits it into ranges around what cannot be selected. */
function endsOf(root: HTMLElement, selection: Selection): [Position, Position] | undefined {
  const range = selection.getRangeAt(0).cloneRange();
  const { endContainer, endOffset } = selection.getRangeAt(selection.rangeCount - 1);
  range.setEnd(endContainer, endOffset);
  const pages = [...root.querySelectorAll<HTMLElement>(".pdf-page")].filter((page) => range.intersectsNode(page));
  const [first, last] = [pages[0], pages.at(-1)];
  if (!first || !last) return undefined;
  return [
    { page: Number(first.dataset.page), offset: offsetIn(first, range.startContainer, range.startOffset) },
    { page: Number(last.dataset.page), offset: offsetIn(last, endContainer, endOffset) },
  ];
}
