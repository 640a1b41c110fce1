import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, LanguageDescription } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import { useEffectEvent, useLayoutEffect, useRef } from "react";
import { codeAppearance, highlight, replaceText } from "../../editing/code";
import { historyKey } from "../../editing/history";
import type { Cell } from "./cell";
import type { Notebook } from "./notebook";
import { t } from "./words";

interface Props {
  notebook: Notebook;
  cell: Cell;
  language: string;
  editing: boolean;
}

export function SourceEditor({ notebook, cell, language, editing }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  /** The editor is being given the notebook's text, which is no edit by the user. */
  const following = useRef(false);

  const onUpdate = useEffectEvent(({ docChanged, selectionSet, state }: ViewUpdate) => {
    if (following.current) return;
    // The editor knows only LF.
    if (docChanged)
      notebook.type(cell.key, state.doc.sliceString(0, undefined, cell.source.includes("\r\n") ? "\r\n" : "\n"));
    if (!selectionSet) return;
    const { from, to } = state.selection.main;
    const [first, last] = [state.doc.lineAt(from).number, state.doc.lineAt(Math.max(from, to - 1)).number];
    const where = first === last ? `source, line ${first}` : `source, lines ${first}-${last}`;
    notebook.selectPassage({ key: cell.key, text: state.sliceDoc(from, to), where });
  });

  const create = useEffectEvent(() => {
    const view = new EditorView({
      parent: parent.current ?? undefined,
      doc: cell.source,
      extensions: [
        behaviour(notebook, cell.key),
        codeAppearance(t.source),
        EditorView.updateListener.of((update) => onUpdate(update)),
      ],
    });
    editor.current = view;
    return view;
  });

  useLayoutEffect(() => {
    const view = create();
    highlight(view, LanguageDescription.matchLanguageName(languages, language, false));
    return () => view.destroy();
  }, [language]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view) return;
    following.current = true;
    // After an undo the cursor goes to the change; an edit by the agent, which flashes, leaves it alone.
    replaceText(view, cell.source, view.hasFocus && !notebook.get().flash?.has(cell.key));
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

/** The notebook has one history, so the editor keeps none of its own. */
function behaviour(notebook: Notebook, key: number): Extension {
  const walk = (distance: number) => () => {
    notebook.walk(distance);
    return true;
  };
  return [
    EditorView.lineWrapping,
    indentUnit.of("    "),
    indentOnInput(),
    bracketMatching(),
    // Tab indents, so the way in is Enter on the cell, and the way out is Escape.
    EditorView.contentAttributes.of({ tabindex: "-1" }),
    keymap.of([{ key: "Escape", run: walk(0) }, { key: "Shift-Enter", run: walk(1) }, ...defaultKeymap, indentWithTab]),
    EditorView.domEventHandlers({
      focus: () => notebook.edit(key),
      keydown(event) {
        const direction = historyKey(event);
        if (direction) notebook.step(direction, true);
        return direction !== undefined;
      },
    }),
  ];
}
