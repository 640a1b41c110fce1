import { useShownState } from "../../state/shown";
import { Ansi } from "../../ui/Ansi";
import { plainText } from "../../ui/escapes";
import { t } from "../../ui/i18n";
import "./extensions.css";

/** The lines that other extensions show above the composer, or below it. */
export function Widgets({ below = false }: { below?: boolean }) {
  const widgets = useShownState()?.widgets?.filter((widget) => Boolean(widget.below) === below) ?? [];
  if (widgets.length === 0) return null;
  return (
    <section className="widgets" aria-label={t.chat.widgets} tabIndex={0}>
      {widgets.map(({ key, lines }) => (
        <pre key={key} data-widget={key}>
          {/* As in the terminal, a style ends with its line. */}
          <Ansi text={lines.join("\x1b[0m\n")} />
        </pre>
      ))}
    </section>
  );
}

/** Other extensions' entries in the status line. It is no live region, since a spinner would be read out endlessly. */
export function Statuses() {
  const statuses = useShownState()?.statuses ?? [];
  if (statuses.length === 0) return null;
  return (
    <ul className="statuses" aria-label={t.chat.statuses} tabIndex={0}>
      {statuses.map(({ key, text }) => (
        <li key={key} className="clip" title={plainText(text)}>
          <Ansi text={text} />
        </li>
      ))}
    </ul>
  );
}
