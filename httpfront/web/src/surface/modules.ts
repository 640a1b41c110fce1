import { get } from "../api/http";
import { notify } from "../state/notices";
import type { SurfaceBridge, SurfaceModule } from "./contract";
import { reasonOf } from "./refusal";
import { text } from "./words";

const imports = new Map<string, Promise<void>>();
let surfaceBridge: SurfaceBridge;
let builtin: Promise<void> | undefined;
let registered: Promise<unknown> | undefined;

export function handToModules(bridge: SurfaceBridge): void {
  surfaceBridge = bridge;
}

/** Runs the modules that other Pi extensions have registered, each once. */
export function loadRegisteredSurfaces(): void {
  registered = get<{ id: string; url: string }[]>("/api/easel/surfaces").then(
    (modules) => Promise.all(modules.map(({ id, url }) => imports.get(url) ?? run(id, url))),
    // The page shows that the connection is lost, and this runs again when it is back.
    () => {},
  );
}

/** Settles when every known surface has had its turn to register. */
export async function surfacesLoaded(): Promise<void> {
  builtin ??= import("./builtin").then(
    ({ builtinSurfaces }) => {
      for (const module of builtinSurfaces) module(surfaceBridge);
    },
    (error) => {
      builtin = undefined;
      throw error;
    },
  );
  await Promise.all([builtin, registered]);
}

function run(id: string, url: string): Promise<void> {
  const running = import(/* @vite-ignore */ url)
    .then((module: { default: SurfaceModule }) => module.default(surfaceBridge))
    .catch((error) => notify("warning", text.moduleFailed(id, reasonOf(error))));
  imports.set(url, running);
  return running;
}
