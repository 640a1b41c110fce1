import type { ReactNode } from "react";
import type { Rendering } from "../../api/wire";
import { TerminalLines } from "../../ui/TerminalLines";
import { Fold, useIsOpen } from "./Fold";

interface Props {
  /** The id of its fold. */
  id: string;
  rendering: Rendering;
  /** Around its first line. */
  before?: ReactNode;
  after?: ReactNode;
  /** Shown below its lines while it is unfolded. */
  children?: ReactNode;
}

/** A call, a message or an entry as its own extension draws it in the terminal. Its first line folds and unfolds it. */
export default function Rendered({ id, rendering: { folded, unfolded }, before, after, children }: Props) {
  const [first = "", ...rest] = useIsOpen(id) ? (unfolded ?? folded) : folded;
  if (!unfolded && !children) return <TerminalLines lines={folded} wrap />;
  const lines = rest.length > 0 && (
    <div className={before ? "rendered-lines is-indented" : "rendered-lines"}>
      <TerminalLines lines={rest} wrap />
    </div>
  );
  return (
    <div className="rendered">
      <Fold
        id={id}
        preview={lines}
        summary={
          <>
            {before}
            <TerminalLines lines={[first]} wrap />
            {after}
          </>
        }
      >
        {lines}
        {children}
      </Fold>
    </div>
  );
}
