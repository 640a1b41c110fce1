import { history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, LanguageDescription } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { gotoLine, search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { type BlockInfo, EditorView, type KeyBinding, keymap, lineNumbers } from "@codemirror/view";
import { t } from "../../ui/i18n";
import { shortcutOf } from "../../ui/shortcuts";
import { isTap, rangeStart } from "../../ui/tap-range";
import { codeAppearance, editingKeys, highlight } from "../kit/code";
import { noteMarks } from "./note-marks";

const wrapping = new Compartment();

/** On Windows, CodeMirror finds its own Ctrl+Alt keys only in a Latin layout. */
const goToLineKey: KeyBinding = { any: (editor, event) => shortcutOf(event) === "Ctrl+Alt+G" && gotoLine(editor) };

export function createEditor(name: string, text: string, listener: Extension): EditorView {
  const editor = new EditorView({
    doc: text,
    extensions: [
      EditorState.allowMultipleSelections.of(true),
      EditorState.phrases.of(t.text.phrases),
      EditorView.theme({ "&": { height: "100%" }, ".cm-gutterElement": { cursor: "pointer" } }),
      codeAppearance(name),
      noteMarks,
      lineNumbers({ domEventHandlers: { mousedown: selectLine } }),
      wrapping.of([]),
      history(),
      search({ top: true }),
      indentUnit.of(/^(\t| {2}(?=\S)| {4}(?=\S))/m.exec(text)?.[0] ?? "  "),
      indentOnInput(),
      bracketMatching(),
      keymap.of([goToLineKey, ...searchKeymap, ...historyKeymap, ...editingKeys]),
      listener,
    ],
  });
  highlight(editor, LanguageDescription.matchFilename(languages, name));
  return editor;
}

export function setWrapping(editor: EditorView, wrap: boolean): void {
  editor.dispatch({ effects: wrapping.reconfigure(wrap ? EditorView.lineWrapping : []) });
}

/** A click on a line number selects the line; with Shift, or as a second tap, all lines up to it. */
function selectLine(editor: EditorView, line: BlockInfo, event: Event): boolean {
  const { doc, selection } = editor.state;
  const gutter = event.currentTarget as Element;
  const isSecondTap = isTap() && rangeStart(gutter, line.from) !== line.from;
  const { from, to } = isSecondTap || (event as MouseEvent).shiftKey ? selection.main : line;
  const [anchor, head] = [doc.lineAt(Math.min(from, line.from)).from, Math.max(to, Math.min(doc.length, line.to + 1))];
  editor.dispatch({ selection: { anchor, head } });
  // The focus would bring up an on-screen keyboard.
  if (!isTap()) editor.focus();
  return true;
}
