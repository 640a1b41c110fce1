// The viewer's components find the library in a global, so it must load before them.
import "pdfjs-dist/legacy/build/pdf.mjs";
import { TextLayerBuilder } from "pdfjs-dist/legacy/web/pdf_viewer.mjs";
import { type CSSProperties, useEffect, useMemo, useRef, useSyncExternalStore } from "react";
import { type RangeMark, RangeMarks } from "../../../ui/RangeMarks";
import { isPassage, type Part, parsePart } from "../parts";
import type { Viewer } from "../viewer";
import type { LoadedPage } from "./loaded-page";
import { rangesIn } from "./text-offsets";
import "./text-layer.css";

type RenderOptions = Parameters<TextLayerBuilder["render"]>[0];

interface Props {
  viewer: Viewer;
  page: LoadedPage;
  scale: number;
}

/** The page's text, unseen over its picture so that it can be selected, and the marks on it. */
export function PageText({ viewer, page: { proxy }, scale }: Props) {
  const { selected, notes } = useSyncExternalStore(viewer.subscribe, viewer.get);
  const { matches, current } = useSyncExternalStore(viewer.search.subscribe, viewer.search.get);
  const holder = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const layer = new TextLayerBuilder({ pdfPage: proxy });
    // These are the parameters of `Pdf.content`, so that the layer has the same characters as the page's text.
    const options = { viewport: proxy.getViewport({ scale: 1 }), textContentParams: {} };
    layer.render(options as RenderOptions).then(
      () => holder.current?.replaceChildren(layer.div),
      () => {}, // it was cancelled, or the page is damaged, which its picture says
    );
    layer.div.removeAttribute("tabindex");
    return () => layer.cancel();
  }, [proxy]);

  const marks = useMemo(() => {
    const noted = notes.flatMap(({ number, sent, elementIds }) =>
      elementIds.map((id) => ({ part: parsePart(id), number, sent })),
    );
    const all: (Omit<RangeMark, "range"> & { part?: Part })[] = [
      ...matches.map((part) => ({ part, className: part === current ? "pdf-match is-current" : "pdf-match" })),
      ...noted,
      ...selected.map((part) => ({ part })),
    ];
    return all.flatMap(({ part, ...mark }) =>
      part?.page === proxy.pageNumber && isPassage(part) ? { part, mark } : [],
    );
  }, [proxy, selected, notes, matches, current]);

  function find(root: HTMLElement): RangeMark[] {
    const rangeOf = marks.length > 0 ? rangesIn(root) : undefined;
    return marks.flatMap(({ part, mark }) => {
      const range = rangeOf?.(part);
      return range ? { ...mark, range } : [];
    });
  }

  // The layer is laid out for the page before its rotation, and then turned.
  const { width, height } = proxy.getViewport({ scale, rotation: 0 });
  const style = { width, height, rotate: `${proxy.rotate}deg`, "--total-scale-factor": scale * proxy.userUnit };
  return (
    <>
      <div ref={holder} className="pdf-text" style={style as CSSProperties} />
      <RangeMarks content={holder} find={find} version={marks} />
    </>
  );
}
