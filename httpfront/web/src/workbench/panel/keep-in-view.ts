/**
 * The chip, a note and the on-screen keyboard each take room from the bottom of a document. This scrolls so that the
 * place which the user last tapped stays in sight as they do.
 */
export function keepTapInView(view: HTMLElement, signal: AbortSignal): void {
  /** In pixels below the tap, which is enough for the rest of its line. */
  const margin = 24;
  let tap: { scroller: Element; y: number; scrollTop: number } | undefined;

  function remember({ target, y }: PointerEvent) {
    let scroller = target as Element | null;
    while (scroller && !/auto|scroll/.test(getComputedStyle(scroller).overflowY)) scroller = scroller.parentElement;
    tap = scroller
      ? { scroller, y: y - scroller.getBoundingClientRect().top, scrollTop: scroller.scrollTop }
      : undefined;
  }

  const resizes = new ResizeObserver(() => {
    // A user who has scrolled since is looking at something else.
    if (!tap || tap.scroller.scrollTop !== tap.scrollTop) return;
    const { scroller, scrollTop } = tap;
    scroller.scrollTop += Math.max(0, tap.y + margin - scroller.clientHeight);
    tap = { scroller, y: tap.y - (scroller.scrollTop - scrollTop), scrollTop: scroller.scrollTop };
  });
  resizes.observe(view);
  view.addEventListener("pointerup", remember, { capture: true, signal });
  signal.addEventListener("abort", () => resizes.disconnect());
}
