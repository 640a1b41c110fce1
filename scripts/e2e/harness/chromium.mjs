import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium as playwright } from "playwright-core";

export { playwright };

const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

export function chromiumPath() {
  const folders = process.env.PATH.split(delimiter);
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`The browser tests need one of ${names.join(", ")} on PATH.`);
  return path;
}

export function launchChromium() {
  return playwright.launch({ executablePath: chromiumPath(), args: ["--disable-gpu", "--disable-quic"] });
}
