import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";

// Kept outside the rows, which the list unmounts as they leave the screen.
const useToggled = create<Record<string, boolean>>(() => ({}));

/** Opens folds as if the user had. */
export function unfold(ids: string[]): void {
  useToggled.setState(Object.fromEntries(ids.map((id) => [id, true])));
}

export const useIsOpen = (id: string, byDefault = false) => useToggled((toggled) => toggled[id]) ?? byDefault;

interface Props {
  id: string;
  /** Whether it is open, until the user toggles it. */
  open?: boolean;
  summary: ReactNode;
  /** A control beside the summary. */
  action?: ReactNode;
  /** Shown in place of the children while it is closed. */
  preview?: ReactNode;
  /** Mounted only while open. */
  children: ReactNode;
}

export function Fold({ id, open: byDefault = false, summary, action, preview, children }: Props) {
  const open = useIsOpen(id, byDefault);
  return (
    <div className="fold">
      <button type="button" className="plain" aria-expanded={open} onClick={() => useToggled.setState({ [id]: !open })}>
        {summary}
        <ChevronRight size={13} className="chevron" />
      </button>
      {action}
      {open ? <div className="fold-body">{children}</div> : preview}
    </div>
  );
}
