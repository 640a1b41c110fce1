import { readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "vite";

const fonts = join(dirname(fileURLToPath(import.meta.resolve("@excalidraw/excalidraw"))), "fonts");

/** Excalidraw asks for `fonts/FAMILY/FILE` below this. */
const assetPath = "assets/excalidraw";

const cdn = /`https:\/\/esm\.sh\/.*?\/dist\/prod\/`/;

/** Serves Excalidraw's fonts from the page's own origin in place of a CDN, and drops the languages that Easel lacks. */
export function excalidrawOffline(): Plugin {
  return {
    name: "excalidraw-offline",
    apply: "build",
    transform: {
      filter: { id: /@excalidraw\/excalidraw\/dist\/prod\/[^/]+\.js$/ },
      handler(code) {
        if (code.includes("ASSETS_FALLBACK_URL") && !cdn.test(code)) this.error("Excalidraw's CDN address has changed");
        return code
          .replace(cdn, `\`\${location.origin}/${assetPath}/\``)
          .replaceAll(/import\("\.\/locales\/(?!en-|zh-CN-|pt-BR-)[^"]+"\)/g, "Promise.reject()");
      },
    },
    async generateBundle() {
      const names = await readdir(fonts, { recursive: true });
      // The style sheet brings Assistant, the font of the toolbars.
      for (const name of names.filter((each) => each.endsWith(".woff2") && !each.startsWith("Assistant"))) {
        const fileName = `${assetPath}/fonts/${name.replaceAll("\\", "/")}`;
        this.emitFile({ type: "asset", fileName, source: await readFile(join(fonts, name)) });
      }
    },
  };
}
