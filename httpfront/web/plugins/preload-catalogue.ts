import type { Plugin } from "vite";
import { chooseLanguage, languageKey } from "../src/ui/language.ts";

/**
 * Adds a small script that starts to fetch the catalogue of the user's language while the page's own code is still on
 * its way. Without it, the browser would learn of the catalogue only once that code runs. The script is a file, since
 * the page's content security policy refuses inline ones.
 */
export function preloadCatalogue(): Plugin {
  let src = "";
  return {
    name: "preload-catalogue",
    apply: "build",
    generateBundle(_, bundle) {
      const urls = Object.fromEntries(
        Object.values(bundle).flatMap((file) => {
          const language = file.type === "chunk" && file.facadeModuleId?.match(/\/ui\/words\/(\w+)\.ts$/)?.[1];
          return language ? [[language, `/${file.fileName}`]] : [];
        }),
      );
      const tags = `[localStorage.getItem(${JSON.stringify(languageKey)}),...navigator.languages]`;
      const href = `${JSON.stringify(urls)}[(${chooseLanguage})(${tags})]`;
      const source = `document.head.append(Object.assign(document.createElement("link"),{rel:"modulepreload",href:${href}}))`;
      src = `/${this.getFileName(this.emitFile({ type: "asset", name: "preload-catalogue.js", source }))}`;
    },
    transformIndexHtml: () => [{ tag: "script", attrs: { async: true, src }, injectTo: "head" }],
  };
}
