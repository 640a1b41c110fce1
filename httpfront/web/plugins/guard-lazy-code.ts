import { fileURLToPath } from "node:url";
import type { Plugin } from "vite";

const guard = fileURLToPath(new URL("../src/api/lazy-code.ts", import.meta.url));
const helper = "export const __vitePreload =";

/**
 * Passes each `import()`, the libraries' too, through `loadFromHost`. Vite already wraps them all in a helper that fetches
 * their dependencies, so this wraps that helper. An import is named by its source text, which has its file's name.
 */
export function guardLazyCode(): Plugin {
  let isGuarded = false;
  return {
    name: "guard-lazy-code",
    apply: "build",
    transform: {
      filter: { id: /vite\/preload-helper/ },
      handler(code) {
        isGuarded = code.includes(helper);
        return `import { loadFromHost } from ${JSON.stringify(guard)};
          ${code.replace(helper, "const unguarded =")};
          ${helper} (load, ...rest) => loadFromHost(String(load), () => unguarded(load, ...rest));`;
      },
    },
    generateBundle() {
      if (!isGuarded) this.error(`Vite has no helper with "${helper}"`);
    },
  };
}
