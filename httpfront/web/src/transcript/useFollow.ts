import { type RefObject, useEffect, useRef, useState } from "react";

/** How near the end still counts as at it, in pixels. */
const slack = 24;

/**
 * Keeps a scroller at its end while its content grows, until the user scrolls up.
 * Scrolling back to the end resumes it.
 */
export function useFollow(scroller: RefObject<HTMLElement | null>, atFirst: boolean) {
  const [following, setFollowing] = useState(atFirst);
  const pinned = useRef(atFirst);
  const [follow] = useState(() => (wanted: boolean) => {
    pinned.current = wanted;
    setFollowing(wanted);
    if (wanted) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  });

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    let last = { top: element.scrollTop, height: element.scrollHeight };
    const atEnd = () => element.scrollHeight - element.scrollTop - element.clientHeight < slack;

    function onScroll(this: HTMLElement) {
      const now = { top: this.scrollTop, height: this.scrollHeight };
      // The position also moves up when rows above it shrink, but then by no more than they did.
      const byUser = last.top - now.top > Math.max(0, last.height - now.height) + 1;
      if (byUser && now.height - now.top - this.clientHeight > 1) follow(false);
      else if (now.top > last.top && atEnd() && !pinned.current) follow(true);
      last = now;
    }
    // What the user unfolds must stay under the pointer.
    function onClick({ target }: MouseEvent) {
      if (target instanceof Element && target.closest("[aria-expanded=false]")) pinned.current = false;
    }
    const growth = new ResizeObserver(() => follow(pinned.current || atEnd()));

    const listening = new AbortController();
    element.addEventListener("scroll", onScroll, { signal: listening.signal });
    element.addEventListener("click", onClick, { signal: listening.signal });
    for (const box of [element, ...element.children]) growth.observe(box);
    return () => {
      listening.abort();
      growth.disconnect();
    };
  }, [scroller, follow]);

  return { following, follow };
}
