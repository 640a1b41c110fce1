import type { KeyboardEvent, PointerEvent } from "react";
import { t } from "../../ui/i18n";

const keySteps: Record<string, number> = { ArrowUp: -0.05, ArrowDown: 0.05 };

/** Between the two halves. `share` is the upper one's part of the height. */
export function Divider({ share, onResize }: { share: number; onResize(share: number): void }) {
  const set = (wanted: number) => onResize(Math.min(Math.max(wanted, 0.15), 0.85));

  function drag({ currentTarget, pointerId, clientY }: PointerEvent<HTMLElement>) {
    const area = currentTarget.parentElement?.getBoundingClientRect();
    const bar = currentTarget.parentElement?.firstElementChild?.clientHeight ?? 0;
    if (area && currentTarget.hasPointerCapture(pointerId)) set((clientY - area.top - bar) / (area.height - 2 * bar));
  }

  function step({ key }: KeyboardEvent) {
    if (keySteps[key]) set(share + keySteps[key]);
  }

  return (
    <hr
      className="surface-divider"
      tabIndex={0}
      aria-label={t.panel.resize}
      aria-valuenow={Math.round(share * 100)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={step}
    />
  );
}
