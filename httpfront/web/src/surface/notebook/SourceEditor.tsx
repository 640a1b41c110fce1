import { bracketMatching, indentOnInput, indentUnit, LanguageDescription } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { EditorSelection, type Extension, type SelectionRange } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import { useEffectEvent, useLayoutEffect, useRef } from "react";
import { t } from "../../ui/i18n";
import { codeAppearance, editingKeys, highlight, replaceText } from "../kit/code";
import { historyKey } from "../kit/history";
import type { Cell } from "./cell";
import { runSelected } from "./commands";
import { kernelCompletion } from "./completion";
import { findText, textContext } from "./context";
import type { Kernel } from "./kernel";
import type { Notebook } from "./notebook";
import { editorText } from "./passage";

interface Props {
  notebook: Notebook;
  kernel: Kernel;
  cell: Cell;
  language: string;
  editing: boolean;
}

export function SourceEditor({ notebook, kernel, cell, language, editing }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  /** The editor is being given the notebook's text, which is no edit by the user. */
  const following = useRef(false);
  /** Where the cursor was in an editor that had the keyboard when another language replaced it. */
  const cursor = useRef<number>(undefined);

  const onUpdate = useEffectEvent(({ docChanged, selectionSet, state }: ViewUpdate) => {
    if (following.current) return;
    // The editor knows only LF.
    if (docChanged)
      notebook.type(cell.key, state.doc.sliceString(0, undefined, cell.source.includes("\r\n") ? "\r\n" : "\n"));
    if (!selectionSet) return;
    const { from, to } = state.selection.main;
    notebook.selectPassage({ key: cell.key, text: state.sliceDoc(from, to), part: "source", start: from });
  });

  const create = useEffectEvent(() => {
    const view = new EditorView({
      parent: parent.current ?? undefined,
      doc: cell.source,
      selection: { anchor: Math.min(cursor.current ?? 0, editorText(cell).length) },
      extensions: [
        cell.type === "code" ? kernelCompletion(kernel) : [],
        behaviour(notebook, kernel, cell.key),
        codeAppearance(t.notebook.source),
        EditorView.updateListener.of((update) => onUpdate(update)),
      ],
    });
    editor.current = view;
    return view;
  });

  useLayoutEffect(() => {
    const view = create();
    highlight(view, LanguageDescription.matchLanguageName(languages, language, false));
    if (cursor.current !== undefined) view.focus();
    return () => {
      cursor.current = view.hasFocus ? view.state.selection.main.head : undefined;
      view.destroy();
    };
  }, [language]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view) return;
    const text = editorText(cell);
    if (text === view.state.doc.toString()) return;
    // After an undo the cursor goes to the edit. Through anyone else's edit it stays with the text around it.
    const { stepped, cells, passage } = notebook.get();
    const showsEdit = view.hasFocus && stepped === cells;
    const selection =
      passage?.key === cell.key && passage.start !== undefined
        ? EditorSelection.range(passage.start, passage.start + passage.text.length)
        : followCursor(view, text);
    following.current = true;
    replaceText(view, text, showsEdit && !passage);
    if (passage || !showsEdit) view.dispatch({ selection: selection ?? { anchor: view.state.selection.main.head } });
    following.current = false;
  }, [notebook, cell]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (editing && parent.current?.closest("section") === document.activeElement) view?.focus();
    if (editing || !view || view.state.selection.main.empty) return;
    // Text that would no longer be sent must not look selected.
    following.current = true;
    view.dispatch({ selection: { anchor: view.state.selection.main.head } });
    following.current = false;
  }, [editing]);

  return <div className="notebook-source" ref={parent} />;
}

/** Where the cursor belongs in `text`. */
function followCursor({ state, hasFocus }: EditorView, text: string): SelectionRange | undefined {
  const at = hasFocus
    ? findText(text, "", textContext(state.doc.toString(), "", state.selection.main.head))
    : undefined;
  return at === undefined ? undefined : EditorSelection.cursor(at);
}

/** The notebook has one history, so the editor keeps none of its own. */
function behaviour(notebook: Notebook, kernel: Kernel, key: number): Extension {
  const commands = Object.entries({
    Escape: () => notebook.walk(0),
    "Shift-Enter": () => runSelected(notebook, kernel, "advance"),
    "Alt-Enter": () => runSelected(notebook, kernel, "insert"),
    "Ctrl-Enter": () => runSelected(notebook, kernel, "stay"),
    "Cmd-Enter": () => runSelected(notebook, kernel, "stay"),
  }).map(([name, command]) => ({
    key: name,
    run() {
      command();
      return true;
    },
  }));
  return [
    EditorView.lineWrapping,
    indentUnit.of("    "),
    indentOnInput(),
    bracketMatching(),
    // Tab indents, so the way in is Enter on the cell, and the way out is Escape.
    EditorView.contentAttributes.of({ tabindex: "-1" }),
    keymap.of([...commands, ...editingKeys]),
    EditorView.domEventHandlers({
      focus: () => notebook.edit(key),
      blur(_, view) {
        // In another window the user has not left the editor, and what was typed still needs protecting.
        if (document.activeElement !== view.contentDOM) notebook.endTyping();
      },
      keydown(event) {
        const direction = historyKey(event);
        if (direction) notebook.step(direction, true);
        return direction !== undefined;
      },
    }),
  ];
}
