import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const web = fileURLToPath(new URL("../../../httpfront/web", import.meta.url));

/** A page whose global `stock` is Excalidraw's own package, with none of Easel's changes. */
export async function stockExcalidraw(world) {
  const { build } = await import(pathToFileURL(join(web, "node_modules/rolldown/dist/index.mjs")));
  const { output } = await build({
    cwd: web,
    input: "@excalidraw/excalidraw",
    external: /mermaid|subset-|locales/,
    transform: { define: { "process.env.NODE_ENV": '"production"' } },
    logLevel: "silent",
    write: false,
    output: { format: "iife", name: "stock", codeSplitting: false },
  });
  const page = await (await world.browser()).newPage();
  await page.addScriptTag({ content: output[0].code });
  return page;
}
