import { useEffect, useState } from "react";
import { useConnection } from "../../state/connection";
import { closeDialog, Dialog } from "../../ui/Dialog";
import { t } from "../../ui/i18n";
import type { SectionName } from "./section-name";
import { sections } from "./sections";
import "./settings.css";

const names = Object.keys(sections) as [SectionName, ...SectionName[]];

export function SettingsDialog({ first = names[0] }: { first?: SectionName }) {
  const [shown, setShown] = useState(first);
  const { title, Content } = sections[shown];
  // After a sign-out, the settings would cover the locked screen.
  useEffect(() => useConnection.subscribe((connection) => connection === "unauthorized" && closeDialog()), []);
  return (
    <Dialog title={t.settings.title}>
      <div className="settings">
        <nav aria-label={t.settings.title}>
          {names.map((name) => (
            <SectionButton key={name} name={name} current={name === shown} onClick={() => setShown(name)} />
          ))}
        </nav>
        <section key={shown} aria-label={title}>
          <Content />
        </section>
      </div>
    </Dialog>
  );
}

function SectionButton({ name, current, onClick }: { name: SectionName; current: boolean; onClick(): void }) {
  const { title, icon: Icon } = sections[name];
  return (
    <button type="button" className="plain" aria-current={current || undefined} onClick={onClick}>
      <Icon size={15} /> {title}
    </button>
  );
}
