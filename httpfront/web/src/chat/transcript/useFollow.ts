import { type RefObject, useCallback, useEffect, useRef, useState } from "react";

/** How near the end still counts as at it, in pixels. */
const endTolerance = 24;
/** How long after an input a scroll may still be its effect, in milliseconds. */
const inputScrollWindow = 500;
const inputs = ["wheel", "touchmove", "keydown", "pointerdown"];

function measure({ scrollTop, scrollHeight, clientHeight }: HTMLElement) {
  return { above: scrollTop, below: scrollHeight - scrollTop - clientHeight };
}

/**
 * Keeps a scroller at its end while its content grows, until the user scrolls up. Scrolling to the end resumes it.
 * `hold` keeps another place in view instead, until the user takes over.
 */
export function useFollow(scroller: RefObject<HTMLElement | null>, atFirst: boolean, hasEnd = true) {
  const [following, setFollowing] = useState(atFirst);
  const pinned = useRef(atFirst);
  // What goes on below the scroller's last row cannot be followed there.
  const followable = useRef(hasEnd);
  followable.current = hasEnd;
  const last = useRef({ above: 0, below: 0 });

  /** Scrolls to the place that is held, if one is. */
  const held = useRef<() => void>(undefined);

  const follow = useCallback(
    (wanted: boolean) => {
      held.current = undefined;
      pinned.current = wanted;
      setFollowing(wanted);
      if (!scroller.current) return;
      if (wanted) scroller.current.scrollTop = scroller.current.scrollHeight;
      // The browser may report this scroll and the user's next one as one event, so they must not cancel out.
      last.current = measure(scroller.current);
    },
    [scroller],
  );

  // Rows that are not measured yet make any place seem to be the end, so being there does not resume following.
  const hold = useCallback(
    (scrollToPlace: () => void) => {
      if (!scroller.current) return;
      held.current = scrollToPlace;
      pinned.current = false;
      scrollToPlace();
      last.current = measure(scroller.current);
      setFollowing(followable.current && last.current.below < 1);
    },
    [scroller],
  );

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;

    let lastInput = -inputScrollWindow;
    // The event's own time would be long past on a busy machine.
    const onInput = ({ type, target }: Event) => {
      held.current = undefined;
      // A press on the scrollbar may scroll after its release. One on the content scrolls only while it is held.
      if (type !== "pointerdown" || target === element) lastInput = performance.now();
    };
    // A turn of the wheel is one scroll, which is lost if the browser reports it together with one of ours.
    const onWheel = ({ deltaX, deltaY }: WheelEvent) => {
      if (deltaY < -Math.abs(deltaX) && element.scrollTop > 0) pinned.current = false;
    };
    const onScroll = ({ timeStamp }: Event) => {
      const [before, now] = [last.current, measure(element)];
      last.current = now;
      // A layout shift also scrolls. During one, a scroll counts as the user's only soon after an input, or in a drag.
      const sameLayout = Math.abs(now.above + now.below - before.above - before.below) < 1;
      if (held.current && !sameLayout) return;
      if (Math.abs(now.above - before.above) >= 1) held.current = undefined;
      const byUser = sameLayout || timeStamp - lastInput < inputScrollWindow || element.matches(":active");
      if (byUser && now.above < before.above && now.below > before.below + 1) follow(false);
      else if (now.above > before.above && now.below < endTolerance) follow(followable.current);
    };
    // What the user unfolds must stay under the pointer.
    const onClick = ({ target }: MouseEvent) => {
      if (target instanceof Element && target.closest("[aria-expanded=false]")) pinned.current = false;
    };
    // The browser would animate these, and stop short by the height that rows gain as they are drawn on the way.
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.target !== element || event.shiftKey || !["Home", "End"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Home") element.scrollTop = 0;
      follow(event.key === "End");
    };
    const catchUp = () =>
      held.current ? hold(held.current) : follow(followable.current && (pinned.current || measure(element).below < 1));
    // Text that is being selected must stay under the pointer too, so following waits for the button's release.
    const growth = new ResizeObserver(() => element.matches(":active") || catchUp());

    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    for (const type of inputs) element.addEventListener(type, onInput, options);
    element.addEventListener("wheel", onWheel, options);
    element.addEventListener("scroll", onScroll, options);
    element.addEventListener("click", onClick, options);
    element.addEventListener("keydown", onKeyDown, { signal: listening.signal });
    for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, catchUp, options);
    for (const box of [element, ...element.children]) growth.observe(box);
    return () => {
      listening.abort();
      growth.disconnect();
    };
  }, [scroller, follow, hold]);

  return { following, follow, hold };
}
