import { type ReactNode, useState } from "react";
import type { Part, TextPart } from "../api/chat";
import { api } from "../api/routes";
import { words } from "../i18n";
import { Pending } from "../ui/Pending";
import { useLoad } from "../ui/useLoad";

const t = words({ en: { all: "Show all" }, zh: { all: "显示全部" }, pt: { all: "Mostrar tudo" } });

/** A part in full, and until that has loaded, as much of it as came with the transcript. */
export function useWhole<P extends Part>(part: P, wanted = true): { whole: P; pending: ReactNode } {
  const key = wanted && part.deferred ? `${part.id} ${part.type === "tool" && part.state.status}` : undefined;
  const { value, error } = useLoad(key, () => api.whole(part));
  return { whole: value ?? part, pending: key && !value && <Pending error={error} /> };
}

/** A text that, if it came cut short, loads in full when the user asks. */
export function LongText({ part, children }: { part: TextPart; children(text: string): ReactNode }) {
  const [wanted, setWanted] = useState(false);
  const { whole, pending } = useWhole(part, wanted);
  return (
    <>
      {children(whole.text)}
      {part.deferred && !wanted && (
        <button type="button" className="button show-all" onClick={() => setWanted(true)}>
          {t.all}
        </button>
      )}
      {pending}
    </>
  );
}
