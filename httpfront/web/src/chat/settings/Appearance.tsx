import { t } from "../../ui/i18n";
import { chosenLanguage, type Language, setLanguage } from "../../ui/language";
import { setTheme, type Theme, useTheme } from "../../ui/theme";
import { Row } from "./Row";

/** Each language is named in itself, so that its speakers find it on a page that they cannot read. */
const languages: Record<Language, string> = { en: "English", zh: "中文", pt: "Português" };

export function Appearance() {
  const { theme } = useTheme();
  return (
    <>
      <p>{t.appearance.scope}</p>
      <Row title={t.appearance.theme}>
        <select
          aria-label={t.appearance.theme}
          value={theme}
          onChange={({ target }) => setTheme(target.value as Theme)}
        >
          {options(t.appearance.themes)}
        </select>
      </Row>
      <Row title={t.appearance.language} detail={t.appearance.reloads}>
        <select
          aria-label={t.appearance.language}
          defaultValue={chosenLanguage()}
          onChange={({ target }) => setLanguage(target.value)}
        >
          {options({ "": t.appearance.browserLanguage, ...languages })}
        </select>
      </Row>
    </>
  );
}

function options(labels: Record<string, string>) {
  return Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}
