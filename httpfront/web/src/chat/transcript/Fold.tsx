import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";

// Kept outside the rows, which the list unmounts as they leave the screen.
const useToggled = create<Record<string, boolean>>(() => ({}));

/** Opens folds as if the user had. */
export function unfold(ids: string[]): void {
  useToggled.setState(Object.fromEntries(ids.map((id) => [id, true])));
}

interface Props {
  id: string;
  /** Whether it is open, until the user toggles it. */
  open?: boolean;
  summary: ReactNode;
  /** A control beside the summary. */
  action?: ReactNode;
  /** Mounted only while open. */
  children: ReactNode;
}

export function Fold({ id, open: byDefault = false, summary, action, children }: Props) {
  const open = useToggled((toggled) => toggled[id]) ?? byDefault;
  return (
    <div className="fold">
      <button type="button" className="plain" aria-expanded={open} onClick={() => useToggled.setState({ [id]: !open })}>
        {summary}
        <ChevronRight size={13} className="chevron" />
      </button>
      {action}
      {open && <div className="fold-body">{children}</div>}
    </div>
  );
}
