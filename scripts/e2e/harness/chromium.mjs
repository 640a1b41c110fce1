import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { inTest } from "./wait.mjs";

/** Loading it takes a second, which a test without a browser need not pay. */
export const playwright = async () => (await import("playwright-core")).chromium;

const chromiumNames = ["chromium", "chromium-browser", "google-chrome", "chromium-headless-shell"];

export const chromiumPath = () => findProgram(chromiumNames);

export function findProgram(names) {
  const folders = process.env.PATH.split(delimiter);
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`The browser tests need one of ${names.join(", ")} on PATH.`);
  return path;
}

/** A test's page closes before V8's optimising compilers have won back their own cost. */
export const withoutOptimising = inTest ? ["--js-flags=--max-opt=1"] : [];

export async function launchChromium() {
  const args = ["--disable-gpu", "--disable-quic", ...withoutOptimising];
  return (await playwright()).launch({ executablePath: chromiumPath(), args });
}
