import { Info, TriangleAlert } from "lucide-react";
import { Banner } from "../../../ui/Banner";
import { t } from "../../../ui/i18n";
import { Pending } from "../../../ui/Pending";
import { Origins } from "./Origins";
import { NumberSetting, SwitchSetting, TextSetting } from "./SettingRow";
import { useEaselSettings } from "./useEaselSettings";
import "./easel.css";

export function EaselSection() {
  const { settings, error, save, reload } = useEaselSettings();
  if (!settings) return <Pending error={error} />;
  if (settings.problem) {
    return (
      <Banner icon={TriangleAlert} warning action={{ label: t.easel.readAgain, run: reload }}>
        {t.easel.unreadable} <code>{settings.problem}</code>
      </Banner>
    );
  }
  const file = { settings, save };
  return (
    <div className="easel-settings">
      {!settings.isHost && <Banner icon={Info}>{t.easel.alone}</Banner>}
      {settings.needRestart.length > 0 && <Banner icon={Info}>{t.easel.howToRestart}</Banner>}
      <h3>{t.easel.sessions}</h3>
      <NumberSetting {...file} name="maxWorkers" />
      <SwitchSetting {...file} name="checkpoints" />
      <TextSetting {...file} name="browser" placeholder={t.easel.installedBrowser} />
      <h3>{t.easel.access}</h3>
      <NumberSetting {...file} name="port" note={t.easel.listening(settings.port)} />
      <SwitchSetting {...file} name="remember" />
      <Origins {...file} />
      <h3>{t.easel.developers}</h3>
      <TextSetting {...file} name="uiDir" placeholder={t.easel.off} />
      <TextSetting {...file} name="record" placeholder={t.easel.off} />
      <small>{t.easel.savedIn(settings.path)}</small>
    </div>
  );
}
