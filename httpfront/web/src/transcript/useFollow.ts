import { type RefObject, useCallback, useEffect, useRef, useState } from "react";

/** How near the end still counts as at it, in pixels. */
const slack = 24;
/** How long after an input a scroll may still be its effect, in milliseconds. */
const momentum = 500;
const inputs = ["wheel", "touchmove", "keydown", "pointerdown"];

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

    let lastInput = -momentum;
    const onInput = ({ timeStamp }: Event) => {
      lastInput = timeStamp;
    };
    const onScroll = ({ timeStamp }: Event) => {
      const [before, now] = [last.current, measure(element)];
      last.current = now;
      // A change of layout moves the position too, so during one only a recent input shows that the user did.
      const sameLayout = Math.abs(now.above + now.below - before.above - before.below) < 1;
      const byUser = sameLayout || timeStamp - lastInput < momentum;
      if (byUser && now.above < before.above && now.below > before.below + 1) follow(false);
      else if (now.above > before.above && now.below < slack) follow(true);
    };
    // What the user unfolds must stay under the pointer.
    const onClick = ({ target }: MouseEvent) => {
      if (target instanceof Element && target.closest("[aria-expanded=false]")) pinned.current = false;
    };
    const growth = new ResizeObserver(() => follow(pinned.current || measure(element).below < 1));

    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    for (const type of inputs) element.addEventListener(type, onInput, options);
    element.addEventListener("scroll", onScroll, options);
    element.addEventListener("click", onClick, options);
    for (const box of [element, ...element.children]) growth.observe(box);
    return () => {
      listening.abort();
      growth.disconnect();
    };
  }, [scroller, follow]);

  return { following, follow };
}
