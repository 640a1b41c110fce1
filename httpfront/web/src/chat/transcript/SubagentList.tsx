import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleStop,
  LoaderCircle,
  type LucideIcon,
  Square,
} from "lucide-react";
import { api } from "../../api/routes";
import type { Subagent, SubagentState } from "../../api/wire";
import { linkTo } from "../../state/address";
import { report } from "../../state/notices";
import { formatCost } from "../../ui/format";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { singleClick } from "../../ui/single-click";
import "./subagents.css";

const icons: Record<SubagentState, LucideIcon> = {
  queued: CircleDashed,
  running: LoaderCircle,
  done: CircleCheck,
  failed: CircleAlert,
  stopped: CircleStop,
  unknown: CircleHelp,
};

export default function SubagentList({ session, subagents }: { session: string; subagents: Subagent[] }) {
  return (
    <ul className="subagents" aria-label={t.subagents.list}>
      {subagents.map(({ id, label, state, step, cost, sessionID, canStop }) => {
        const Icon = icons[state];
        return (
          <li key={id} data-state={state}>
            <Icon size={14} className={state === "running" ? "spinner" : undefined} />
            <a className="clip" href={sessionID && linkTo({ session: sessionID })} title={label}>
              {label}
            </a>
            <small>{t.subagents.states[state]}</small>
            <code className="clip grow">{step}</code>
            {cost ? <small>{formatCost(cost)}</small> : null}
            {canStop && (
              <IconButton
                icon={Square}
                label={t.subagents.stop(label)}
                onClick={singleClick(() => api.stopSubagent(session, id).catch(report))}
              />
            )}
          </li>
        );
      })}
    </ul>
  );
}
