import type { EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { useEffect, useEffectEvent, useMemo, useRef } from "react";
import { MarkdownFile } from "../../ui/markdown/MarkdownFile";
import { type RangeMark, RangeMarks } from "../../ui/RangeMarks";
import { notedRanges } from "./note-marks";
import { renderedOf, sourceOf, unfold } from "./source-map";

interface Props {
  name: string;
  editor: EditorView;
  state: EditorState;
  reveal?: object;
}

/** Selecting rendered text selects its source in the editor. */
export function RenderedMarkdown({ name, editor, state, reveal }: Props) {
  const content = useRef<HTMLDivElement>(null);
  const text = useMemo(() => state.doc.toString(), [state.doc]);
  /** The text in which the user last pointed. When another is drawn, the browser moves its selection by itself. */
  const pointedAt = useRef<string>(undefined);

  const select = useEffectEvent(() => {
    const [root, selection] = [content.current, getSelection()];
    if (!root || !selection?.rangeCount || !root.contains(selection.anchorNode)) return;
    if ((pointedAt.current ?? text) !== text) return;
    pointedAt.current = text;
    const found = sourceOf(root, text, selection.getRangeAt(0));
    editor.dispatch({
      selection:
        found && !selection.isCollapsed
          ? { anchor: found.from, head: found.to }
          : { anchor: state.selection.main.head },
    });
  });
  useEffect(() => {
    document.addEventListener("selectionchange", select);
    return () => document.removeEventListener("selectionchange", select);
  }, []);

  const scrollToSelection = useEffectEvent(() => {
    const { from, to, empty } = state.selection.main;
    const range = content.current && !empty ? renderedOf(content.current, text, from, to) : undefined;
    if (content.current && range) unfold(content.current, range);
    const start = range?.startContainer;
    (start instanceof Element ? start : start?.parentElement)?.scrollIntoView({ block: "center" });
  });
  useEffect(scrollToSelection, [reveal]);

  function find(root: HTMLElement): RangeMark[] {
    const selected = state.selection.ranges
      .filter(({ empty }) => !empty)
      .map(({ from, to }) => ({ from, to, number: undefined }));
    return [...selected, ...notedRanges(state)].flatMap(({ from, to, number }) => {
      const range = renderedOf(root, text, from, to);
      return range ? { range, number } : [];
    });
  }

  const startPointing = () => (pointedAt.current = text);
  return (
    <article
      className="text-rendered"
      aria-label={name}
      tabIndex={0}
      onPointerDown={startPointing}
      onKeyDown={startPointing}
    >
      <div>
        <div ref={content}>
          <MarkdownFile text={text} />
        </div>
        <RangeMarks content={content} find={find} version={state} />
      </div>
    </article>
  );
}
