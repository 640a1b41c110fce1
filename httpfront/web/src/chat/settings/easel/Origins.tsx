import { X } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../../../ui/IconButton";
import { t } from "../../../ui/i18n";
import { singleClick } from "../../../ui/single-click";
import { Problem } from "../Problem";
import { useAction } from "../useAction";
import { SettingRow } from "./SettingRow";
import type { SettingsFile } from "./useEaselSettings";

export function Origins({ settings, save }: SettingsFile) {
  const [typed, setTyped] = useState("");
  const { run, error, clearError } = useAction();
  const listed = settings.values.allowOrigin.filter((origin) => !settings.flagOrigins.includes(origin));
  return (
    <>
      <SettingRow settings={settings} name="allowOrigin" />
      <ul className="origins">
        {listed.map((origin) => (
          <li key={origin}>
            <code className="grow">{origin}</code>
            <IconButton
              icon={X}
              label={t.easel.removeOrigin(origin)}
              onClick={singleClick(() => run(() => save({ removeOrigin: origin })))}
            />
          </li>
        ))}
        {settings.flagOrigins.map((origin) => (
          <li key={origin}>
            <code className="grow">{origin}</code>
            <small>{t.easel.byFlag}</small>
          </li>
        ))}
      </ul>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void run(() => save({ addOrigin: typed }).then(() => setTyped("")));
        }}
      >
        <input
          className="field"
          inputMode="url"
          autoCapitalize="none"
          spellCheck={false}
          aria-label={t.easel.newOrigin}
          placeholder={exampleOrigin}
          value={typed}
          onChange={({ target }) => {
            setTyped(target.value);
            clearError();
          }}
        />
        <button type="submit" className="button" disabled={!typed.trim()}>
          {t.easel.addOrigin}
        </button>
      </form>
      <Problem error={error} />
    </>
  );
}

const exampleOrigin = "https://easel.example.com";
