import { createRoot } from "react-dom/client";
import { watchAltGrKey } from "./ui/shortcuts";
import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/inter/wght-italic.css";
import "./ui/theme.css";
import { App } from "./App";
import { guardLazyCode } from "./api/lazy-code";
import { isUnseen, takeTokenFromAddress } from "./api/secret";
import { reloadAfterUpdate } from "./reload-after-update";
import { startAlerts } from "./state/alerts";
import { reportUncaught } from "./state/notices";
import { startSync } from "./sync";
import { holdClickTargets } from "./ui/click-targets";
import { isTouchScreen, markPhone } from "./ui/device";
import { language } from "./ui/i18n";
import { leaveKeysToIME } from "./ui/keys";
import { watchTaps } from "./ui/tap-range";
import { startTheme } from "./ui/theme";
import { startSurfaces } from "./workbench";

reportUncaught();
startTheme();
watchAltGrKey();
leaveKeysToIME();
holdClickTargets();
markPhone();
watchTaps();
if (isTouchScreen) void import("./ui/touch-tooltips").then(({ showTooltipsOnHold }) => showTooltipsOnHold());
takeTokenFromAddress();
document.documentElement.lang = language === "zh" ? "zh-Hans" : language;
if (isUnseen) {
  // It shows no session, so it answers for no selection and marks nothing as read.
  startSurfaces();
} else {
  startSync();
  startAlerts();
  startSurfaces();
  reloadAfterUpdate();
  createRoot(document.getElementById("root") as HTMLElement).render(<App />);
}
guardLazyCode();
