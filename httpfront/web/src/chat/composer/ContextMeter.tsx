import { useShownState } from "../../state/shown";
import { formatCount } from "../../ui/format";
import { t } from "../../ui/i18n";

const nearlyFull = 80;

export function ContextMeter() {
  const context = useShownState()?.context;
  if (context?.tokens == null || context.percent == null) return null;
  const percent = Math.round(context.percent);
  const label = `${t.composer.contextUsed}: ${formatCount(context.tokens)} / ${formatCount(context.contextWindow)}`;
  return (
    <span className="context-meter" title={label} data-full={percent >= nearlyFull || undefined}>
      <meter aria-label={label} max={100} value={percent} style={{ backgroundSize: `${percent}% 100%` }} />
      {percent}%
    </span>
  );
}
