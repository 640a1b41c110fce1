import { type RefObject, useCallback, useEffect, useRef, useState } from "react";

/** How near the end still counts as at it, in pixels. */
const slack = 24;

function measure({ scrollTop, scrollHeight, clientHeight }: HTMLElement) {
  return { above: scrollTop, below: scrollHeight - scrollTop - clientHeight };
}

/** Keeps a scroller at its end while its content grows, until the user scrolls up. Scrolling to the end resumes it. */
export function useFollow(scroller: RefObject<HTMLElement | null>, atFirst: boolean) {
  const [following, setFollowing] = useState(atFirst);
  const pinned = useRef(atFirst);
  const last = useRef({ above: 0, below: 0 });

  const follow = useCallback(
    (wanted: boolean) => {
      pinned.current = wanted;
      setFollowing(wanted);
      if (!scroller.current) return;
      if (wanted) scroller.current.scrollTop = scroller.current.scrollHeight;
      // One scroll event may stand for both this move and the user's next, which must not cancel out.
      last.current = measure(scroller.current);
    },
    [scroller],
  );

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;

    const onScroll = () => {
      const [before, now] = [last.current, measure(element)];
      last.current = now;
      // Rows that shrink also move the position up, but not away from the end.
      if (now.above < before.above && now.below > before.below + 1) follow(false);
      else if (now.above > before.above && now.below < slack) follow(true);
    };
    // What the user unfolds must stay under the pointer.
    const onClick = ({ target }: MouseEvent) => {
      if (target instanceof Element && target.closest("[aria-expanded=false]")) pinned.current = false;
    };
    const growth = new ResizeObserver(() => follow(pinned.current || measure(element).below < 1));

    element.addEventListener("scroll", onScroll);
    element.addEventListener("click", onClick);
    for (const box of [element, ...element.children]) growth.observe(box);
    return () => {
      element.removeEventListener("scroll", onScroll);
      element.removeEventListener("click", onClick);
      growth.disconnect();
    };
  }, [scroller, follow]);

  return { following, follow };
}
