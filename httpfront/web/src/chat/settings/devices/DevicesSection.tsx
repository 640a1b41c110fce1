import { Plus } from "lucide-react";
import { useState } from "react";
import { send } from "../../../api/http";
import { forgetKey } from "../../../api/secret";
import type { Phone } from "../../../api/wire";
import { formatAge, formatMoment } from "../../../ui/format";
import { t } from "../../../ui/i18n";
import { Pending } from "../../../ui/Pending";
import { singleClick } from "../../../ui/single-click";
import { Row } from "../Row";
import { AddPhone } from "./AddPhone";
import { ConfirmedRow } from "./ConfirmedRow";
import { phoneTitle } from "./phone-title";
import { useDevices } from "./query";
import "./devices.css";

export function DevicesSection() {
  const { value: devices, error, refresh } = useDevices();
  const [adding, setAdding] = useState(false);
  if (devices && adding) return <AddPhone devices={devices} refresh={refresh} onDone={() => setAdding(false)} />;
  return (
    <>
      <h3>{t.devices.phones}</h3>
      {devices ? (
        <>
          {devices.phones.map((phone) => (
            <PhoneRow key={phone.id} phone={phone} onRemoved={refresh} />
          ))}
          <Row title={devices.phones.length > 0 ? t.devices.another : t.devices.none} detail={t.devices.purpose}>
            <button type="button" className="button primary" onClick={singleClick(() => setAdding(true))}>
              <Plus size={14} /> {t.devices.add}
            </button>
          </Row>
        </>
      ) : (
        <Pending error={error} />
      )}
      <h3>{t.signOut.heading}</h3>
      <ConfirmedRow
        title={t.signOut.all}
        detail={t.signOut.effect}
        label={t.signOut.title}
        confirmLabel={t.signOut.action}
        action={() => send("POST", "/api/easel/sign-out").then(forgetKey)}
      />
    </>
  );
}

const minute = 60_000;

function PhoneRow({ phone, onRemoved }: { phone: Phone; onRemoved(): Promise<void> }) {
  const seen = Date.now() - phone.lastSeen < minute ? t.devices.seenNow : t.devices.seen(formatAge(phone.lastSeen));
  return (
    <ConfirmedRow
      title={
        <>
          {phoneTitle(phone)} {phone.isCaller && <small className="this-device">{t.devices.thisOne}</small>}
        </>
      }
      detail={
        <>
          {t.devices.added(formatMoment(phone.added))} · {seen} · {new URL(phone.origin).host}
          {phone.signedOut && <span className="phone-signed-out">{t.devices.signedOut}</span>}
        </>
      }
      label={t.devices.remove}
      confirmLabel={t.devices.confirmRemove}
      action={() => send("DELETE", `/api/easel/devices/${phone.id}`).then(onRemoved)}
    />
  );
}
