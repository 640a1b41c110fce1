import { memo, type PointerEvent, useEffect, useState, useSyncExternalStore } from "react";
import { t } from "../../../ui/i18n";
import { RegionMarks } from "../../kit/RegionMarks";
import { useRegionDrag } from "../../kit/useRegionDrag";
import type { PageBox } from "../layout";
import { isRegion, type Part, parsePart } from "../parts";
import type { Pdf } from "../pdf";
import type { Viewer } from "../viewer";
import type { LoadedPage } from "./loaded-page";
import { PageLinks } from "./PageLinks";
import { PagePicture } from "./PagePicture";
import { PageText } from "./PageText";

interface Props extends PageBox {
  viewer: Viewer;
  number: number;
}

export const Page = memo(function Page({ viewer, number, top, width, height, scale }: Props) {
  const { pointers, selected, notes, dragsRegions } = useSyncExternalStore(viewer.subscribe, viewer.get);
  const { pdf } = pointers;
  const [loaded, setLoaded] = useState<LoadedPage>();
  const [damagedIn, setDamagedIn] = useState<Pdf>();

  useEffect(() => {
    let isWanted = true;
    const loading = Promise.all([pdf.page(number), pdf.size(number)]);
    loading.then(
      ([proxy, size]) => {
        if (!isWanted) return;
        viewer.viewport.setPageSize(number, size);
        setLoaded({ pdf, proxy, size });
      },
      () => isWanted && setDamagedIn(pdf),
    );
    return () => {
      isWanted = false;
      // This frees the page's decoded images, which are large in a scan.
      loading.then(([proxy]) => proxy.cleanup()).catch(() => {});
    };
  }, [viewer, pdf, number]);

  const isCurrent = loaded?.pdf === pdf && damagedIn !== pdf;
  const drag = useRegionDrag({
    whole: loaded?.size ?? { width, height },
    starts: (event) => isCurrent && (dragsRegions || isMouseOnBlank(event)),
    onDrag(region) {
      getSelection()?.removeAllRanges();
      viewer.highlight(region ? [{ page: number, region }] : []);
    },
    onEnd: () => void viewer.select(viewer.get().selected),
  });
  const regionHere = (part?: Part) => (part?.page === number && isRegion(part) ? part.region : undefined);

  return (
    <section
      className="pdf-page"
      aria-label={t.pdf.page(number)}
      data-page={number}
      style={{ top, width, height }}
      {...drag}
    >
      {damagedIn === pdf && <p role="alert">{t.pdf.damagedPage}</p>}
      {/* The picture of the earlier version stays until the new one is drawn. */}
      {loaded && damagedIn !== pdf && <PagePicture page={loaded} scale={scale} onDamaged={setDamagedIn} />}
      {isCurrent && (
        <>
          <PageText viewer={viewer} page={loaded} scale={scale} />
          <PageLinks page={loaded} viewport={viewer.viewport} />
          <RegionMarks
            whole={loaded.size}
            selected={regionHere(selected[0])}
            notes={notes}
            regionOf={(id) => regionHere(parsePart(id))}
          />
        </>
      )}
    </section>
  );
});

/** A drag on text selects the text, and a finger scrolls. */
function isMouseOnBlank({ pointerType, target }: PointerEvent): boolean {
  return pointerType === "mouse" && target instanceof Element && !target.closest(".textLayer span, .pdf-link");
}
