import { EditorSelection, EditorState, type SelectionRange, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { createStore } from "zustand";
import type { LineOrigin } from "../../api/wire";
import { imageURL, maxImageBytes } from "../../ui/images";
import type { ProjectLinks } from "../../ui/markdown/links";
import type { ElementRow, SurfaceBridge, SurfaceDocument, SurfaceView } from "../contract";
import { findAll } from "../kit/copies";
import { fileName } from "../kit/excerpt";
import { rendered } from "../kit/render";
import { createEditor } from "./editor";
import { TextFile } from "./file";
import { anchorRange, findRange, type RangeAnchor, rewrite } from "./follow";
import { describe, outline, parseLines, rangeOf, readLines, selectionOf } from "./lines";
import { setNoteMarks } from "./note-marks";
import { type Shown, TextView } from "./TextView";
import "./text.css";

export function mountText(container: HTMLElement, document: SurfaceDocument, bridge: SurfaceBridge): SurfaceView {
  const name = fileName(document.path);
  let file = new TextFile(document.text);
  const selected = () => editor.state.selection.ranges.filter(({ empty }) => !empty);
  const listener = EditorView.updateListener.of(({ selectionSet, docChanged, state, transactions }) => {
    if (transactions.some((each) => each.docChanged && !each.annotation(Transaction.remote))) document.changed();
    if (selectionSet || docChanged)
      bridge.publish("text", selectionOf(document.path, selected(), state.doc), document.path);
    if (transactions.length > 0) shown.setState({ state });
  });
  const editor: EditorView = createEditor(name, file.text, [
    listener,
    EditorState.readOnly.of(document.readOnly ?? false),
  ]);
  const shown = createStore<Shown>(() => ({ state: editor.state }));

  /** The selected range that a row was made from. For a note that is no longer selected, its words or its lines. */
  function rangeFor({ id, text = "" }: ElementRow): SelectionRange | [] {
    const { doc } = editor.state;
    const lines = parseLines(id, doc);
    if (!lines) return [];
    const { from, text: line } = doc.line(lines.first);
    const at = line.indexOf(text);
    const words = at < 0 || !text ? [] : [EditorSelection.range(from + at, from + at + text.length)];
    const fits = (range: SelectionRange) => {
      const row = outline(range, doc);
      return row.id === id && row.text === text;
    };
    return [...selected(), rangeOf(lines, doc), ...words].find(fits) ?? rangeOf(lines, doc);
  }

  const view: SurfaceView = {
    serialize: () => file.serialize(editor.state.doc.toJSON()),
    // Each key is a whole edit, and is saved as one.
    isEditing: () => editor.composing,
    reload(text) {
      const { state } = editor;
      file = new TextFile(text);
      const { changes, selection } = rewrite(state.doc, state.toText(file.text), selected());
      const changeSet = state.changes(changes);
      if (changeSet.empty) return;
      editor.dispatch({
        changes: changeSet,
        selection: selection ?? { anchor: changeSet.mapPos(state.selection.main.head) },
        annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
      });
    },
    prepare: (selection) => ({
      ...selection,
      elements: selection.elements.flatMap(rangeFor).map((range) => describe(range, editor.state.doc)),
    }),
    anchor: ({ elements }) => elements.flatMap(rangeFor).map((range) => anchorRange(range, editor.state.doc)),
    relocate(_, anchor) {
      const { doc } = editor.state;
      const ranges = findAll(anchor as RangeAnchor[], (part) => findRange(part, doc));
      return ranges ? selectionOf(document.path, ranges, doc) : null;
    },
    findEdited(_, anchor) {
      const { doc } = editor.state;
      return (anchor as RangeAnchor[])
        .flatMap((part) => findRange(part, doc) ?? [])
        .map((range) => outline(range, doc).id);
    },
    markNotes: (marks) => editor.dispatch({ effects: setNoteMarks.of(marks) }),
    read: (request) => readLines(editor.state.doc, request),
    focus(ids) {
      const { doc } = editor.state;
      const ranges = ids.flatMap((id) => parseLines(id, doc) ?? []).map((lines) => rangeOf(lines, doc));
      if (ranges[0]) {
        const effects = EditorView.scrollIntoView(ranges[0].from, { y: "center" });
        editor.dispatch({ selection: EditorSelection.create(ranges), effects });
        shown.setState({ reveal: {} });
      }
      return ids.filter((id) => parseLines(id, doc));
    },
    focusLine(line) {
      void this.focus?.([`L${Math.min(line, editor.state.doc.lines)}`]);
    },
    unmount() {
      editor.destroy();
      bridge.publish("text", null, document.path);
    },
  };
  return rendered(
    view,
    container,
    <TextView
      name={name}
      editor={editor}
      shown={shown}
      links={linksOf(document, bridge)}
      showOrigin={(line) => showOrigin(document, bridge, line)}
    />,
  );
}

async function showOrigin(document: SurfaceDocument, bridge: SurfaceBridge, line: number): Promise<void> {
  await document.save(); // the host counts the lines on disk
  const query = new URLSearchParams({ path: document.path, line: `${line}` });
  const response = await bridge.request(`/api/easel/session/${document.sessionId}/origin?${query}`);
  const { sessionID, messageID }: LineOrigin = await response.json();
  bridge.requestFocus({ source: "transcript", document: `transcript://${sessionID}/${messageID}`, elementIds: [] });
}

/** A document's links start at its own folder. */
function linksOf(document: SurfaceDocument, bridge: SurfaceBridge): ProjectLinks {
  const folder = document.path.slice(0, -fileName(document.path).length);
  return {
    contains: () => false,
    open: (target) => bridge.open(target, folder),
    image: async (path) => imageURL(await document.readLinked(path, maxImageBytes), path),
  };
}
