import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";

// Kept outside the rows, which the list unmounts as they leave the screen.
const useToggled = create<Record<string, boolean>>(() => ({}));

interface Props {
  id: string;
  /** Holds until the user toggles it. */
  open?: boolean;
  summary: ReactNode;
  /** Mounted only while open. */
  children: ReactNode;
}

export function Fold({ id, open: byDefault = false, summary, children }: Props) {
  const open = useToggled((toggled) => toggled[id]) ?? byDefault;
  return (
    <div className="fold">
      <button type="button" className="plain" aria-expanded={open} onClick={() => useToggled.setState({ [id]: !open })}>
        {summary}
        <ChevronRight size={13} className="chevron" />
      </button>
      {open && <div className="fold-body">{children}</div>}
    </div>
  );
}
