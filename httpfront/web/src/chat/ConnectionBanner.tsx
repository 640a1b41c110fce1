import { Unplug } from "lucide-react";
import { reconnectNow } from "../api/shared/events";
import { useConnection } from "../state/connection";
import { Banner } from "../ui/Banner";
import { t } from "../ui/i18n";

export function ConnectionBanner() {
  const connection = useConnection();
  if (connection !== "lost" && connection !== "buffered") return null;
  return (
    <Banner icon={Unplug} warning action={{ label: t.connection.retry, run: reconnectNow }}>
      {t.connection.states[connection]}
    </Banner>
  );
}
