/** The registry by which a package tells its host that it has background work. pi-web defined it, and packages look for it. */
const REGISTRY = Symbol.for("@agegr/pi-web/session-liveness/v1");
/** Each session loads us anew, and a package may keep the registry that it found first. */
const PROVIDERS = Symbol.for("pi-easel.liveness-providers");

interface Provider {
  name: string;
  sessionId: string;
  isActive(): boolean;
}

/** Offers the registry, unless another host does. Packages look for it as the session starts. */
export function offerLiveness(): void {
  if (REGISTRY in globalThis) return;
  const providers = new Set<Provider>();
  const register = (provider: Provider): (() => void) => {
    providers.add(provider);
    return () => providers.delete(provider);
  };
  Object.assign(globalThis, { [PROVIDERS]: providers, [REGISTRY]: { version: 1, register } });
}

/** The names of the packages that have background work in a session. */
export function busyPackages(sessionId: string): string[] {
  const providers: Set<Provider> = Reflect.get(globalThis, PROVIDERS) ?? [];
  return [...providers]
    .filter((provider) => provider.sessionId === sessionId && isBusy(provider))
    .map(({ name }) => String(name));
}

function isBusy(provider: Provider): boolean {
  try {
    return provider.isActive();
  } catch {
    return false;
  }
}
