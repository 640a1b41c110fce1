import { useEffect, useRef } from "react";
import { Spinner } from "../../../ui/Pending";
import { drawRegion } from "../draw";
import type { Pdf } from "../pdf";
import type { LoadedPage } from "./loaded-page";

/** Safari on a phone draws nothing on a larger canvas. */
const maxPixels = 2 ** 24 * 0.99;

/** While the user zooms or resizes, the last picture is stretched. It is drawn again after a pause this long. */
const redrawMs = 120;

interface Props {
  page: LoadedPage;
  scale: number;
  onDamaged(pdf: Pdf): void;
}

export function PagePicture({ page, scale, onDamaged }: Props) {
  const holder = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const { pdf, proxy, size } = page;
    const unwanted = new AbortController();
    const { signal } = unwanted;
    const density = Math.min(scale * devicePixelRatio, Math.sqrt(maxPixels / (size.width * size.height)));
    const draw = () =>
      drawRegion(pdf, proxy.pageNumber, { x: 0, y: 0, ...size }, density, signal).then(
        (canvas) => signal.aborted || holder.current?.replaceChildren(canvas),
        () => signal.aborted || onDamaged(pdf),
      );
    const timer = setTimeout(draw, holder.current?.hasChildNodes() ? redrawMs : 0);
    return () => {
      clearTimeout(timer);
      unwanted.abort();
    };
  }, [page, scale, onDamaged]);

  return (
    <>
      <div ref={holder} className="pdf-picture" />
      <span className="pdf-drawing">
        <Spinner />
      </span>
    </>
  );
}
