import { KeyRound } from "lucide-react";
import { t } from "./ui/i18n";

export function Locked() {
  return (
    <main className="splash locked">
      <KeyRound size={28} />
      <h1>{t.locked.title}</h1>
      <p>{t.locked.why}</p>
      <p>
        {t.locked.inPi} <code>/easel</code>
      </p>
      <p>
        {t.locked.serve} <code>pi-easel open</code>
      </p>
    </main>
  );
}
