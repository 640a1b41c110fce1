import type { ReactNode } from "react";
import { t } from "../../../ui/i18n";
import { Spinner } from "../../../ui/Pending";
import { singleClick } from "../../../ui/single-click";
import { useAttempt } from "./useAttempt";

interface Props {
  action: string;
  run(): Promise<unknown>;
  /** Called after a cancellation, and after `run` has succeeded. */
  onClose(): void;
  children: ReactNode;
}

/** Asks below a row, since another dialog would replace the settings. */
export function Confirm({ action, run, onClose, children }: Props) {
  const { attempt, isBusy, failure } = useAttempt();
  return (
    <fieldset className="setup-card" aria-label={action} ref={reveal}>
      <div>{children}</div>
      {failure}
      <div className="form-buttons">
        <button type="button" className="button" disabled={isBusy} onClick={singleClick(onClose)}>
          {t.common.cancel}
        </button>
        <button
          type="button"
          className="button primary"
          onClick={singleClick(() => attempt(() => run().then(onClose)))}
        >
          {isBusy && <Spinner />} {action}
        </button>
      </div>
    </fieldset>
  );
}

/** A `ref` for something that appears in answer to a click, perhaps outside the part that is scrolled into view. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
