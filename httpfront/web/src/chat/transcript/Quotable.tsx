import { lazy, type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { TextPart } from "../../api/wire";
import { Fallback } from "../../ui/Fallback";
import { t } from "../../ui/i18n";
import { clearTranscriptSelection, selectInTranscript, useTranscriptMarks } from "../../workbench";

const QuoteMarks = lazy(() => import("./QuoteMarks"));

/** In characters. */
const limits = { quote: 8000, name: 30, context: 80 };

/** A reply in which text can be selected and noted. A quote's id is its place in the text as it is shown. */
export function Quotable({ part, children }: { part: TextPart; children: ReactNode }) {
  const content = useRef<HTMLDivElement>(null);
  const { selected, notes } = useTranscriptMarks(part);

  const select = useEffectEvent(() => {
    const [element, selection] = [content.current, getSelection()];
    if (!element || !selection?.rangeCount || !element.contains(selection.anchorNode)) return;
    // A drag or a triple click may end outside.
    const [range, before] = [selection.getRangeAt(0).cloneRange(), new Range()];
    if (!element.contains(range.startContainer)) range.setStart(element, 0);
    if (!element.contains(range.endContainer)) range.setEnd(element, element.childNodes.length);
    before.setStart(element, 0);
    before.setEnd(range.startContainer, range.startOffset);
    const [start, length] = [before.toString().length, range.toString().length];
    // Only the selection's own text has line breaks between blocks.
    const text = (element.contains(selection.focusNode) ? selection : range).toString().trim();
    if (!text) return clearTranscriptSelection();
    const name = text.replace(/\s+/g, " ");
    selectInTranscript(part, {
      display: t.transcript.reply,
      summary: `“${name.slice(0, limits.name).toWellFormed()}${name.length > limits.name ? "…" : ""}”`,
      facts: ["This is text from one of your replies. `after` is what came just before it."],
      elements: [
        {
          id: `${start}-${start + length}`,
          type: "quote",
          text: text.slice(0, limits.quote).toWellFormed(),
          after: before.toString().slice(-limits.context).toWellFormed() || undefined,
        },
      ],
    });
  });

  useEffect(() => {
    document.addEventListener("selectionchange", select);
    return () => document.removeEventListener("selectionchange", select);
  }, []);

  return (
    // Text that the user copies was selected for that.
    <div className="quotable" onCopy={clearTranscriptSelection}>
      <div ref={content}>{children}</div>
      {selected.length + notes.length > 0 && (
        <Fallback to={null}>
          <QuoteMarks content={content} selected={selected} notes={notes} />
        </Fallback>
      )}
    </div>
  );
}
