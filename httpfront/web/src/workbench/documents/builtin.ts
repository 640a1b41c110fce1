import type { SurfaceModule } from "../../surface/contract";

/** A chunk of its own, so that a chat which never opens a file loads no surface. */
export const builtinSurfaces = Object.values(
  import.meta.glob<SurfaceModule>("../../surface/*/index.ts", { eager: true, import: "default" }),
);
