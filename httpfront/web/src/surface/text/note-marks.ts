/** Tints the lines of each note, and shows its number in a gutter. */

import { type EditorState, type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";
import type { NoteMark } from "../contract";
import { noteBadge } from "../kit/note-badge";
import { parseLines } from "./lines";

export const setNoteMarks = StateEffect.define<NoteMark[]>();

const tint = ({ number }: NoteMark) => Decoration.mark({ class: "note-tint", number });

class Badge extends GutterMarker {
  constructor(private readonly note: NoteMark) {
    super();
  }

  override toDOM(): Node {
    const label = document.createElement("span");
    label.title = this.note.comment;
    label.append(noteBadge(this.note));
    return label;
  }
}

const marks = StateField.define<{ tints: RangeSet<Decoration>; badges: RangeSet<GutterMarker> }>({
  create: () => ({ tints: RangeSet.empty, badges: RangeSet.empty }),
  update({ tints, badges }, { effects, changes, newDoc }) {
    const notes: NoteMark[] | undefined = effects.findLast((effect) => effect.is(setNoteMarks))?.value;
    if (!notes) return { tints: tints.map(changes), badges: badges.map(changes) };
    const places = notes.flatMap((note) =>
      note.elementIds
        .flatMap((id) => parseLines(id, newDoc) ?? [])
        .map(({ first, last }) => ({ note, from: newDoc.line(first).from, to: newDoc.line(last).to })),
    );
    return {
      tints: RangeSet.of(
        places.flatMap(({ note, from, to }) => (to > from ? tint(note).range(from, to) : [])),
        true,
      ),
      badges: RangeSet.of(
        places.map(({ note, from }) => new Badge(note).range(from)),
        true,
      ),
    };
  },
});

/** Where each note is in the text. */
export function notedRanges(state: EditorState): { number: number; from: number; to: number }[] {
  const { tints } = state.field(marks);
  const ranges = [];
  for (const cursor = tints.iter(); cursor.value; cursor.next()) {
    ranges.push({ number: cursor.value.spec.number, from: cursor.from, to: cursor.to });
  }
  return ranges;
}

export const noteMarks: Extension = [
  marks,
  EditorView.decorations.from(marks, ({ tints }) => tints),
  gutter({ markers: ({ state }) => state.field(marks).badges }),
];
