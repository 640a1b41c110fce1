import { type RefObject, useEffect, useLayoutEffect, useRef, useSyncExternalStore } from "react";
import { t } from "../../../ui/i18n";
import { pagesFrom } from "../pdf";
import type { Viewer } from "../viewer";
import { Page } from "./Page";
import { useTextSelection } from "./useTextSelection";

/** The zoom doubles for this many pixels of the wheel. */
const wheelPerDoubling = 300;

/** The column that scrolls. Only the pages near the screen are in it. */
export function PageList({ viewer, scroller }: { viewer: Viewer; scroller: RefObject<HTMLElement | null> }) {
  const { viewport } = viewer;
  const { layout, place, view, moves } = useSyncExternalStore(viewport.subscribe, viewport.get);
  const { pointers, wasOnScreen, dragsRegions } = useSyncExternalStore(viewer.subscribe, viewer.get);
  /** Where the element was last known to be. A scroll event that finds it there is not the user's. */
  const position = useRef("");
  const startPage = useTextSelection(viewer, scroller);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const { layout, place } = viewport.get();
    element.scrollTo(layout.scrollOf(place));
    position.current = positionOf(element);
  }, [viewport, scroller, moves]);

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const resized = new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = element;
      if (width > 0 && height > 0) viewport.setView({ width, height });
    });
    resized.observe(element);
    // A pinch on a trackpad comes as the wheel with Ctrl. React's own listener is passive, and could not keep it.
    const zoom = (event: WheelEvent) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      viewport.zoomBy(2 ** (-event.deltaY / wheelPerDoubling));
    };
    element.addEventListener("wheel", zoom, { passive: false });
    return () => {
      resized.disconnect();
      element.removeEventListener("wheel", zoom);
    };
  }, [viewport, scroller]);

  const near = wasOnScreen && view.width > 0 ? pagesFrom(...layout.pagesNear(place)) : [];
  // The browser's selection would lose its start if that page went.
  const pages = [...new Set([...near, ...(startPage ? [startPage] : [])])].sort((a, b) => a - b);
  return (
    <section
      ref={scroller}
      className="pdf-pages"
      aria-label={t.pdf.pages}
      tabIndex={0}
      data-drags-regions={dragsRegions}
      onScroll={({ currentTarget: element }) => {
        if (element.clientHeight === 0 || positionOf(element) === position.current) return;
        position.current = positionOf(element);
        viewport.scrolled(element.scrollTop, element.scrollLeft);
      }}
    >
      <div style={{ width: layout.width, height: layout.height }}>
        {pages
          .filter((page) => page <= pointers.pdf.pageCount)
          .map((page) => (
            <Page key={page} viewer={viewer} number={page} {...layout.box(page)} />
          ))}
      </div>
    </section>
  );
}

const positionOf = ({ scrollTop, scrollLeft }: HTMLElement) => `${scrollTop} ${scrollLeft}`;
