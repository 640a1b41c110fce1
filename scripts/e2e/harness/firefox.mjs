import { findProgram } from "./chromium.mjs";

/**
 * The system's own Firefox, driven over WebDriver BiDi. It takes an older Playwright, because from 1.64 on every context
 * starts with emulation.setMediaFeaturesOverride, which Firefox 153 does not have.
 */
export async function launchFirefox() {
  const { firefox } = await import("playwright-for-firefox");
  return firefox.launch({ channel: "moz-firefox", executablePath: findProgram(["firefox-esr", "firefox"]) });
}

/** Makes `fill` insert text as the browser does. Over BiDi, Playwright assigns the field's value, which React ignores. */
export function fillByInserting(page) {
  Object.getPrototypeOf(page.locator("body")).fill = async function (text) {
    await this.selectText();
    await this.evaluate((_, inserted) => document.execCommand("insertText", false, inserted), text);
  };
}
