import { fileURLToPath } from "node:url";
import { build, type Plugin, type Rolldown } from "vite";

const entry = fileURLToPath(new URL("../src/surface/preview/picker/main.ts", import.meta.url));

/** Builds the script that a preview adds to the user's app. It is one classic script, so that it runs before the app's. */
export function previewPicker(): Plugin {
  return {
    name: "preview-picker",
    apply: "build",
    async generateBundle() {
      const [built] = (await build({
        configFile: false,
        logLevel: "warn",
        build: { write: false, lib: { entry, formats: ["iife"], name: "easelPicker" } },
      })) as Rolldown.RolldownOutput[];
      this.emitFile({ type: "asset", fileName: "preview-picker.js", source: built?.output[0].code });
    },
  };
}
