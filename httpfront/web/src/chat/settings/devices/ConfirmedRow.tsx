import { type ReactNode, useState } from "react";
import { t } from "../../../ui/i18n";
import { Spinner } from "../../../ui/Pending";
import { singleClick } from "../../../ui/single-click";
import { Problem } from "../Problem";
import { Row } from "../Row";
import { useAction } from "../useAction";

interface Props {
  title: ReactNode;
  detail: ReactNode;
  label: string;
  confirmLabel: string;
  action(): Promise<unknown>;
}

/** A row whose button asks once more, in its place, before it acts. */
export function ConfirmedRow({ title, detail, label, confirmLabel, action }: Props) {
  const [asking, setAsking] = useState(false);
  const { run, working, error } = useAction();
  return (
    <Row
      title={title}
      detail={
        <>
          {detail}
          <Problem error={error} />
        </>
      }
    >
      <div className="confirm-buttons">
        {/* One button asks and cancels, so that it keeps the focus. */}
        <button type="button" className="button" onClick={singleClick(() => setAsking(!asking))}>
          {asking ? t.common.cancel : label}
        </button>
        {asking && (
          <button type="button" className="button is-destructive" onClick={singleClick(() => run(action))}>
            {working && <Spinner />}
            {confirmLabel}
          </button>
        )}
      </div>
    </Row>
  );
}
