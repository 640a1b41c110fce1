import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { excalidrawOffline } from "./plugins/excalidraw-offline.ts";
import { gzipAssets } from "./plugins/gzip-assets.ts";
import { katexWoff2 } from "./plugins/katex-woff2.ts";
import { previewPicker } from "./plugins/preview-picker.ts";

export default defineConfig({
  plugins: [
    react(),
    katexWoff2(),
    excalidrawOffline(),
    previewPicker(),
    // Last, so that it sees what the others wrote.
    gzipAssets(),
  ],
  resolve: {
    // MathJax imports its default font even when given another. That one is twice the size, and loads in parts.
    alias: { "#default-font/svg/default.js": "@mathjax/mathjax-tex-font/js/svg/default.js" },
  },
  worker: { format: "es" },
  build: {
    outDir: "dist/app",
    // The page's content security policy refuses fonts in data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // The large chunks are surfaces, which load on demand; scripts/bench measures what loads first.
    chunkSizeWarningLimit: Number.POSITIVE_INFINITY,
  },
});
