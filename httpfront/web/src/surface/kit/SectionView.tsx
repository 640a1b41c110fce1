import { type MouseEvent, type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { Section } from "../contract";
import "../../ui/note-marks.css";
import "./section.css";

/** How one difference is marked. */
export interface DifferenceMarks {
  selected?: boolean;
  undone?: boolean;
  /** The numbers of its notes. */
  notes?: string;
}

interface Props {
  section: Section;
  marksOf(id: string): DifferenceMarks;
  /** Without it, the section is only read. */
  onSelect?(id: string, adds: boolean): void;
  /** Buttons beside the title. */
  children?: ReactNode;
}

/** One section of a comparison. Its surface draws the content, and this marks the differences in it. */
export function SectionView({ section, marksOf, onSelect, children }: Props) {
  const [frame, body] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const { title, differences } = section;
  const only = differences.length === 1 ? differences[0] : undefined;

  const mark = useEffectEvent(() => {
    for (const element of frame.current?.querySelectorAll<HTMLElement>("[data-difference]") ?? []) {
      const { selected = false, undone = false, notes = "" } = marksOf(element.dataset.difference ?? "");
      Object.assign(element.dataset, { selected, undone, notes });
      if (!(element instanceof HTMLButtonElement)) continue;
      if (onSelect) element.ariaPressed = String(selected);
      else element.disabled = true;
    }
  });
  useEffect(() => mark());

  useEffect(() => {
    if (!body.current || !section.show) return;
    const container = body.current.appendChild(document.createElement("div"));
    const drawn = new MutationObserver(() => mark());
    drawn.observe(container, { subtree: true, childList: true });
    const remove = section.show(container);
    return () => {
      drawn.disconnect();
      container.remove();
      remove();
    };
  }, [section]);

  function onClick({ target, ctrlKey, metaKey, shiftKey }: MouseEvent) {
    const control = (target as Element).closest<HTMLElement>("[data-difference], button, a, summary");
    const id = control ? control.dataset.difference : only;
    if (id !== undefined) onSelect?.(id, ctrlKey || metaKey || shiftKey);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: each difference has a button inside
    <div ref={frame} className="comparison-section" onClick={onClick} onMouseDown={(event) => event.stopPropagation()}>
      {title !== undefined && (
        <div className="comparison-title">
          {only !== undefined && onSelect ? (
            <button type="button" className="grow" data-difference={only}>
              {title}
            </button>
          ) : (
            <span className="grow" data-difference={only}>
              {title}
            </span>
          )}
          {children}
        </div>
      )}
      {section.show && <div ref={body} className="comparison-body" />}
    </div>
  );
}
