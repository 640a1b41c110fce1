import { ChevronLeft, CircleCheck, TimerOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { send } from "../../../api/http";
import type { Devices, PhoneLink } from "../../../api/wire";
import { CopyButton } from "../../../ui/CopyButton";
import { t } from "../../../ui/i18n";
import { Spinner } from "../../../ui/Pending";
import { singleClick } from "../../../ui/single-click";
import { Problem } from "../Problem";
import { useAction } from "../useAction";
import { phoneTitle } from "./phone-title";

interface Props {
  devices: Devices;
  refresh(): Promise<void>;
  onDone(): void;
}

export function AddPhone({ devices, refresh, onDone }: Props) {
  const [address, setAddress] = useState(() => likelyAddress(devices));
  const [link, setLink] = useState<PhoneLink>();
  const { run, working, error, clearError } = useAction();
  const arrived = link && devices.phones.find(({ codeId }) => codeId === link.codeId);

  const makeCode = () =>
    run(async () => {
      const made = await send<PhoneLink>("POST", "/api/easel/devices/code", { address });
      await refresh(); // a list from before the code would call it expired
      setAddress(made.origin);
      setLink(made);
    });

  return (
    <div className="add-phone">
      <button type="button" className="plain" onClick={singleClick(onDone)}>
        <ChevronLeft size={14} /> {t.devices.title}
      </button>
      <h3>{t.devices.add}</h3>
      {arrived ? (
        <div className="phone-arrived">
          <CircleCheck size={32} />
          <div className="strong" role="status">
            {t.addPhone.arrived(phoneTitle(arrived))}
          </div>
          <small>{devices.isHost ? t.addPhone.stays : t.addPhone.alone}</small>
          <small>{t.addPhone.homeScreen}</small>
          <div className="form-buttons">
            <button type="button" className="button" onClick={singleClick(makeCode)}>
              {t.addPhone.newCode}
            </button>
            <button type="button" className="button primary" onClick={onDone}>
              {t.addPhone.done}
            </button>
          </div>
          <Problem error={error} />
        </div>
      ) : (
        <ol>
          <Step title={t.addPhone.proxy}>
            {!link && <small>{t.addPhone.tailscale}</small>}
            <Copyable text={`tailscale serve --bg ${devices.port}`} />
            {!link && <small>{t.addPhone.otherProxy(devices.port)}</small>}
          </Step>
          <Step title={t.addPhone.address}>
            <form
              onSubmit={(event) => {
                event.preventDefault();
                void makeCode();
              }}
            >
              <input
                className="field"
                inputMode="url"
                autoCapitalize="none"
                spellCheck={false}
                aria-label={t.addPhone.addressLabel}
                aria-invalid={error !== undefined}
                placeholder={exampleAddress}
                value={address}
                onChange={({ target }) => {
                  setAddress(target.value);
                  setLink(undefined);
                  clearError();
                }}
              />
              <button
                type="submit"
                className={link ? "button" : "button primary"}
                // A double click would replace the code that its first click has made.
                onClick={(event) => event.detail > 1 && event.preventDefault()}
              >
                {working && <Spinner />}
                {link ? t.addPhone.newCode : t.addPhone.showCode}
              </button>
            </form>
            <Problem error={error} />
            {!link && <small>{devices.isHost ? t.addPhone.kept(devices.port) : t.addPhone.alone}</small>}
          </Step>
          <Step title={t.addPhone.scan} isAhead={!link}>
            {link && (
              <Code link={link} port={devices.port} isOpen={Boolean(working) || devices.openCodeId === link.codeId} />
            )}
          </Step>
        </ol>
      )}
    </div>
  );
}

const exampleAddress = "https://laptop.tail1234.ts.net";

function likelyAddress({ phones, origins }: Devices): string {
  const known = [location.origin, phones.at(-1)?.origin, origins.findLast((origin) => origin.startsWith("https:"))];
  return known.find((origin) => origin?.startsWith("https:")) ?? "";
}

function Step({ title, isAhead, children }: { title: string; isAhead?: boolean; children: ReactNode }) {
  return (
    <li data-ahead={isAhead || undefined}>
      <div className="strong">{title}</div>
      {children}
    </li>
  );
}

function Code({ link, port, isOpen }: { link: PhoneLink; port: number; isOpen: boolean }) {
  if (!isOpen) {
    return (
      <div className="phone-code-status" role="status">
        <TimerOff size={14} /> {t.addPhone.expired}
      </div>
    );
  }
  return (
    <div className="phone-code">
      <img src={link.qr} alt={t.addPhone.qr} />
      <div className="grow">
        <div className="phone-code-status" role="status">
          <Spinner /> {t.addPhone.waiting}
        </div>
        <small>{t.addPhone.once}</small>
        <Copyable text={link.link} />
        <small>{t.addPhone.paste}</small>
        <small>{t.addPhone.trouble(port)}</small>
      </div>
    </div>
  );
}

function Copyable({ text }: { text: string }) {
  return (
    <div className="copyable">
      <code className="clip grow">{text}</code>
      <CopyButton text={() => text} />
    </div>
  );
}
