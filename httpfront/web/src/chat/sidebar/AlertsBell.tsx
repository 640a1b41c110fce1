import { Bell, BellOff } from "lucide-react";
import { useAlerts } from "../../state/alert-choice";
import { canNotify, setAlerts } from "../../state/alerts";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { openSettings } from "../settings/open";

/** Turns notifications on and off. Where the browser has none, it leads to the settings, which say how to get them. */
export function AlertsBell() {
  const isOn = useAlerts().enabled && canNotify();
  return (
    <IconButton
      icon={isOn ? Bell : BellOff}
      label={t.alerts.bell}
      aria-pressed={isOn}
      onClick={() => (canNotify() ? setAlerts({ enabled: !isOn, push: !isOn }) : openSettings("notifications"))}
    />
  );
}
