import { redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import { gotoLine, openSearchPanel } from "@codemirror/search";
import type { EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { Hash, MessageCircleQuestionMark, Search, TextWrap } from "lucide-react";
import { useEffect, useState } from "react";
import { create, type StoreApi, useStore } from "zustand";
import { persist } from "zustand/middleware";
import { explain } from "../../ui/explain";
import { t } from "../../ui/i18n";
import { imageURL } from "../../ui/images";
import { Links, type ProjectLinks } from "../../ui/markdown/links";
import { useLoad } from "../../ui/useLoad";
import { HistoryTools, Tool } from "../kit/Tools";
import { setWrapping } from "./editor";
import { isMarkdownPath } from "./paths";
import { RenderedMarkdown } from "./RenderedMarkdown";

export interface Shown {
  state: EditorState;
  /** A new object each time that the selection is to be scrolled to. */
  reveal?: object;
}

interface Props {
  name: string;
  editor: EditorView;
  shown: StoreApi<Shown>;
  links: ProjectLinks;
  /** Goes to the turn that last wrote a line. It rejects if none did. */
  showOrigin(line: number): Promise<void>;
}

/** Prose and code each have their own choice. */
const useWrapping = create(persist(() => ({ prose: true, code: false }), { name: "easel.wrapping", version: 1 }));

/** The editor, or for Markdown and SVG what its text looks like. The editor holds the selection either way. */
export function TextView({ name, editor, shown, links, showOrigin }: Props) {
  const { state, reveal } = useStore(shown);
  const [isMarkdown, isSVG] = [isMarkdownPath(name), /\.svg$/i.test(name)];
  const [preview, setPreview] = useState((isMarkdown || isSVG) && state.doc.length > 0);
  const kind = isMarkdown ? "prose" : "code";
  const wrap = useWrapping((wrapping) => wrapping[kind]);
  useEffect(() => setWrapping(editor, wrap), [editor, wrap]);
  /** It is shown until the cursor moves. */
  const [noOrigin, setNoOrigin] = useState<{ reason: string; at: unknown }>();
  const askWhy = () =>
    showOrigin(state.doc.lineAt(state.selection.main.from).number).catch((error: unknown) =>
      setNoOrigin({ reason: explain(error), at: state.selection }),
    );

  return (
    <div className="editing-surface">
      <div className="editing-bar">
        {(isMarkdown || isSVG) && (
          <span className="editing-group">
            {[true, false].map((choice) => (
              <button
                key={String(choice)}
                type="button"
                className="editing-choice"
                aria-pressed={choice === preview}
                onClick={() => setPreview(choice)}
              >
                {choice ? t.text.preview : t.common.source}
              </button>
            ))}
          </span>
        )}
        {!preview && (
          <>
            <HistoryTools
              history={{ canUndo: undoDepth(state) > 0, canRedo: redoDepth(state) > 0 }}
              onStep={(direction) => ({ undo, redo })[direction](editor)}
            />
            <span className="editing-group">
              <Tool icon={Search} label={t.text.find} onClick={() => openSearchPanel(editor)} />
              <Tool icon={Hash} label={t.text.goToLine} onClick={() => gotoLine(editor)} />
              <Tool
                icon={TextWrap}
                label={t.text.wrap}
                pressed={wrap}
                onClick={() => useWrapping.setState({ [kind]: !wrap })}
              />
            </span>
          </>
        )}
        {(!preview || !state.selection.main.empty) && (
          <Tool icon={MessageCircleQuestionMark} label={t.text.askWhy} onClick={askWhy} />
        )}
        {noOrigin?.at === state.selection && <span role="status">{noOrigin.reason}</span>}
      </div>
      {!preview && <Source editor={editor} />}
      {preview && isSVG && <Drawing name={name} text={state.doc.toString()} />}
      {preview && isMarkdown && (
        <Links value={links}>
          <RenderedMarkdown name={name} editor={editor} state={state} reveal={reveal} />
        </Links>
      )}
    </div>
  );
}

function Source({ editor }: { editor: EditorView }) {
  const [parent, setParent] = useState<HTMLElement | null>(null);
  useEffect(() => {
    parent?.append(editor.dom);
    if (parent) editor.dispatch({ scrollIntoView: true });
  }, [editor, parent]);
  return <div className="text-source" ref={setParent} />;
}

function Drawing({ name, text }: { name: string; text: string }) {
  const { value } = useLoad(text, () => imageURL(text, name));
  return <div className="text-drawing">{value && <img src={value} alt={name} />}</div>;
}
