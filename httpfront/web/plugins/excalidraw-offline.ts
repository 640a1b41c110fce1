import { readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "vite";

const fonts = join(dirname(fileURLToPath(import.meta.resolve("@excalidraw/excalidraw"))), "fonts");

/** Excalidraw asks for `fonts/FAMILY/FILE` below this. */
const assetPath = "assets/excalidraw";

/** The style sheet brings Assistant, the font of the toolbars. This Liberation Sans is under the GPL, and no menu offers it. */
const leftOut = /^(Assistant|Liberation)/;

/** The holders of the fonts under the Open Font License, as the fonts name them. The other fonts contain their licence. */
const openFonts = [
  "Assistant: Copyright 2020 The Assistant Project Authors. Copyright 2010 The Source Sans Pro Authors, with Reserved Font Name 'Source'.",
  "Excalifont: Copyright (c) 2024 by Excalidraw.",
  'Lilita One: Copyright (c) 2011 Juan Montoreano, with Reserved Font Name "Lilita One".',
  "Nunito: Copyright 2014 The Nunito Project Authors.",
  "Xiaolai: Copyright (c) 2020 LXGW.",
];

/** Excalidraw's package lacks that licence's text, so it is taken from the page's own typeface. */
async function fontLicense(): Promise<string> {
  const inter = new URL("LICENSE", import.meta.resolve("@fontsource-variable/inter/package.json"));
  const text = await readFile(inter, "utf8");
  return `${openFonts.join("\n")}\n\n${text.slice(text.indexOf("This Font Software"))}`;
}

const wholeFonts = fileURLToPath(new URL("../src/surface/canvas/whole-fonts.ts", import.meta.url));

/** What Excalidraw has no option for, each as what to find in its code and what to put there. */
const patches: [RegExp, string][] = [
  // Fonts come from the page's own origin.
  [/`https:\/\/esm\.sh\/.*?\/dist\/prod\/`/, `\`\${location.origin}/${assetPath}/\``],
  // Languages that Easel lacks are dropped.
  [/import\("\.\/locales\/(?!en-|zh-CN-|pt-BR-)[^"]+"\)/g, "Promise.reject()"],
  // Fonts are subset in a worker that stands alone, and has a policy of its own.
  [/import\("\.\/subset-shared\.chunk\.js"\)/, `import(${JSON.stringify(wholeFonts)})`],
  [
    /import\("(\.\/subset-worker\.chunk\.js)"\)/,
    'import("$1?worker&url").then((url) => ({ WorkerUrl: new URL(url.default, location.href) }))',
  ],
  // That worker gets a second to start and answer, which is too little on a busy machine.
  [/(?<=\.ttl\|\|)1e3/, "1e4"],
  // The desktop layout fits a narrower editor than Excalidraw allows it, such as half a laptop's screen.
  [/=730(?=,\w+=1e3,\w+=500,)/, "=600"],
];

/** Fits Excalidraw to a page that is offline, has a strict policy, and gives it half a window. */
export function excalidrawOffline(): Plugin {
  const unused = new Set(patches);
  return {
    name: "excalidraw-offline",
    apply: "build",
    transform: {
      filter: { id: /@excalidraw\/excalidraw\/dist\/prod\/[^/]+\.js$/ },
      handler(code) {
        const found = patches.filter(([pattern]) => code.search(pattern) >= 0);
        for (const patch of found) unused.delete(patch);
        return found.reduce((patched, [pattern, replacement]) => patched.replace(pattern, replacement), code);
      },
    },
    async generateBundle() {
      for (const [pattern] of unused) this.error(`Excalidraw's code no longer has ${pattern}`);
      const names = await readdir(fonts, { recursive: true });
      this.emitFile({ type: "asset", fileName: `${assetPath}/fonts/LICENSE.txt`, source: await fontLicense() });
      for (const name of names.filter((each) => each.endsWith(".woff2") && !leftOut.test(each))) {
        const fileName = `${assetPath}/fonts/${name.replaceAll("\\", "/")}`;
        this.emitFile({ type: "asset", fileName, source: await readFile(join(fonts, name)) });
      }
    },
  };
}
