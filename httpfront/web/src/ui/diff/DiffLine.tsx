import { createElement, memo } from "react";
import { t } from "../i18n";
import { indentColumns, splitIndent } from "./indent";
import { isChanged, type Line, type Side } from "./patch";
import { covers, parseSpan, type Span } from "./pointing";
import { languageOf, type Piece, piecesOf } from "./tokens";
import "../markdown/code.css";
import "../note-marks.css";
import "./diff-line.css";

/** What is selected and noted in a diff. */
export interface DiffMarks {
  selected: Span[];
  notes: (Span & { number: number; sent?: boolean })[];
}

export function marksOf(
  selected: string[],
  notes: { number: number; elementIds: string[]; sent?: boolean }[],
): DiffMarks {
  return {
    selected: selected.flatMap(parseSpan),
    notes: notes.flatMap(({ number, elementIds, sent }) =>
      elementIds.flatMap(parseSpan).map((span) => ({ ...span, number, sent })),
    ),
  };
}

interface Props {
  file: string;
  line: Line;
  side: Side;
  marks: DiffMarks;
  /** An unchanged line that stands for both sides. */
  bothSides?: boolean;
}

export function DiffLine({ file, line, side, marks, bothSides }: Props) {
  const number = line[side] ?? 0;
  const places = (bothSides ? (["old", "new"] as const) : [side]).map((each) => ({
    file,
    side: each,
    number: line[each] ?? 0,
  }));
  const isIn = (span: Span) => places.some((place) => covers(span, place));
  const notes = marks.notes.filter(isIn);
  return createElement(
    isChanged(line) ? { old: "del", new: "ins" }[side] : "div",
    {
      className: "diff-line",
      style: { "--indent": `${indentColumns(line.text)}ch` },
      "data-file": file,
      "data-side": side,
      "data-number": number,
      "data-selected": marks.selected.some(isIn),
      "data-noted": notes.length > 0,
    },
    <Code file={file} line={line} side={side} />,
    notes.map(
      (note, at) =>
        note.first === line[note.side] && (
          <span key={at} className="note-badge" data-sent={note.sent}>
            {note.number}
          </span>
        ),
    ),
  );
}

const Code = memo(function Code({ file, line, side }: Pick<Props, "file" | "line" | "side">) {
  const [indent, rest] = splitIndent(line.text, piecesOf(line, side, languageOf(file)));
  return (
    <>
      {indent.length > 0 && <span className="diff-indent">{indent.map(drawPiece)}</span>}
      {rest.map(drawPiece)}
      {line.lacksNewline && isChanged(line) && <i className="diff-no-newline" title={t.diff.noNewline} />}
    </>
  );
});

function drawPiece({ text, className, changed }: Piece, key: number) {
  return changed || className ? createElement(changed ? "mark" : "span", { key, className }, text) : text;
}
