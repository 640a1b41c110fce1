import { CircleAlert, Moon, RotateCw } from "lucide-react";
import type { MessageInfo } from "../../api/wire";
import { useConnection } from "../../state/connection";
import { useBusy, useShownState } from "../../state/shown";
import { formatMoment } from "../../ui/format";
import { language, t } from "../../ui/i18n";
import { Spinner } from "../../ui/Pending";
import { Subagents } from "./extension-views";
import { Fold } from "./Fold";
import { Mark } from "./Mark";

/** What Pi is doing now, below the last message. */
export function Activity({ last }: { last?: MessageInfo }) {
  const state = useShownState();
  const busy = useBusy();
  const lost = useConnection((connection) => connection === "lost");
  const background = state?.background ?? [];
  const retry = busy && state?.status.type === "retry" ? state.status : undefined;
  return (
    <div className="column activity" role="status">
      {retry && (
        <Mark icon={RotateCw} tone="warning">
          {t.transcript.retrying(retry.attempt, new Date(retry.next).toLocaleTimeString(language))}
        </Mark>
      )}
      {busy && !retry && (
        <p className="mark">
          <Spinner /> {state?.compacting ? t.transcript.compacting : t.transcript.working}
        </p>
      )}
      {background.length > 0 && !lost && (
        <Fold
          id={`background ${state?.sessionID}`}
          summary={
            <>
              <Spinner />{" "}
              <span className="clip">{t.subagents.working(background.map(({ label }) => label).join(", "))}</span>
            </>
          }
        >
          <Subagents where={(subagent) => background.some(({ id }) => id === subagent.id)} />
        </Fold>
      )}
      {!busy && state?.failure && state.failure.data.message !== last?.error?.data.message && (
        <Mark icon={CircleAlert} tone="danger">
          {state.failure.data.message}
        </Mark>
      )}
      {!busy && state?.slept ? <Mark icon={Moon}>{t.transcript.slept(formatMoment(state.slept))}</Mark> : null}
    </div>
  );
}
