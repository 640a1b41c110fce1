import { BellOff } from "lucide-react";
import { useEffect, useState } from "react";
import { useAlerts } from "../../../state/alert-choice";
import { canNotify, setAlerts } from "../../../state/alerts";
import { type PushState, usePush } from "../../../state/notifier";
import { Banner } from "../../../ui/Banner";
import { t } from "../../../ui/i18n";
import { Row } from "../Row";

export function Notifications() {
  const { enabled, push } = useAlerts();
  const pushState = usePush();
  const isBlocked = useIsBlocked();
  const obstacle = canNotify() ? isBlocked && t.alerts.blocked : whyUnsupported();
  const isOn = enabled && !obstacle;
  return (
    <>
      <p>{t.alerts.about}</p>
      {obstacle && (
        <Banner icon={BellOff} warning>
          {obstacle}
        </Banner>
      )}
      <Row title={t.alerts.here} detail={isOn ? t.alerts.on : t.alerts.off}>
        <Toggle
          name={t.alerts.here}
          isOn={isOn}
          disabled={Boolean(obstacle)}
          onChange={(on) => setAlerts({ enabled: on, push: on })}
        />
      </Row>
      <Row title={t.alerts.closed} detail={describe(isOn && push ? pushState : { kind: "off" })}>
        <Toggle
          name={t.alerts.closed}
          isOn={isOn && push}
          disabled={!isOn}
          onChange={(on) => setAlerts({ enabled, push: on })}
        />
      </Row>
    </>
  );
}

function Toggle(props: { name: string; isOn: boolean; disabled: boolean; onChange(on: boolean): Promise<void> }) {
  const { name, isOn, disabled, onChange } = props;
  const label = isOn ? t.alerts.turnOff : t.alerts.turnOn;
  return (
    <button
      type="button"
      className="button"
      aria-label={`${label}: ${name}`}
      disabled={disabled}
      onClick={() => onChange(!isOn)}
    >
      {label}
    </button>
  );
}

function describe(state: PushState): string {
  return state.kind === "failed" ? state.reason : t.alerts.push[state.kind];
}

function whyUnsupported(): string {
  if (!isSecureContext) return t.alerts.needsHttps;
  // Only Safari on an iPhone or an iPad has this property. It is true in an installed app.
  const { standalone } = navigator as { standalone?: boolean };
  const isApple = standalone === false || /iPhone|iPad/.test(navigator.userAgent);
  return isApple && !standalone ? t.alerts.needsInstall : t.alerts.unsupported;
}

/** It follows the site's settings in the browser while the user changes them. */
function useIsBlocked(): boolean {
  const [isBlocked, setBlocked] = useState(false);
  useEffect(() => {
    const shown = new AbortController();
    const follow = (status: PermissionStatus) => {
      const update = () => setBlocked(status.state === "denied");
      status.addEventListener("change", update, { signal: shown.signal });
      update();
    };
    // A browser that cannot tell says so when the user turns notifications on.
    navigator.permissions?.query({ name: "notifications" }).then(follow, () => {});
    return () => shown.abort();
  }, []);
  return isBlocked;
}
