import { standardKeymap } from "@codemirror/commands";
import { LanguageDescription } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { EditorSelection, EditorState } from "@codemirror/state";
import { type BlockInfo, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { codeAppearance, highlight, replaceText } from "../../editing/code";
import { fileName } from "../../editing/excerpt";
import type { SurfaceDocument, SurfaceSelection, SurfaceView } from "../../surface/contract";
import { describe, outline, parseLines, readLines } from "./lines";
import { t } from "./words";

export function mountText(
  container: HTMLElement,
  document: SurfaceDocument,
  publish: (selection: SurfaceSelection | null) => void,
): SurfaceView {
  const resource = { path: document.path, display: fileName(document.path) };
  const selected = () => editor.state.selection.ranges.filter(({ empty }) => !empty);
  const editor: EditorView = new EditorView({
    parent: container,
    doc: readable(document.text),
    extensions: [
      EditorState.readOnly.of(true),
      EditorState.allowMultipleSelections.of(true),
      EditorView.theme({ "&": { height: "100%" }, ".cm-gutterElement": { cursor: "pointer" } }),
      codeAppearance(resource.display),
      lineNumbers({ domEventHandlers: { mousedown: selectLine } }),
      keymap.of(standardKeymap),
      EditorView.updateListener.of(({ selectionSet, docChanged, state }) => {
        if (!selectionSet && !docChanged) return;
        const elements = selected().map((range) => outline(range, state.doc));
        publish(elements.length > 0 ? { resource, elements } : null);
      }),
    ],
  });
  highlight(editor, LanguageDescription.matchFilename(languages, resource.display));

  return {
    reload: (text) => replaceText(editor, readable(text)),
    prepare: (selection) => ({ ...selection, elements: selected().map((range) => describe(range, editor.state.doc)) }),
    read: (request) => readLines(editor.state.doc, request),
    focus(ids) {
      const { doc } = editor.state;
      const ranges = ids
        .flatMap((id) => parseLines(id, doc) ?? [])
        .map(({ first, last }) =>
          EditorSelection.range(Math.min(doc.length, doc.line(last).to + 1), doc.line(first).from),
        );
      if (ranges[0]) {
        const effects = EditorView.scrollIntoView(ranges[0].from, { y: "center" });
        editor.dispatch({ selection: EditorSelection.create(ranges), effects });
      }
      return ids.filter((id) => parseLines(id, doc));
    },
    unmount() {
      editor.destroy();
      publish(null);
    },
  };
}

function readable(file: string): string {
  if (file.includes("\0")) throw new Error(t.binary);
  return file.replace(/^\uFEFF/, "");
}

/** A click on a line number selects the line; with Shift, all lines up to it. */
function selectLine(editor: EditorView, line: BlockInfo, event: Event): boolean {
  const { doc, selection } = editor.state;
  const { from, to } = (event as MouseEvent).shiftKey ? selection.main : line;
  const [anchor, head] = [doc.lineAt(Math.min(from, line.from)).from, Math.max(to, Math.min(doc.length, line.to + 1))];
  editor.dispatch({ selection: { anchor, head } });
  editor.focus();
  return true;
}
