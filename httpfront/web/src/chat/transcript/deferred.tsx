import { type ReactNode, useState } from "react";
import { api } from "../../api/routes";
import type { Part, ReasoningPart, TextPart } from "../../api/wire";
import { useAddress } from "../../state/address";
import { t } from "../../ui/i18n";
import { Pending } from "../../ui/Pending";
import { useLoad } from "../../ui/useLoad";

/** The part itself, or all of it if it came cut short. */
export async function wholePart<P extends Part>(part: P): Promise<P> {
  return part.deferred ? api.whole(part) : part;
}

export const wholeText = async (part: TextPart | ReasoningPart) => (await wholePart(part)).text;

/** Loads the whole of a part. Until then it returns the shortened part that came with the transcript. */
export function useWhole<P extends Part>(part: P, wanted = true): { whole: P; pending: ReactNode } {
  const key = wanted && part.deferred ? `${part.id} ${part.type === "tool" && part.state.status}` : undefined;
  const { value, error } = useLoad(key, () => api.whole(part));
  return { whole: value ?? part, pending: key && !value && <Pending error={error} /> };
}

/** A text that, if it came cut short, loads in full when the user asks or a search leads to it. */
export function LongText({ part, children }: { part: TextPart | ReasoningPart; children(text: string): ReactNode }) {
  const [asked, setAsked] = useState(false);
  const searched = useAddress(({ message, find }) => message === part.messageID && find !== undefined);
  const wanted = asked || searched;
  const { whole, pending } = useWhole(part, wanted);
  return (
    <>
      {children(whole.text)}
      {part.deferred && !wanted && (
        <button type="button" className="button show-all" onClick={() => setAsked(true)}>
          {t.transcript.showAll}
        </button>
      )}
      {pending}
    </>
  );
}
