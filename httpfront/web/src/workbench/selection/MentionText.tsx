import { SquareDashedMousePointer } from "lucide-react";
import type { ReactNode } from "react";
import type { MessageInfo } from "../../api/wire";
import { focusMention } from "./focus";
import { placeOf } from "./label";
import "./chip.css";

/** A user's text as typed. Only a mention on record becomes a chip, so a lookalike or an `@path` stays text. */
export function MentionText({ text, message }: { text: string; message: MessageInfo }) {
  const pieces: ReactNode[] = [];
  let from = 0;
  for (const selection of message.selections ?? []) {
    const { mention, path, note, snapshot } = selection;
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
        onClick={() => void focusMention(message.id, selection)}
      >
        {note ? <b>{`${note}. `}</b> : <SquareDashedMousePointer size={13} />}
        {mention.slice('@"'.length, -'"'.length)}
      </button>,
    );
    from = at + mention.length;
  }
  return <>{[...pieces, text.slice(from)]}</>;
}
