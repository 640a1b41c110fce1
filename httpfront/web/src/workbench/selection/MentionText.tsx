import { SquareDashedMousePointer } from "lucide-react";
import type { ReactNode } from "react";
import { requestFocus } from "./focus";
import { placeOf } from "./label";
import "./chip.css";

/** The record of a selection that a message was sent with. */
export interface SentSelection {
  mention: string;
  surface: string;
  path: string;
  elements: string[];
  place?: string;
  note?: number;
  snapshot?: boolean;
}

/** A user's text as typed. Only a mention on record becomes a chip, so a lookalike or an `@path` stays text. */
export function MentionText({ text, selections }: { text: string; selections?: readonly SentSelection[] }) {
  const pieces: ReactNode[] = [];
  let from = 0;
  for (const { mention, surface, path, elements, place, note, snapshot } of selections ?? []) {
    const at = mention ? text.indexOf(mention, from) : -1;
    if (at < 0) continue;
    pieces.push(
      text.slice(from, at),
      <button
        type="button"
        key={at}
        className="mention"
        data-testid="mention"
        title={placeOf({ path })}
        disabled={snapshot}
        onClick={() => requestFocus({ source: surface, document: path, place, elementIds: elements ?? [] })}
      >
        {note ? <b>{`${note}. `}</b> : <SquareDashedMousePointer size={13} />}
        {mention.slice('@"'.length, -'"'.length)}
      </button>,
    );
    from = at + mention.length;
  }
  return <>{[...pieces, text.slice(from)]}</>;
}
