import type { Plugin } from "vite";

/** KaTeX names each font in three formats. Every browser that runs the page reads the first. */
export function katexWoff2(): Plugin {
  return {
    name: "katex-woff2",
    enforce: "pre",
    transform: {
      filter: { id: /katex\.min\.css$/ },
      handler: (css) => css.replaceAll(/,url\([^)]+\) format\("(woff|truetype)"\)/g, ""),
    },
  };
}
