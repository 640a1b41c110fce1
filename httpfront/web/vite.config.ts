import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { excalidrawOffline } from "./plugins/excalidraw-offline.ts";
import { gzipAssets } from "./plugins/gzip-assets.ts";
import { katexWoff2 } from "./plugins/katex-woff2.ts";

export default defineConfig({
  plugins: [
    react(),
    katexWoff2(),
    excalidrawOffline(),
    // Last, so that it sees what the others wrote.
    gzipAssets(),
  ],
  build: {
    outDir: "dist/app",
    // The page's content security policy refuses fonts in data: URLs.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // The large chunks are surfaces, which load on demand; scripts/bench measures what loads first.
    chunkSizeWarningLimit: Number.POSITIVE_INFINITY,
  },
});
