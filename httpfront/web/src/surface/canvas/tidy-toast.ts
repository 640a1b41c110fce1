import { t } from "../../ui/i18n";
import type { Outcome } from "./edit/apply";
import { isMove } from "./edit/transaction";

/** Long enough to read two sentences. */
const duration = 10_000;

/** What the user is told after Tidy. A drawing that was arranged anew speaks for itself. */
export function tidyToast({ edits, drawbacks }: Outcome) {
  if (!drawbacks) return null;
  const done = edits.some(isMove) ? t.canvas.tidiedInPlace : t.canvas.nothingMoved;
  const reasons = drawbacks.map((drawback) => t.canvas.drawbacks[drawback]);
  const message = t.canvas.notRearranged(done, reasons.length > 0 ? reasons : [t.canvas.noBetter]);
  return { message, closable: true, duration };
}
