import { useShownState } from "../../state/shown";
import { formatCount } from "../../ui/format";
import { words } from "../../ui/i18n";

const t = words({ en: { context: "Context used" }, zh: { context: "已用上下文" }, pt: { context: "Contexto usado" } });

const nearlyFull = 80;

export function ContextMeter() {
  const context = useShownState()?.context;
  if (context?.tokens == null || context.percent == null) return null;
  const percent = Math.round(context.percent);
  const label = `${t.context}: ${formatCount(context.tokens)} / ${formatCount(context.contextWindow)}`;
  return (
    <span className="context-meter" title={label} data-full={percent >= nearlyFull || undefined}>
      <meter aria-label={label} max={100} value={percent} style={{ backgroundSize: `${percent}% 100%` }} />
      {percent}%
    </span>
  );
}
