import { createRoot } from "react-dom/client";
import "./ui/theme.css";
import { App } from "./App";
import { takeTokenFromAddress } from "./api/secret";
import { startAlerts } from "./state/alerts";
import { reportUncaught } from "./state/notices";
import { startSync } from "./sync";
import { language } from "./ui/i18n";
import { leaveKeysToIME } from "./ui/keys";
import { startSurfaces } from "./workbench";

reportUncaught();
leaveKeysToIME();
takeTokenFromAddress();
document.documentElement.lang = language === "zh" ? "zh-Hans" : language;
startSync();
startAlerts();
startSurfaces();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
