import { ChevronDown, ChevronUp, MoveHorizontal, SquareDashed, ZoomIn, ZoomOut } from "lucide-react";
import { type Ref, useState, useSyncExternalStore } from "react";
import { t } from "../../../ui/i18n";
import { Tool } from "../../kit/Tools";
import { maxQuery } from "../search";
import type { Viewer } from "../viewer";

interface Props {
  viewer: Viewer;
  searchField: Ref<HTMLInputElement>;
  focusPages(): void;
}

export function Toolbar({ viewer, searchField, focusPages }: Props) {
  const { viewport } = viewer;
  const { dragsRegions } = useSyncExternalStore(viewer.subscribe, viewer.get);
  const { zoom, place } = useSyncExternalStore(viewport.subscribe, viewport.get);
  const zoomTool = (direction: "in" | "out") => {
    const next = viewport.nextZoom(direction);
    return { disabled: !next, onClick: () => next && viewport.setZoom(next) };
  };
  return (
    <div className="editing-bar pdf-bar">
      <PageField viewer={viewer} page={place.page} focusPages={focusPages} />
      <span className="editing-group">
        <Tool icon={ZoomOut} label={t.pdf.zoomOut} {...zoomTool("out")} />
        <span className="pdf-zoom">{Math.round(viewport.magnification * 100)}%</span>
        <Tool icon={ZoomIn} label={t.pdf.zoomIn} {...zoomTool("in")} />
        <Tool
          icon={MoveHorizontal}
          label={t.pdf.fitWidth}
          pressed={zoom === "fit"}
          onClick={() => viewport.setZoom("fit")}
        />
        <Tool
          icon={SquareDashed}
          label={t.pdf.selectRegion}
          pressed={dragsRegions}
          onClick={() => viewer.update({ dragsRegions: !dragsRegions })}
        />
      </span>
      <SearchField viewer={viewer} searchField={searchField} />
    </div>
  );
}

/** Goes to the page that was typed when it loses the keyboard. Enter gives that to the pages, so that the keys scroll. */
function PageField({ viewer: { pdf, viewport }, page, focusPages }: Omit<Props, "searchField"> & { page: number }) {
  const [typed, setTyped] = useState<string>();
  const label = pdf.label(page);

  function go() {
    const wanted = typed?.trim() && (/^\s*\d+\s*$/.test(typed) ? Number(typed) : pdf.pageLabelled(typed.trim()));
    if (typeof wanted === "number") viewport.goTo(wanted);
    setTyped(undefined);
  }

  return (
    <span className="pdf-page-field">
      <input
        aria-label={t.pdf.pageField}
        enterKeyHint="go"
        value={typed ?? page}
        onChange={(event) => setTyped(event.target.value)}
        onFocus={(event) => event.target.select()}
        onBlur={go}
        onKeyDown={({ key }) => {
          if (key === "Enter") focusPages();
          if (key === "Escape") setTyped(undefined);
        }}
      />
      {t.pdf.pageCount(pdf.pageCount)}
      {label && (
        <span className="clip" title={t.pdf.printedNumber}>
          ({label})
        </span>
      )}
    </span>
  );
}

function SearchField({ viewer, searchField }: Omit<Props, "focusPages">) {
  const { search, viewport } = viewer;
  const { query, matches, current, progress } = useSyncExternalStore(search.subscribe, search.get);
  const find = (text: string) => void search.run(viewer.pdf, text, viewport.get().place.page);
  const nothingYet = progress === "searching" ? t.pdf.searching : t.pdf.noMatch;
  const status = current
    ? t.pdf.matches(matches.indexOf(current) + 1, matches.length, progress !== "done")
    : nothingYet;
  return (
    <span className="pdf-search">
      <input
        ref={searchField}
        type="search"
        aria-label={t.pdf.search}
        placeholder={t.pdf.search}
        maxLength={maxQuery}
        value={query}
        onChange={(event) => find(event.target.value)}
        onKeyDown={({ key, shiftKey }) => {
          if (key === "Enter") search.step(shiftKey ? -1 : 1);
          if (key === "Escape") find("");
        }}
      />
      <span role="status">{query.trim() && status}</span>
      <Tool icon={ChevronUp} label={t.pdf.previous} disabled={!current} onClick={() => search.step(-1)} />
      <Tool icon={ChevronDown} label={t.pdf.next} disabled={!current} onClick={() => search.step(1)} />
    </span>
  );
}
