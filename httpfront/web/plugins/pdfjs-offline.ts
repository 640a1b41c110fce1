import { readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "vite";

const folder = dirname(fileURLToPath(import.meta.resolve("pdfjs-dist/package.json")));

/** The files that PDF.js fetches when a document needs them, by folder, with their licences. */
const served = {
  cmaps: /\.bcmap$|^LICENSE$/,
  // PDF.js takes the other standard fonts from the system. Its Liberation fonts are under the GPL.
  standard_fonts: /^Foxit(Symbol|Dingbats)\.pfb$|^LICENSE_FOXIT$/,
  // The page's policy allows no WebAssembly, so scans are decoded by these JavaScript builds of the same decoders.
  wasm: /_nowasm_fallback\.js$|^LICENSE.*_(JBIG2|OPENJPEG)$/,
};

/** A tab in the background gets no animation frames, and PDF.js has no option to draw without them. */
const waitsForFrames = "useRequestAnimationFrame: !intentPrint";

/** Fits PDF.js to a page that is offline, has a strict policy, and draws for the agent while nobody sees it. */
export function pdfjsOffline(): Plugin {
  return {
    name: "pdfjs-offline",
    apply: "build",
    transform: {
      filter: { id: /pdfjs-dist\/legacy\/build\/pdf\.mjs$/ },
      handler(code) {
        if (!code.includes(waitsForFrames)) this.error(`PDF.js's code no longer has ${waitsForFrames}`);
        return code.replace(waitsForFrames, "useRequestAnimationFrame: false");
      },
    },
    async generateBundle() {
      // Browsers keep assets for good, so their path has the version. surface/pdf/open.ts asks for them there.
      const { version } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
      for (const [kind, pattern] of Object.entries(served)) {
        const names = (await readdir(join(folder, kind))).filter((name) => pattern.test(name));
        for (const name of names) {
          const source = await readFile(join(folder, kind, name));
          this.emitFile({ type: "asset", fileName: `assets/pdfjs-${version}/${kind}/${name}`, source });
        }
      }
    },
  };
}
