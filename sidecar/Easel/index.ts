// Pi lists an extension by the folder of its entry point, and this one gives Easel its name there.
import { type ExtensionAPI, VERSION } from "@earendil-works/pi-coding-agent";
import { isPiOlderThan, OLDEST_PI } from "../extension/version.ts";

/** Each session loads the extension anew, so the mark that the user has been told is kept on the process. */
const TOLD = Symbol.for("pi-easel.told-of-old-pi");

export default async function load(pi: ExtensionAPI): Promise<void> {
  // The rest is imported only now, since it imports modules that an old Pi does not have.
  if (!isPiOlderThan(OLDEST_PI)) return (await import("../extension/index.ts")).default(pi);

  const message = `Easel needs Pi ${OLDEST_PI} or newer, and this is Pi ${VERSION}. Update Pi to use it.`;
  if (process.env.PI_EASEL_WORKER) {
    console.error(message); // the sidecar shows a worker's last words
    process.exit(1);
  }
  pi.on("session_start", (_event, { hasUI, ui }) => {
    if (!hasUI || TOLD in globalThis) return;
    Reflect.set(globalThis, TOLD, true);
    ui.notify(message, "warning");
  });
}
