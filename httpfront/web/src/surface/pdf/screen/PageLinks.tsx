import { useEffect, useState } from "react";
import { t } from "../../../ui/i18n";
import { styleOver } from "../../kit/region";
import { type Link, linksOn } from "../links";
import type { Viewport } from "../viewport";
import type { LoadedPage } from "./loaded-page";

export function PageLinks({ page: { pdf, proxy, size }, viewport }: { page: LoadedPage; viewport: Viewport }) {
  const [links, setLinks] = useState<Link[]>([]);

  useEffect(() => {
    // This fails only if the PDF is closed meanwhile.
    linksOn(pdf, proxy.pageNumber).then(setLinks, () => {});
  }, [pdf, proxy]);

  /** A link to a place that the document does not have leads nowhere. */
  const follow = (destination: string | unknown[]) =>
    pdf.destination(destination).then(
      ({ page, down }) => viewport.goTo(page, down),
      () => {},
    );

  return links.map((link, at) => {
    const shared = { className: "pdf-link", style: styleOver(link.region, size), draggable: false };
    if ("url" in link) {
      return <a key={at} {...shared} href={link.url} title={link.url} target="_blank" rel="noopener noreferrer" />;
    }
    return (
      <a
        key={at}
        {...shared}
        href={location.hash || "#"}
        title={t.pdf.link}
        onClick={(event) => {
          event.preventDefault();
          // The link goes with its page, and the keys should still scroll.
          event.currentTarget.closest<HTMLElement>(".pdf-pages")?.focus();
          void follow(link.destination);
        }}
      />
    );
  });
}
