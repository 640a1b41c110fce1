import { type ComponentProps, type ReactNode, useState } from "react";
import type { EaselSettings, SettingValues } from "../../../api/wire";
import { t } from "../../../ui/i18n";
import { Problem } from "../Problem";
import { Row } from "../Row";
import { useAction } from "../useAction";
import type { SettingsFile } from "./useEaselSettings";

type Name = keyof SettingValues;
type NameOf<T> = { [N in Name]: SettingValues[N] extends T ? N : never }[Name];

interface RowProps {
  settings: EaselSettings;
  name: Name;
  note?: string;
  error?: unknown;
  children?: ReactNode;
}

/** A setting's words, and why its value is not in effect, if it is not. */
export function SettingRow({ settings, name, note, error, children }: RowProps) {
  const { title, detail } = t.easel.settings[name];
  const flag = settings.flags[name];
  const caveat = flag ? t.easel.overridden(flag) : settings.needRestart.includes(name) && t.easel.needsRestart;
  return (
    <Row
      title={title}
      detail={
        <>
          {detail} {note}
          <span className="setting-caveat" role="status">
            {caveat}
          </span>
          <Problem error={error} />
        </>
      }
    >
      {children}
    </Row>
  );
}

export function SwitchSetting({ settings, save, name }: SettingsFile & { name: NameOf<boolean> }) {
  const { run, working, error } = useAction();
  const [wanted, setWanted] = useState(false);
  return (
    <SettingRow settings={settings} name={name} error={error}>
      <label className="setting-switch">
        <input
          type="checkbox"
          aria-label={t.easel.settings[name].title}
          checked={working ? wanted : settings.values[name]}
          onChange={({ target: { checked } }) =>
            run(() => {
              setWanted(checked);
              return save({ [name]: checked });
            })
          }
        />
      </label>
    </SettingRow>
  );
}

export function NumberSetting(props: SettingsFile & { name: NameOf<number>; note?: string }) {
  return <TypedSetting {...props} read={readWholeNumber} field={{ inputMode: "numeric" }} />;
}

export function TextSetting({ placeholder, ...props }: SettingsFile & { name: NameOf<string>; placeholder: string }) {
  return <TypedSetting {...props} read={(text) => text} field={{ placeholder }} />;
}

function readWholeNumber(text: string): number {
  const digits = text.normalize("NFKC").trim(); // a Chinese keyboard may type wide digits
  if (!/^\d{1,9}$/.test(digits)) throw new Error(t.easel.wholeNumber);
  return Number(digits);
}

interface TypedProps extends SettingsFile {
  name: NameOf<string | number>;
  note?: string;
  read(text: string): string | number;
  field: ComponentProps<"input">;
}

/** What is typed is saved only by Enter or the button, so that half a path or port is never stored. */
function TypedSetting({ settings, save, name, note, read, field }: TypedProps) {
  const [typed, setTyped] = useState<string>();
  const { run, error, clearError } = useAction();
  const saved = String(settings.values[name]);
  const text = typed ?? saved;

  async function submit() {
    await save({ [name]: read(text) });
    setTyped((now) => (now === text ? undefined : now));
  }

  return (
    <SettingRow settings={settings} name={name} note={note} error={error}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (text !== saved) void run(submit);
        }}
      >
        <input
          className="field"
          autoCapitalize="none"
          spellCheck={false}
          aria-label={t.easel.settings[name].title}
          aria-invalid={error !== undefined}
          {...field}
          value={text}
          onChange={({ target }) => {
            setTyped(target.value);
            clearError();
          }}
        />
        {text !== saved && (
          <button type="submit" className="button primary">
            {t.easel.save}
          </button>
        )}
      </form>
    </SettingRow>
  );
}
