import { createRoot } from "react-dom/client";
import "./theme.css";
import { takeSecretFromAddress } from "./api/secret";
import { App } from "./app/App";
import { language } from "./i18n";
import { startAlerts } from "./state/alerts";
import { startSync } from "./state/sync";
import { startSurfaces } from "./surface";

takeSecretFromAddress();
document.documentElement.lang = language === "zh" ? "zh-Hans" : language;
startSync();
startAlerts();
startSurfaces();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
