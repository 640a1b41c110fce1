import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { appIcons } from "./plugins/app-icons.ts";
import { excalidrawOffline } from "./plugins/excalidraw-offline.ts";
import { guardLazyCode } from "./plugins/guard-lazy-code.ts";
import { gzipAssets } from "./plugins/gzip-assets.ts";
import { katexWoff2 } from "./plugins/katex-woff2.ts";
import { pdfjsOffline } from "./plugins/pdfjs-offline.ts";
import { preloadCatalogue } from "./plugins/preload-catalogue.ts";
import { previewPicker } from "./plugins/preview-picker.ts";

export default defineConfig({
  plugins: [
    react(),
    katexWoff2(),
    excalidrawOffline(),
    pdfjsOffline(),
    previewPicker(),
    preloadCatalogue(),
    guardLazyCode(),
    appIcons(),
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
    // Minifying removes the libraries' notices, and their licences ask that a copy goes with the code.
    license: { fileName: "licenses.txt" },
    modulePreload: { polyfill: false },
    // With the top-level await of i18n.ts, the bundler would otherwise cut what loads first into dozens of chunks.
    rolldownOptions: { output: { codeSplitting: { groups: [{ name: "page", tags: ["$initial"] }] } } },
    reportCompressedSize: false,
    // The large chunks are surfaces, which load on demand; scripts/bench measures what loads first.
    chunkSizeWarningLimit: Number.POSITIVE_INFINITY,
  },
});
