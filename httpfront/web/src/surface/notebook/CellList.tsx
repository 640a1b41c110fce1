import { useEffect, useLayoutEffect, useRef, useSyncExternalStore } from "react";
import { VList, type VListHandle } from "virtua";
import { t } from "../../ui/i18n";
import { CellView } from "./CellView";
import type { Kernel } from "./kernel";
import type { Notebook } from "./notebook";
import { Typesetting, useTypesetter } from "./typesetting";

export function CellList({ notebook, kernel }: { notebook: Notebook; kernel: Kernel }) {
  const { file, cells, selected, active, editing, flash, reveal, notes } = useSyncExternalStore(
    notebook.subscribe,
    notebook.get,
  );
  const { progress } = useSyncExternalStore(kernel.subscribe, kernel.get);
  const typesetter = useTypesetter(cells, cells[notebook.indexOf(editing)]?.type === "markdown");
  const frame = useRef<HTMLDivElement>(null);
  const list = useRef<VListHandle>(null);
  const activeIndex = Math.max(0, notebook.indexOf(active));

  useLayoutEffect(() => {
    const index = notebook.indexOf(reveal?.key);
    if (list.current && index >= 0 && !fillsView(list.current, index))
      list.current.scrollToIndex(index, { align: "nearest" });
  }, [notebook, reveal]);

  // Text selected in prose or an output stays the notebook's selection when the user goes on to type a message.
  useEffect(() => {
    const listener = () => {
      const selection = document.getSelection();
      const node = selection?.rangeCount ? selection.getRangeAt(0).commonAncestorContainer : null;
      const part = (node instanceof Element ? node : node?.parentElement)?.closest<HTMLElement>("[data-passage]");
      if (!part || !frame.current?.contains(part)) return;
      notebook.selectPassage({
        key: Number(part.dataset.key),
        part: part.dataset.passage === "output" ? "output" : "rendered text",
        text: String(selection),
      });
    };
    document.addEventListener("selectionchange", listener);
    return () => document.removeEventListener("selectionchange", listener);
  }, [notebook]);

  if (cells.length === 0) {
    return (
      <div className="notebook-empty">
        <p>{t.notebook.empty}</p>
        <button type="button" className="button" onClick={() => notebook.insert("below")}>
          {t.notebook.addCell}
        </button>
      </div>
    );
  }
  return (
    <div className="notebook-cells" ref={frame}>
      <Typesetting value={typesetter}>
        <VList ref={list} className="virtual-list" data={cells} keepMounted={[activeIndex]}>
          {(cell, index) => (
            <CellView
              key={cell.key}
              notebook={notebook}
              kernel={kernel}
              cell={cell}
              progress={progress.get(cell.key)}
              number={index + 1}
              language={file.language}
              active={index === activeIndex}
              selected={selected.has(cell.key)}
              editing={cell.key === editing}
              flashing={flash?.has(cell.key) ?? false}
              notes={notes?.get(cell.key)}
              focusRequest={reveal?.focus && reveal.key === cell.key ? reveal : undefined}
            />
          )}
        </VList>
      </Typesetting>
    </div>
  );
}

/** Scrolling to a cell that is taller than the view would lose the user's place in it. */
function fillsView(list: VListHandle, index: number): boolean {
  const top = list.getItemOffset(index) - list.scrollOffset;
  const [size, middle] = [list.getItemSize(index), list.viewportSize / 2];
  return middle > 0 && size > list.viewportSize && top < middle && top + size > middle;
}
