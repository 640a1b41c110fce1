import type { ReactNode } from "react";
import { t } from "../i18n";
import "./before-after.css";

/** Two versions of something, side by side where there is room. One that is absent is left out. */
export function BeforeAfter({ wide, ...sides }: { before?: ReactNode; after?: ReactNode; wide?: boolean }) {
  return (
    <div className="before-after" data-wide={wide}>
      {(["before", "after"] as const).map(
        (side) =>
          sides[side] && (
            <figure key={side}>
              <figcaption>{t.changes[side]}</figcaption>
              {sides[side]}
            </figure>
          ),
      )}
    </div>
  );
}
