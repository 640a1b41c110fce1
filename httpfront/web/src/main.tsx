import { createRoot } from "react-dom/client";
import "./theme.css";
import { secret, takeSecretFromAddress } from "./api/secret";
import { App } from "./app/App";
import { language } from "./i18n";
import { startAlerts } from "./state/alerts";
import { startSync } from "./state/sync";
import { startSurfaces } from "./surface";

takeSecretFromAddress();

// A link with a new secret, opened in this tab or another, starts the page afresh.
const first = secret();
for (const type of ["hashchange", "storage"]) {
  addEventListener(type, () => {
    takeSecretFromAddress();
    if (secret() !== first) location.reload();
  });
}

document.documentElement.lang = language === "zh" ? "zh-Hans" : language;
startSync();
startAlerts();
startSurfaces();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
