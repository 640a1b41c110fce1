import type { ReactNode } from "react";

/** One line of the settings: what it is about on the left, and its controls on the right. */
export function Row({ title, detail, children }: { title: ReactNode; detail?: ReactNode; children?: ReactNode }) {
  return (
    <div className="settings-row">
      <div className="grow">
        <div className="strong">{title}</div>
        {detail && <small>{detail}</small>}
      </div>
      {children}
    </div>
  );
}
