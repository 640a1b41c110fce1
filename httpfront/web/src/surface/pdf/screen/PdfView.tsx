import { type ClipboardEvent, type KeyboardEvent, useRef } from "react";
import { shortcutOf } from "../../../ui/shortcuts";
import { isPassage } from "../parts";
import type { Viewer } from "../viewer";
import { PageList } from "./PageList";
import { Toolbar } from "./Toolbar";
import "./pdf.css";

export function PdfView({ viewer }: { viewer: Viewer }) {
  const searchField = useRef<HTMLInputElement>(null);
  const scroller = useRef<HTMLElement>(null);

  function selectPage() {
    const { place, sizes } = viewer.viewport.get();
    const size = sizes[place.page - 1];
    if (size) void viewer.select([{ page: place.page, region: { x: 0, y: 0, ...size } }]);
  }

  function onKeyDown(event: KeyboardEvent) {
    const key = shortcutOf(event);
    if (key === "Ctrl+F") {
      event.preventDefault();
      searchField.current?.focus();
      searchField.current?.select();
    }
    if (event.target instanceof HTMLInputElement || (key !== "Escape" && key !== "Ctrl+A")) return;
    getSelection()?.removeAllRanges();
    if (key === "Escape") return void viewer.select([]);
    event.preventDefault();
    selectPage();
  }

  /** The browser would copy only from the pages that are drawn, and nothing of what a mention has selected. */
  function onCopy(event: ClipboardEvent) {
    const passages = viewer.get().selected.filter(isPassage);
    if (event.target instanceof HTMLInputElement || passages.length === 0) return;
    const texts = passages.map(({ page, start, end }) => viewer.pdf.knownText(page)?.slice(start, end));
    event.clipboardData.setData("text/plain", texts.join("\n"));
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only listens to the keys of the controls within it
    <div className="editing-surface" onKeyDown={onKeyDown} onCopyCapture={onCopy}>
      <Toolbar viewer={viewer} searchField={searchField} focusPages={() => scroller.current?.focus()} />
      <PageList viewer={viewer} scroller={scroller} />
    </div>
  );
}
