import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Plugin } from "vite";

const text = /\.(js|mjs|css|json|svg|txt|wasm|bcmap)$/;

/** Replaces each compressible asset by NAME.gz, which keeps the binary small and is served as it is. */
export function gzipAssets(): Plugin {
  return {
    name: "gzip-assets",
    async writeBundle({ dir = "" }, bundle) {
      const paths = Object.keys(bundle)
        .filter((name) => text.test(name))
        .map((name) => join(dir, name));
      await Promise.all(paths.map(compress));
    },
  };
}

async function compress(path: string): Promise<void> {
  await writeFile(`${path}.gz`, await promisify(gzip)(await readFile(path), { level: 9 }));
  await rm(path);
}
